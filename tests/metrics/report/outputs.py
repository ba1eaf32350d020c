"""The words in a report's files, read by other means than `verify` uses where there are any."""

import html
import json
import re
import zipfile

from pypdf import PdfReader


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
