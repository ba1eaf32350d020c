"""Checking a report's folder by working it all out again. Nothing outside the folder is read."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from labelling.errors import Refusal
from metrics.audit import typed_fingerprint
from metrics.report.logged import LOG
from metrics.report.manifest import HTML, MANIFEST, digest, names_in, read_manifest
from metrics.report.reading import Unreadable
from metrics.report.recomputed import RENDERINGS, Recomputed
from metrics.report.record import FIGURES, FORMAT, RECORD

_ALWAYS = (RECORD, LOG, FIGURES, *RENDERINGS)
_MEANING = (
    "That shows that the folder agrees with itself. It is the report that was issued only if its fingerprint "
    "is the one that you were given."
)


@dataclass(frozen=True)
class Verification:
    fingerprint: str | None
    faults: list[str]
    skipped: list[str] = field(default_factory=list)
    """What could not be compared."""

    @property
    def sound(self) -> bool:
        return not self.faults

    def sentences(self) -> list[str]:
        if self.faults:
            return ["The report does not verify.", *self.faults]
        return [
            "The report verifies: no file was altered, and its rows give the figures that it shows.",
            *self.skipped,
            f"Fingerprint: {self.fingerprint}",
            _MEANING,
        ]

    def to_json(self) -> dict[str, Any]:
        return {"sound": self.sound, **asdict(self)}


def verify_folder(folder: Path, fingerprint: str = "") -> Verification:
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Choose the folder that holds a report.")
    present = names_in(folder)
    if not {MANIFEST, *_ALWAYS} & set(present):
        raise Refusal(f"{folder} holds no report. Choose the folder that has {HTML} in it.")
    # A link could lead out of the folder, and a name in the manifest is only ever compared.
    plain = (name for name in present if (folder / name).is_file() and not (folder / name).is_symlink())
    digests = {name: digest(folder / name) for name in plain}
    own = digests.pop(MANIFEST, None)
    listed = read_manifest(folder) if own else dict(digests)
    if RECORD in digests and digests[RECORD] == listed.get(RECORD):
        _check_format(folder / RECORD)
    problems = [] if own else [f"{MANIFEST} is missing."]
    if own and not own.startswith(typed_fingerprint(fingerprint)):
        problems.append(f"The fingerprint of {MANIFEST} is not the one that was given.")
    missing = [name for name in dict.fromkeys([*listed, *_ALWAYS]) if name not in digests]
    problems += [f"{name} is missing." for name in missing]
    problems += [f"{name} was added." for name in present if name not in (*listed, MANIFEST, *missing)]
    problems += [f"{name} was altered." for name, each in digests.items() if listed.get(name, each) != each]
    if problems:
        return Verification(own, problems)
    # The hashes agree, but whoever alters a file can make them again.
    try:
        return Verification(own, *Recomputed(folder, digests).findings())
    except Unreadable as error:
        return Verification(own, [str(error)])


def _check_format(path: Path) -> None:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if (number := json.loads(path.read_bytes())["format"]) > FORMAT:
            raise Refusal(
                f"This report's folder is in format {number}, and Truthreel {version('truthreel')} reads "
                f"formats up to {FORMAT}. Verify it with a later Truthreel."
            )
