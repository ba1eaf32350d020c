"""The words in a report's files, read by other means than `verify` uses where there are any."""

import html
import json
import re
import zipfile

from pypdf import PdfReader

from metrics.report.manifest import digest, write_manifest


def words_of(path):
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(path).pages)
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return html.unescape(re.sub("<[^>]*>", " ", book.read("xl/sharedStrings.xml").decode()))
    text = path.read_text(encoding="utf-8")
    return html.unescape(re.sub("<[^>]*>", " ", text)) if path.suffix == ".html" else text


def renderings(folder):
    return [words_of(folder / f"report.{kind}") for kind in ("html", "pdf", "xlsx")]


def everything_in(folder):
    return "\n".join(map(words_of, folder.iterdir()))


def figures_of(folder):
    return json.loads((folder / "figures.json").read_text(encoding="utf-8"))


def change(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def cover_tracks(folder):
    figures = figures_of(folder)
    figures["rows"] = {name: digest(folder / name) for name in figures["rows"]}
    (folder / "figures.json").write_text(json.dumps(figures), encoding="utf-8")
    write_manifest(folder)
