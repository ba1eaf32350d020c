"""From a table of any kind to what can be said of it."""

from dataclasses import replace
from zoneinfo import ZoneInfo

import pandas as pd

from labelling.errors import Refusal
from labelling.names import counted
from labelling.study import Study
from labelling.tables import Table
from metrics.measures.counts_section import counts_section
from metrics.measures.identity_section import identity_section, identity_section_again
from metrics.measures.items_section import items_section
from metrics.measures.kinds import Choices
from metrics.measures.section import Given, Section
from metrics.measures.series import paired_section, series_section


def judge(kind: str, table: Table, choices: Choices, study: Study | None = None) -> Section:
    """Only a count series needs a study."""
    try:
        section = _section(kind, table, choices, study)
    except Refusal as refusal:
        raise Refusal(f"{table.path.name}: {refusal}") from None
    return _with_rejects(section, len(table.rejects))


def judge_again(kind: str, rows: pd.DataFrame, spread: pd.DataFrame, given: Given, zone: ZoneInfo) -> Section:
    """From what a section holds, with no table and no study."""
    match kind:
        case "items":
            section = items_section(rows.assign(score=rows.get("score", float("nan"))), given.positive)
        case "counts":
            section = counts_section(rows)
        case "identity":
            section = identity_section_again(rows, spread, given)
        case _:
            section = paired_section(rows, given, zone)
    return _with_rejects(section, given.rejected)


def _with_rejects(section: Section, rejected: int) -> Section:
    left_out = [f"Left out: {counted(rejected, 'row')} that could not be read."] * bool(rejected)
    given = replace(section.given, rejected=rejected)
    return replace(section, cautions=[*left_out, *section.cautions], given=given)


def _section(kind: str, table: Table, choices: Choices, study: Study | None) -> Section:
    if table.rows.empty:
        raise Refusal("There are no rows below the header.")
    match kind:
        case "items":
            return items_section(table.rows, choices.positive)
        case "counts":
            return counts_section(table.rows)
        case "identity":
            return identity_section(table.rows, table.extra_columns)
    assert study is not None
    return series_section(study, table.rows, choices.what, choices.tolerance)
