"""One column of text on its way to a type, and the record of what is wrong with which row."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.tables.cells import Mask, Texts

_NO_VALUE = ["", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "<na>"]


class Findings:
    """The first fault of each row, and what was assumed of the whole table."""

    def __init__(self, rows: NDArray[np.int64]) -> None:
        self.rows = rows
        self.sound = np.ones(len(rows), dtype=bool)
        self.causes: dict[int, str] = {}
        self.notes: list[str] = []

    def reject(self, position: int, cause: str) -> None:
        self.sound[position] = False
        self.causes.setdefault(position, cause)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


class Ambiguous(Refusal):
    """A question about the whole table that only the user can answer, and the first row that raises it."""

    def __init__(self, row: int, question: str) -> None:
        super().__init__(question)
        self.row = row


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    texts: Texts
    findings: Findings

    def holding(self, texts: Texts) -> Self:
        return replace(self, texts=texts)

    def reject(self, where: Mask, problem: str) -> None:
        """`problem` goes on from the header and the value: `is not a number.`"""
        positions = np.flatnonzero(where & self.findings.sound)
        if len(positions):
            for position, text in zip(
                positions.tolist(), self.texts.take(positions).to_pylist(), strict=True
            ):
                self.findings.reject(position, self._describe(text, problem))

    def ambiguous(self, where: Mask, problem: str) -> Ambiguous:
        first = int(where.argmax())
        return Ambiguous(int(self.findings.rows[first]), self._describe(self.texts[first].as_py(), problem))

    def _describe(self, text: str, problem: str) -> str:
        shown = " ".join(text[:200].split())
        shown = shown if len(shown) <= 60 else shown[:59] + "…"
        return (f"{self.header} '{shown}' {problem}" if shown else f"{self.header} is blank.").lstrip()


def on_every_core(work: Callable[[Texts], Any], texts: Texts) -> Any:
    """Arrow reads a file on every core, but converts a column on one."""
    shares = min(pa.cpu_count(), len(texts) // 50_000)
    if shares < 2 or not isinstance(texts, pa.ChunkedArray):
        return work(texts)
    size = len(texts) // shares + 1
    with ThreadPoolExecutor(shares) as pool:
        done = pool.map(work, (texts.slice(start, size) for start in range(0, len(texts), size)))
        return pa.chunked_array([chunk for share in done for chunk in share.chunks])


def to_array(numbers: Any) -> NDArray[Any]:
    """With NaN for null. Arrow's own way waits for pandas, which may still be loading."""
    if numbers.null_count or not len(numbers):
        return np.array(numbers)
    chunks = numbers.chunks if isinstance(numbers, pa.ChunkedArray) else [numbers]
    return np.concatenate([np.from_dlpack(each) for each in chunks])


def to_mask(flags: Any) -> Mask:
    return np.asarray(to_array(flags.cast(pa.uint8())) == 1)


def filled(texts: Texts) -> Mask:
    return to_array(pc.binary_length(texts)) > 0


def matches(texts: Texts, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(texts, pattern))


def parts(texts: Texts, pattern: str) -> dict[str, Texts]:
    """The named groups of a pattern, which are blank where it does not match."""
    found = pc.extract_regex(texts, pattern)
    return {group.name: pc.struct_field(found, group.name).fill_null("") for group in found.type}


def distinct(texts: Texts) -> tuple[list[str], NDArray[np.int32]]:
    """Each different text in order of appearance, and for each row which of them it has."""
    encoded = on_every_core(pc.dictionary_encode, texts)
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.dictionary.to_pylist(), to_array(encoded.indices)


def tidied(texts: Texts) -> Texts:
    """For numbers and times: plain characters, single spaces, and blanks for the ways of writing "none"."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "−", "-")
    # A leading apostrophe, or ="...", is how people keep a spreadsheet from altering a value.
    texts = pc.utf8_trim(pc.replace_substring_regex(texts, r"\s\s+|[\t\r\n]", " "), " '\"=\u200b\u200e\ufeff")
    return pc.if_else(pc.is_in(pc.ascii_lower(texts), pa.array(_NO_VALUE)), "", texts)


def cast(texts: Texts, kind: Any) -> Any | None:
    """Arrow's own reading of a column, with nulls for blanks, or None unless it can read every cell."""
    given = filled(texts)
    if not given.all():
        texts = pc.if_else(given, texts, None)
    try:
        # Arrow words an error for every bad cell before it gives up, so a few cells go ahead.
        texts.slice(int(given.argmax()) if len(given) else 0, 50).cast(kind)
        return on_every_core(lambda share: share.cast(kind), texts)
    except pa.ArrowInvalid:
        return None
