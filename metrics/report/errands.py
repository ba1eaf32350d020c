"""Issuing and verifying, for another process to do. Only that one loads the report's libraries."""

from pathlib import Path
from typing import NamedTuple

from labelling.errors import Progress
lazy from metrics.report.folder import issue_report
lazy from metrics.report.gather import Choices
lazy from metrics.report.verify import verify_folder
lazy from metrics.schema import open_as_manager


class Checked(NamedTuple):
    sound: bool
    fingerprint: str | None
    sentences: list[str]


def issue(
    path: Path, person: str, folder: Path, copy_for: str | None, stills: bool, progress: Progress
) -> str:
    """Gives what the PDF had no font for, in words."""
    with open_as_manager(path, person) as study:
        return issue_report(study, folder, Choices(copy_for, stills), progress).unprinted


def check(folder: Path, progress: Progress) -> Checked:
    found = verify_folder(folder)
    return Checked(found.sound, found.fingerprint, found.sentences())
