"""Tables of items, counts and identity, in a report."""

from collections.abc import Iterator, Mapping
from zoneinfo import ZoneInfo

import pandas as pd

from labelling.names import name_key
from metrics.ground import Ground
from metrics.measures.judging import judge_again
from metrics.measures.kinds import KINDS
from metrics.measures.section import Section
from metrics.measures.store import Measure, measure_section
from metrics.plan.scope import inside
from metrics.report.blocks import LONGEST_LIST, Block, Cards, Heading, Picture, Table, Text
from metrics.report.record import MeasureRecord
from metrics.report.withheld import Disguise


def record_measure(
    ground: Ground, measure: Measure, disguise: Disguise
) -> tuple[MeasureRecord, dict[str, pd.DataFrame]]:
    """With its rows, by file name."""
    section = measure_section(ground.study, measure)
    rows, measurable = section.rows, bool(len(section.rows.columns))
    record = MeasureRecord(
        name=measure.name,
        kind=measure.kind,
        file=disguise.in_note(measure.file),
        digest=measure.digest,
        given=section.given,
        # Named by kind and number, since a user's name for it may not suit a file.
        rows_file=f"{measure.kind}-{measure.id}.csv" if measurable else None,
        obstacle="" if measurable else disguise.in_note(" ".join(section.cautions)),
    )
    if not record.rows_file:
        return record, {}
    if "time" in rows:
        rows = rows[~inside(ground.sealed_time, rows.rename(columns={"time": "start"}))]
    if not record.spread_file:
        return record, {record.rows_file: rows}
    # A subject is a person or a number plate. The last digits differ from one computer to another.
    rounded = "{:.10g}".format
    rows = rows.assign(
        subject=pd.factorize(rows["subject"])[0] + 1, distance=rows["distance"].map(rounded).astype(float)
    )
    return record, {record.rows_file: rows, record.spread_file: section.spread.map(rounded).astype(float)}


def measured(measure: MeasureRecord, tables: Mapping[str, pd.DataFrame], zone: ZoneInfo) -> Section:
    if not measure.rows_file:
        return Section(KINDS[measure.kind].title, "This table could not be measured.", [measure.obstacle])
    spread = tables[measure.spread_file] if measure.spread_file else pd.DataFrame()
    return judge_again(measure.kind, tables[measure.rows_file], spread, measure.given, zone)


def measure_blocks(measure: MeasureRecord, section: Section) -> Iterator[Block]:
    alike = name_key(measure.name) in (measure.kind, name_key(section.title))
    yield Heading(title := section.title if alike else f"{section.title}: {measure.name}")
    yield from section_blocks(section, f"{title}.", 2.8)
    if files := " and ".join(filter(None, (measure.rows_file, measure.spread_file))):
        withheld = (
            " Subjects are numbered there. Their features stay in the study, as they can identify people."
        )
        yield Text(
            f"The rows behind these figures are in {files}.{withheld * bool(measure.spread_file)}", "note"
        )


def section_blocks(section: Section, caption: str, inches_high: float) -> Iterator[Block]:
    yield Text(section.summary)
    if section.cautions:
        yield Text("\n".join(section.cautions), "caution")
    if section.headlines:
        yield Cards("", list(section.headlines))
    if section.chart:
        yield Picture(caption, section.chart, inches_high)
    for grid in section.grids:
        yield Table(grid.title, list(grid.header), [list(each) for each in grid.rows[:LONGEST_LIST]])
        if len(grid.rows) > LONGEST_LIST:
            yield Text(f"These are the first {LONGEST_LIST} of {len(grid.rows):,}.", "note")
    if section.method:
        yield Text(" ".join(section.method), "note")
