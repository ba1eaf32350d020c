"""Patterns for paths: the recorders' in resources/layouts.toml, and those that users give."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from labelling.errors import Refusal
from labelling.footage.stamps import EPOCH, FLAGS, MONTH_NAME, OFFSET
from resources import FOLDER

_LONGEST_PATTERN = 300
_MOST_WILDCARDS = 3
"""In one folder's or file's name. The time that a match may take multiplies with each."""

_KEPT = {
    "%Y": r"(?:19[89]|20\d)\d",
    "%y": r"\d\d",
    "%m": r"0[1-9]|1[0-2]",
    "%b": MONTH_NAME,
    "%d": r"0[1-9]|[12]\d|3[01]",
    "%H": r"[01]\d|2[0-3]",
    "%I": r"0[1-9]|1[0-2]",
    "%M": r"[0-5]\d",
    "%S": r"[0-5]\d",
    "%f": r"\d{1,6}",
    "%p": "[AP]M",
    "%z": f"Z|{OFFSET}",
    "%s": EPOCH,
    "{camera}": "[^/]+?",
    "{recorder}": "[^/]+",
    "{summer}": "DST|",
}
_PASSED_OVER = {
    "*": "[^/]*",
    "{number}": r"\d++",
    "{hex}": "(?-i:[0-9A-F]{4}|[0-9a-f]{4})",
    "{word}": "[a-z]++",
    "{serial}": "[0-9a-z]{16}",
    "{address}": r"\d{1,3}(?:\.\d{1,3}){3}",
    "{stream}": r"(?:main|sub|extra)\d?",
    "%%": "%",
}
_UNPADDED = frozenset({"%m", "%d", "%H", "%I"})
_TOKEN = re.compile(r"(%.?|\{[^{}]*\}|\*)")


@dataclass(frozen=True)
class Layout:
    name: str
    expression: re.Pattern[str]
    fields: tuple[tuple[bool, str], ...]
    """For each group, whether it tells of the end, and what it holds."""
    depth: int
    """How many folders it takes in."""
    clock: str = "local"
    advice: str = ""

    def read(self, tail: str) -> tuple[dict[str, str], dict[str, str]] | None:
        """The fields of the start and of the end. Of a field that comes twice, the later counts."""
        found = self.expression.fullmatch(tail)
        if not found:
            return None
        sides: tuple[dict[str, str], dict[str, str]] = {}, {}
        for (of_end, field), value in zip(self.fields, found.groups(), strict=True):
            sides[of_end][field] = value
        return sides


def compile_layout(pattern: str, name: str, clock: str = "local", advice: str = "") -> Layout:
    parts, fields, of_end = [], [], False
    tokens = [token for token in _TOKEN.split(pattern) if token]
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in _KEPT:
            stands_alone = token in _UNPADDED and "%" not in before[:1] + after[:1]
            parts.append(f"({_KEPT[token]}{'|[0-9]' if stands_alone else ''})")
            fields.append((of_end and token[0] == "%", token.strip("%{}").replace("I", "H")))
        elif token == "{end}":
            of_end = True
        elif token not in _PASSED_OVER and _TOKEN.fullmatch(token):
            raise Refusal(
                f"'{token}' means nothing in a pattern. Use %Y, %m, %d, %H, %M, %S, {{camera}} and *."
            )
        else:
            parts.append(_PASSED_OVER.get(token) or re.escape(token))
    return Layout(name, re.compile("".join(parts), FLAGS), tuple(fields), pattern.count("/"), clock, advice)


def users_layout(typed: str) -> Layout:
    pattern = re.sub(r"\*+", "*", typed.strip().replace("\\", "/").lstrip("/"))
    wildcards = max(len(re.findall(r"\*|\{camera\}|\{recorder\}|%f", name)) for name in pattern.split("/"))
    if len(pattern) > _LONGEST_PATTERN or wildcards > _MOST_WILDCARDS:
        raise Refusal(
            f"A pattern may have {_LONGEST_PATTERN} characters, and in one name {_MOST_WILDCARDS} of "
            "*, {camera} and %f."
        )
    layout = compile_layout(pattern, "Your pattern")
    held = {field for _, field in layout.fields}
    if "%I" in pattern and "p" not in held:
        raise Refusal("A pattern with %I, the hour from 1 to 12, needs %p for AM or PM.")
    if "s" not in held and not all(held & set(either) for either in ("Yy", "mb", "d", "H", "M")):
        raise Refusal("A pattern needs a date and a time, as in {camera}_%Y%m%d_%H%M%S, or else %s.")
    return layout


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "layouts.toml").read_text(encoding="utf-8"))


@cache
def known_layouts() -> list[Layout]:
    return [
        compile_layout(pattern, each["name"], each.get("clock", "local"), each.get("advice", ""))
        for each in _known()["layout"]
        for pattern in each["patterns"]
    ]


def closed_formats() -> dict[str, str]:
    """By suffix, what to do about a file that only its maker's program can read."""
    return dict(_known()["closed"])
