"""Rows among the data that are no data: empty ones, totals and repeated headers."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow.compute as pc

from labelling.names import name_key
from labelling.tables.cells import Cells, Mask
from labelling.tables.column import Findings, filled, on_every_core, to_mask

_RULING = " \t\r\n\xa0\u3000\ufeff\x1a\0-=_:`"
_TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "average", "mean", "summe", "gesamt"}
_TOTALS_WITHIN = 5


def set_aside(cells: Cells, findings: Findings) -> None:
    """Take them out of the reading. Empty rows and ruled lines go without a cause, and the rest with one."""
    findings.sound &= ~_empty(cells)
    for position in _repeated_headers(cells):
        findings.reject(position, "it repeats the header.")
    for position in np.flatnonzero(findings.sound)[-_TOTALS_WITHIN:].tolist():
        texts, label = next(
            (each, text) for each in cells.columns.values() if (text := each[position].as_py().strip())
        )
        # A camera or a class may really be called that, but then it is not there only once, at the foot.
        if name_key(label).rstrip(":") in _TOTALS and pc.sum(pc.equal(texts, texts[position])).as_py() == 1:
            findings.reject(position, f"it is a row of totals ('{label}').")


def _empty(cells: Cells) -> Mask:
    empty = np.ones(len(cells.rows), dtype=bool)
    for texts in cells.columns.values():
        if not empty.any():
            break
        left = texts if empty.all() else texts.filter(empty)
        empty[empty.copy()] = ~filled(on_every_core(partial(pc.utf8_ltrim, characters=_RULING), left))
    return empty


def _repeated_headers(cells: Cells) -> Sequence[int]:
    """As in exports joined end to end, where a byte-order mark may cling to the first cell."""
    same = np.ones(len(cells.rows), dtype=bool)
    for header, texts in list(cells.columns.items())[len(cells.columns) > 2 :][:3]:
        # The first test nearly always settles it, and unlike the second does not wait for pandas.
        for test in (pc.starts_with, pc.equal):
            if same.any():
                same &= to_mask(test(texts, header))
    return list(np.flatnonzero(same).tolist())
