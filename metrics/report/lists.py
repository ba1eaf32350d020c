"""Every miss and false alarm."""

from collections.abc import Iterator
from itertools import zip_longest

import pandas as pd

from labelling.clocks import show_time
from labelling.names import counted
from metrics import wording
from metrics.evaluation import Evaluation
from metrics.report import rows as files
from metrics.report.blocks import Block, Table, Text
from metrics.report.dossier import Dossier
from metrics.scoring import AlertOutcome, EventOutcome

_ON_A_PAGE, _SAMPLED_FROM_A_LONG_LIST, _IN_THE_WORKBOOK = 40, 20, 10_000
_MISS, _FALSE_ALARM = "missed event", "false alarm"


def errors_of(evaluation: Evaluation, type_name: str) -> dict[str, pd.DataFrame]:
    """In order of time, and only the kind that this source can show."""
    card, source, found = evaluation.scorecard, evaluation.scope.source, {}
    for what, rows, outcome, shown in (
        (_MISS, card.events, EventOutcome.MISSED, source.gives_recall),
        (_FALSE_ALARM, card.alerts, AlertOutcome.FALSE_ALARM, source.gives_false_alarms),
    ):
        if shown:
            chosen = rows[(rows["type"] == type_name) & (rows["outcome"] == outcome)]
            found[what] = chosen.sort_values(["start", "camera"], kind="stable")
    return found


def _cells(dossier: Dossier, what: str, rows: pd.DataFrame, exact: bool = False) -> list[list[str]]:
    last = rows["reason"] if what == _MISS else map(wording.score, rows["score"])
    return [
        [camera, show_time(start, dossier.zone, exact=exact), words]
        for camera, start, words in zip(rows["camera"], rows["start"].tolist(), last, strict=True)
    ]


def _header(what: str) -> list[str]:
    return ["Camera", "Start", "Why"] if what == _MISS else ["Camera", "Raised", "Score"]


def listed_errors(dossier: Dossier) -> Iterator[Block]:
    for evaluation, name in dossier.results():
        for what, rows in errors_of(evaluation, name).items():
            if not len(rows):
                continue
            shown = rows if len(rows) <= _ON_A_PAGE else rows.head(_SAMPLED_FROM_A_LONG_LIST)
            title = f"{dossier.title(evaluation, name)}: {counted(len(rows), what)}"
            cells, half = _cells(dossier, what, shown), -(-len(shown) // 2)
            abreast = [a + b for a, b in zip_longest(cells[:half], cells[half:], fillvalue=["", "", ""])]
            header = _header(what) + (_header(what) if len(cells) > 1 else ["", "", ""])
            yield Table(title, header, abreast, words=len(header))
            if len(shown) < len(rows):
                file = files.EVENTS if what == _MISS else files.ALERTS
                yield Text(f"These are the first {len(shown)}. All are in {file}.", "note")


def workbook_lists(dossier: Dossier) -> list[Table]:
    cells: dict[str, list[list[str]]] = {_MISS: [], _FALSE_ALARM: []}
    totals = dict.fromkeys(cells, 0)
    results = list(dossier.results())
    for evaluation, name in results:
        keys = [evaluation.system.title, evaluation.scope.source.words, name]
        for what, rows in errors_of(evaluation, name).items():
            shown = (
                rows
                if len(rows) * len(results) <= _IN_THE_WORKBOOK
                else rows.head(_IN_THE_WORKBOOK // len(results))
            )
            cells[what] += [[*keys, *each] for each in _cells(dossier, what, shown, exact=True)]
            totals[what] += len(rows)
    tables = []
    for what, listed in cells.items():
        if rest := totals[what] - len(listed):
            listed.append([f"The CSV files hold {rest:,} more."])
        if listed:
            header = ["System", "Source", "Type", *_header(what)]
            tables.append(Table(f"{what.capitalize()}s", header, listed, words=len(header)))
    return tables
