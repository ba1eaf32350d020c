"""Names, numbers, scores and answers of yes or no."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
lazy import pandas as pd

from labelling.names import name_key
from labelling.tables.cells import Mask
from labelling.tables.column import Column, cast, distinct, filled, to_mask
from labelling.tables.headers import PERCENT, read_title
from labelling.tables.numbers import Floats, NumberReader

_YES = {"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "ja", "wahr", "oui", "vrai", "si", "sí"}
_NO = {"no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux"}
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}


class Names(NamedTuple):
    codes: NDArray[np.integer]
    names: list[str]

    def to_pandas(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes, pd.Index(self.names, dtype="str"))


def read_names(column: Column, *, required: bool) -> Names:
    texts, codes = distinct(column.texts)
    spellings = [text.strip().strip("\0\u200b\ufeff").strip() for text in texts]
    firsts: dict[str, tuple[int, str]] = {}
    merged = [firsts.setdefault(name_key(each), (len(firsts), each))[0] for each in spellings]
    unusable = [each in _SPREADSHEET_ERRORS or "\0" in each or (required and not each) for each in spellings]
    if any(unusable):
        column.reject(np.array(unusable)[codes], "is not a name.")
    numbers = np.array(merged, dtype=np.min_scalar_type(-len(firsts) - 1))
    return Names(numbers[codes], [name for _, name in firsts.values()])


def read_numbers(column: Column, reader: NumberReader, *, required: bool, is_score: bool = False) -> Floats:
    """NaN for a blank. A percentage becomes a fraction."""
    numbers = reader.read(column)
    values, unread = numbers.values, np.isnan(numbers.values)
    percent = np.full(len(values), is_score and not PERCENT.isdisjoint(read_title(column.header).remarks))
    if numbers.units is not None:
        signed = to_mask(pc.equal(numbers.units, "%"))
        unread |= filled(numbers.units) & ~signed
        percent |= signed
    column.reject(unread & (numbers.given | required), "is not a number.")
    if percent.any():
        column.reject(~percent & (values > 1), "has no % sign, though others in its column have.")
        # Moving the point gives exactly the number that 0.591 gives. Dividing 59.1 by 100 does not.
        plain = percent & ~unread & ~to_mask(pc.match_substring(numbers.digits, "e", ignore_case=True))
        moved = cast(
            pc.if_else(plain, pc.binary_join_element_wise(numbers.digits, "e-2", ""), ""), pa.float64()
        )
        values = np.where(plain, np.asarray(moved, dtype=np.float64), np.where(percent, values / 100, values))
    elif is_score and (values > 1).any():
        column.findings.note(
            f"{column.header} goes above 1. It is kept as written, so give thresholds to match."
        )
    return values


def read_answers(column: Column, name: str, opposite: str | None, *, blank: bool | None) -> Mask:
    """Whether each row is `name`. The name and its opposite are answers too, as in `certain: uncertain`."""
    meanings: dict[str, bool | None] = dict.fromkeys(_YES | {name}, True)
    meanings |= dict.fromkeys(_NO | {opposite or "no"}, False)
    meanings[""] = blank
    texts, codes = distinct(column.texts)
    answers = [meanings.get(name_key(text)) for text in texts]
    column.reject(np.array([answer is None for answer in answers], dtype=bool)[codes], "is not yes or no.")
    said_yes: Mask = np.array([bool(answer) for answer in answers], dtype=bool)
    return said_yes[codes]
