"""From a table of any kind to what can be said of it."""

from dataclasses import replace

from labelling.errors import Refusal
from labelling.names import counted
from labelling.study import Study
from labelling.tables import Table
from metrics.measures.counts_section import counts_section
from metrics.measures.identity_section import identity_section
from metrics.measures.items_section import items_section
from metrics.measures.kinds import Choices
from metrics.measures.section import Section
from metrics.measures.series import series_section


def judge(kind: str, table: Table, choices: Choices, study: Study | None = None) -> Section:
    """Only a count series needs a study."""
    try:
        section = _section(kind, table, choices, study)
    except Refusal as refusal:
        raise Refusal(f"{table.path.name}: {refusal}") from None
    if not table.rejects:
        return section
    left_out = f"Left out: {counted(len(table.rejects), 'row')} that could not be read."
    return replace(section, cautions=[left_out, *section.cautions])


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
