"""The study's record of the reports that were issued from it."""

from dataclasses import dataclass

from labelling.study import Study


@dataclass(frozen=True)
class Issued:
    at: int
    entry: int
    """Of the log."""
    fingerprint: str
    folder: str
    """Its name, with no path."""
    copy_for: str | None


def record_issue(study: Study, fingerprint: str, folder: str, copy_for: str | None) -> None:
    with study.edit("issue report", fingerprint=fingerprint, system=copy_for) as edit:
        row = {"fingerprint": fingerprint, "folder": folder, "copy_for": copy_for}
        edit.put("reports", {"id": edit.next_id("reports"), **row})


def list_issued(study: Study) -> list[Issued]:
    """The latest first."""
    rows = study.rows(
        """SELECT l.at, l.id AS entry, r.fingerprint, r.folder, r.copy_for
        FROM reports_history r JOIN log l ON l.id = r.added ORDER BY r.id DESC"""
    )
    return [Issued(**row) for row in rows]
