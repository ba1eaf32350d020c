"""Tables of items, counts and identity, in a report."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from labelling.study import Study
from metrics.measures.counts_section import compared_counts
from metrics.measures.items_section import items_section
from metrics.measures.section import Section
from metrics.measures.store import Measure, measure_section
from metrics.report.blocks import LONGEST_LIST, Block, Cards, Heading, Picture, Table, Text
from metrics.report.reading import read_rows
from metrics.report.record import MeasureRecord


def record_measure(study: Study, measure: Measure) -> tuple[MeasureRecord, pd.DataFrame]:
    section = measure_section(study, measure)
    # Named by kind and number, since a user's name for it may not suit a file.
    file = f"{measure.kind}-{measure.id}.csv" if len(section.rows) else None
    blocks = [
        Heading(f"{measure.name} · {section.title}"),
        *section_blocks(section, f"Charts of {measure.name}.", 2.8),
    ]
    if file:
        withheld = " The features can identify people, so they stay in the study." * (
            measure.kind == "identity"
        )
        blocks.append(Text(f"The rows behind these figures are in {file}.{withheld}", "note"))
    return MeasureRecord(
        name=measure.name, kind=measure.kind, rows_file=file, figures=dict(section.figures), blocks=blocks
    ), section.rows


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


def recomputed_figures(measure: MeasureRecord, folder: Path) -> dict[str, Any]:
    """Those of its figures that its rows can give, with the rest as they were stated."""
    if not measure.rows_file or measure.kind == "identity":
        return measure.figures
    rows = read_rows(folder / measure.rows_file)
    if measure.kind == "items":
        rows["score"] = rows.get("score", float("nan"))
        return measure.figures | dict(items_section(rows, measure.figures["positive"]).figures)
    counts = rows[["actual", "predicted"]].astype(str).replace("", "nan").astype(float)
    found = dict(compared_counts("", "", counts).figures)
    if measure.kind == "count-series":
        del found["bias_interval"]  # It allows for days, which are the study's to tell.
    return measure.figures | found
