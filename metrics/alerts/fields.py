"""From a layout's sources and conditions to columns of text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelling.errors import Refusal
from labelling.names import name_key
from labelling.tables.cells import Mask, Texts
from labelling.tables.column import distinct, filled, matches, to_mask
from metrics.alerts.documents import lookup_table
from metrics.alerts.formats import Condition, Lookup, Source
from metrics.alerts.paths import BETWEEN_VALUES, NestedRecords, Records

_NUMBER = r"^\d{1,15}(\.\d+)?$"


def passes(records: Records, condition: Condition) -> Mask:
    texts = records.texts(condition.path)
    values, codes = distinct(texts)
    wanted, unwanted = (set(map(name_key, each)) for each in (condition.among, condition.not_among))
    keys = [set(map(name_key, value.split(BETWEEN_VALUES))) for value in values]
    fits: Mask = np.array([bool(not wanted or each & wanted) and not each <= unwanted for each in keys], bool)
    return fits[codes] & matches(texts, condition.matches) if condition.matches else fits[codes]


def read_field(records: Records, name: str, sources: Sequence[Source], folder: Path) -> tuple[Texts, str]:
    """The first source that is not blank in each record, and a header that names the first in use."""
    texts, named = pa.repeat("", len(records.places)), None
    for source in sources:
        blank = ~filled(texts)
        if not blank.any():
            break
        own = _read_source(records, name, source, folder)
        if named is None and filled(own).any():
            named = source
        texts = own if blank.all() else pc.if_else(blank, own, texts)
    named = named or sources[0]
    # The table reader takes the unit from the header, as it does for a person's column.
    unit = {"frames": "s", None: ""}.get(named.unit, named.unit)
    return texts, (named.path or name) + (f" ({unit})" if unit else "")


def _read_source(records: Records, name: str, source: Source, folder: Path) -> Texts:
    texts = (
        pa.repeat(source.value, len(records.places)) if source.path is None else records.texts(source.path)
    )
    texts = pc.utf8_trim_whitespace(texts)
    if source.pattern or source.blank:
        texts = _sifted(texts, source)
    if source.lookup:
        texts = _looked_up(texts, name, source.lookup, folder)
    return pc.utf8_lower(texts) if source.lower else texts


def _sifted(texts: Texts, source: Source) -> Texts:
    """What the pattern keeps of each value, without those that it does not match or that count as blank."""
    different = texts.dictionary_encode()
    lists = pc.split_pattern(different.dictionary, BETWEEN_VALUES)
    values = lists.flatten()
    kept = np.ones(len(values), dtype=bool)
    if source.pattern:
        kept = matches(values, source.pattern)
        values = pc.replace_substring_regex(values, f"(?s)^.*?(?:{source.pattern}).*$", source.into)
    kept = kept & ~to_mask(pc.is_in(values, pa.array(source.blank, pa.string())))
    offsets = np.r_[0, np.cumsum(kept)][lists.offsets.to_numpy()]
    rejoined = pc.binary_join(pa.ListArray.from_arrays(offsets, values.filter(kept)), BETWEEN_VALUES)
    return rejoined.take(different.indices)


def _looked_up(keys: Texts, name: str, lookup: Lookup, folder: Path) -> Texts:
    if not (folder / lookup.file).is_file():
        raise Refusal(
            f"its {name} is in {lookup.file}, which is not beside it. "
            f"Put that file there, or give one value for every record (--set {name}=VALUE)."
        )
    table = lookup_table(folder / lookup.file)
    wanted, codes = distinct(keys)
    return NestedRecords([table.get(key) for key in wanted], "").texts(lookup.take).take(codes)


def as_numbers(texts: Texts) -> np.ndarray:
    """NaN for all but plain numbers from zero up."""
    return np.asarray(pc.if_else(matches(texts, _NUMBER), texts, "nan").cast(pa.float64()))


def frames_to_seconds(frames: Texts, rates: Texts, first_frame: int) -> Texts:
    """What is not a frame's number, or has no rate, is left for the table reader to reject."""
    rate = as_numbers(rates)
    seconds = (as_numbers(frames) - first_frame) / np.where(rate > 0, rate, np.nan)
    unread = pc.binary_join_element_wise("frame ", frames, " at a rate of [", rates, "]", "")
    written = pc.if_else(np.isnan(seconds), unread, pa.array(seconds.round(6)).cast(pa.string()))
    return pc.if_else(filled(frames), written, "")
