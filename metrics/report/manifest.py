"""The list of a report's files and their hashes. Its own hash is the report's fingerprint."""

import hashlib
from pathlib import Path

MANIFEST = "SHA256SUMS"
HTML, PDF, WORKBOOK = "report.html", "report.pdf", "report.xlsx"

_LEFT_BY_OTHER_PROGRAMS = (".DS_Store", "Thumbs.db", "desktop.ini", "~$", ".~lock.", "._")


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def names_in(folder: Path) -> list[str]:
    """Without what a file manager or an open spreadsheet leaves there."""
    return sorted(each.name for each in folder.iterdir() if not each.name.startswith(_LEFT_BY_OTHER_PROGRAMS))


def write_manifest(folder: Path) -> str:
    """In the form that `sha256sum --check` reads. Gives the fingerprint."""
    lines = (f"{digest(folder / name)}  {name}\n" for name in names_in(folder) if name != MANIFEST)
    (folder / MANIFEST).write_bytes("".join(lines).encode())
    return digest(folder / MANIFEST)


def read_manifest(folder: Path) -> dict[str, str]:
    lines = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace").splitlines()
    return {name: value for value, _, name in (line.partition("  ") for line in lines if line)}


def fresh_folder(wanted: Path) -> Path:
    """`wanted` if it is free, or else the first of `wanted 2`, `wanted 3` and so on that is."""
    folder, number = wanted, 1
    while folder.exists() and not (folder.is_dir() and not names_in(folder)):
        number += 1
        folder = wanted.with_name(f"{wanted.name} {number}")
    return folder
