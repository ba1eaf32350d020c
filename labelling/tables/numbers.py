"""Numbers as people write them: with either decimal mark, thousands grouped, or a unit after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.tables.cells import Mask, Texts
from labelling.tables.column import Column, cast, filled, matches, parts, tidied, to_array

Floats = NDArray[np.float64]

_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
_OTHER = {".": ",", ",": "."}
_NUMBER_AND_UNIT = r"^(?P<number>[-+]?[\d.,](?:[\d.,'’ ]*[\d.,])?(?:[eE][-+]?\d{1,3})?) ?(?P<unit>%|\pL*)$"


def _pattern(mark: str) -> str:
    """A number with that decimal mark."""
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{_OTHER[mark]}'’ ]\d{{3}})+)"
    return rf"^[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?$"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    """NaN where the cell holds no finite number."""
    given: Mask
    """Where the cell holds anything at all."""
    digits: Texts
    """Each number as a program would write it."""
    units: Texts | None = None


class NumberReader:
    """Reads a table's numbers. Only the likes of `1,234` and `1.234` are in doubt, and the rest decide."""

    def __init__(self, columns: Sequence[Column], choice: str | None, point: str) -> None:
        if choice is not None and choice not in _MARKS:
            raise Refusal(f"'{choice}' is not a decimal mark. Choose point or comma (--decimal).")
        self._columns = columns
        self._choice = _MARKS[choice] if choice else None
        self._point = point

    def read(self, column: Column) -> Numbers:
        if self._point == "decimal" or (self._point == "likely decimal" and self._choice != ","):
            plain = cast(column.texts, pa.float64())
            if (
                plain is not None
                and np.isfinite(values := to_array(plain)).sum() == len(plain) - plain.null_count
            ):
                return Numbers(values, ~np.isnan(values), column.texts)

        texts = tidied(column.texts)
        split = parts(texts, _NUMBER_AND_UNIT)
        number = split["number"]
        fits = {mark: matches(number, _pattern(mark)) for mark in _OTHER}
        with_comma = fits[","] & ~fits["."]
        for mark in _OTHER:
            doubtful = fits["."] & fits[","] & matches(number, f"[{mark}]") & column.findings.sound
            if doubtful.any() and self._decide(mark, column, fits, doubtful) == ",":
                with_comma |= doubtful
        digits = pc.if_else(
            with_comma,
            pc.replace_substring(pc.replace_substring(number, ".", ""), ",", "."),
            pc.replace_substring(number, ",", ""),
        )
        digits = pc.if_else(fits["."] | fits[","], pc.replace_substring_regex(digits, "['’ ]", ""), "")
        values = to_array(cast(digits, pa.float64()))
        values = np.where(np.isfinite(values), values, np.nan)
        return Numbers(values, filled(texts), digits, pc.utf8_lower(split["unit"]))

    @cached_property
    def _shown_anywhere(self) -> set[str]:
        shown: set[str] = set()
        for column in self._columns:
            number = parts(tidied(column.texts), _NUMBER_AND_UNIT)["number"]
            shown |= _marks_shown(
                {mark: matches(number, _pattern(mark)) for mark in _OTHER}, column.findings.sound
            )
        return shown

    def _decide(self, mark: str, column: Column, fits: dict[str, Mask], doubtful: Mask) -> str:
        """The decimal mark, for values in which `mark` could also group thousands."""
        if mark == "." and self._point == "decimal":
            return mark
        if self._choice:
            return self._choice
        shown = _marks_shown(fits, column.findings.sound)
        if shown == {_OTHER[mark]}:
            column.findings.note(f"Read '{mark}' in {column.header} as a separator of thousands.")
        if len(shown) == 1:
            return shown.pop()
        shown |= self._shown_anywhere
        if shown == {mark} or (not shown and mark == "." and self._point == "likely decimal"):
            return mark
        raise column.ambiguous(
            doubtful,
            f"could be a fraction, or thousands grouped by '{mark}'. "
            "Say whether the decimal mark is a point or a comma (--decimal).",
        )


def _marks_shown(fits: dict[str, Mask], sound: Mask) -> set[str]:
    return {mark for mark, other in _OTHER.items() if (fits[mark] & ~fits[other] & sound).any()}
