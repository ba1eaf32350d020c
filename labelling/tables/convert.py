"""From cells of text to a typed table, whatever the cells were read from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from labelling.clocks import find_zone
from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.tables.cells import Cells
from labelling.tables.column import Ambiguous, Column, Findings, filled, matches, tidied
from labelling.tables.headers import match_columns, read_title, unique_headers
from labelling.tables.numbers import NumberReader
from labelling.tables.periods import read_periods
from labelling.tables.shapes import Field, Shape
from labelling.tables.strays import set_aside
from labelling.tables.table import ReadOptions, Reject, Table
from labelling.tables.times import TWICE, TimeReader
from labelling.tables.values import read_answers, read_names, read_numbers


def to_table(cells: Cells, shape: Shape, options: ReadOptions) -> Table:
    try:
        return _Conversion(cells, shape, options).table()
    except Ambiguous as question:
        raise Refusal(f"{cells.path.name}, row {question.row}: {question}") from None
    except Refusal as refusal:
        raise Refusal(f"{cells.path.name}: {refusal}") from None


class _Conversion:
    def __init__(self, cells: Cells, shape: Shape, options: ReadOptions) -> None:
        self.cells, self.shape = cells, shape
        self.findings = Findings(cells.rows)
        self.mapping = _choose_columns(cells, shape, options)
        set_aside(cells, self.findings)
        self.guessed = {name for name in self.mapping if name not in options.columns}
        self.columns = {name: self._column(header) for name, header in self.mapping.items()}
        for name, value in options.fixed.items():
            self.columns[name] = Column(name, pa.repeat(value, len(cells.rows)), self.findings)

        named = {each.name for each in (*shape.fields, *shape.stand_ins) if each.kind in ("name", "yes-no")}
        numeric = [column for name, column in self.columns.items() if name not in named]
        if shape.others == "number":
            numeric += [self._column(header) for header in self._other_headers()]
        self.numbers = NumberReader(numeric, options.decimal, cells.point)
        self.times = TimeReader(
            self.numbers,
            find_zone(options.zone) if options.zone else None,
            options.day_first,
            tidied(self.columns["time_zone"].texts) if "time_zone" in self.columns else None,
        )

    def table(self) -> Table:
        typed = self._fields() | {"row": self.cells.rows}
        self._note_guesses()
        others = self._other_headers()
        if self.shape.others == "number":
            others = [header for header in others if self._holds_numbers(header)]
        extras = unique_headers(others, taken=typed)
        typed |= {name: self._other(header) for name, header in zip(extras, others, strict=True)}
        rows = pd.DataFrame(typed, copy=False)
        if not self.findings.sound.all():
            rows = rows[self.findings.sound].reset_index(drop=True)
            for field in self.shape.fields:
                if field.kind == "name":
                    rows[field.name] = rows[field.name].cat.remove_unused_categories()
        rejects = [Reject(int(self.cells.rows[at]), cause) for at, cause in self.findings.causes.items()]
        return Table(
            self.cells.path,
            rows,
            sorted(self.cells.rejects + rejects, key=lambda reject: reject.row),
            list(self.cells.columns),
            self.mapping,
            extras,
            self.cells.notes + self.findings.notes,
        )

    def _note_guesses(self) -> None:
        guesses = [
            f"'{header}' as {name.replace('_', ' ')}"
            for name, header in self.mapping.items()
            if name in self.guessed and (read_title(header).key != name or not self.shape.field(name))
        ]
        if guesses:
            self.findings.note(f"Read {', '.join(guesses)}.")

    def _column(self, header: str) -> Column:
        return Column(header, self.cells.columns[header], self.findings)

    def _fields(self) -> dict[str, Any]:
        span = {"start", "end"} if "start" in self.columns else set()
        typed = {field.name: self._field(field) for field in self.shape.fields if field.name not in span}
        if span:
            end = self.shape.field("end")
            cameras = (
                typed["camera"].codes if "camera" in typed else np.zeros(len(self.cells.rows), dtype=int)
            )
            typed["start"], typed["end"], used = read_periods(
                self.columns, self.times, cameras, end_required=bool(end and end.required)
            )
            for name in {"start_date", "end_date"} - used:
                self.mapping.pop(name, None)
        # Nothing has needed pandas until now, so it may have been loading all along.
        return {
            field.name: typed[field.name].to_pandas() if field.kind == "name" else typed[field.name]
            for field in self.shape.fields
        }

    def _field(self, field: Field) -> Any:
        if field.opposite and field.opposite in self.columns:
            return ~read_answers(self.columns[field.opposite], field.opposite, field.name, blank=False)
        column = self.columns.get(field.name) or Column(
            field.name, pa.repeat("", len(self.cells.rows)), self.findings
        )
        match field.kind:
            case "name":
                return read_names(column, required=field.required)
            case "number" | "score":
                return read_numbers(
                    column, self.numbers, required=field.required, is_score=field.kind == "score"
                )
            case "yes-no":
                return read_answers(
                    column, field.name, field.opposite, blank=None if field.required else True
                )
            case "time":
                [moments] = self.times.read([column])
                column.reject(~moments.given & field.required, "is not a time.")
                column.reject(moments.earliest != moments.latest, TWICE)
                return moments.earliest

    def _other_headers(self) -> list[str]:
        """Without the empty, unnamed columns that spreadsheets leave behind."""
        return [
            header
            for number, (header, texts) in enumerate(self.cells.columns.items(), 1)
            if header not in self.mapping.values()
            and (header != f"column {number}" or filled(pc.utf8_trim_whitespace(texts)).any())
        ]

    def _holds_numbers(self, header: str) -> bool:
        """A column of remarks may stand among columns of numbers."""
        texts = self.cells.columns[header]
        found = any(matches(part, r"^\PL*\pN").any() for part in (texts[:100], texts))
        if not found:
            self.findings.note(f"Left out '{header}', which holds no numbers.")
        return found

    def _other(self, header: str) -> Any:
        if self.shape.others == "number":
            return read_numbers(self._column(header), self.numbers, required=True)
        return pd.array(pc.utf8_trim_whitespace(self.cells.columns[header]), dtype="str")


def _choose_columns(cells: Cells, shape: Shape, options: ReadOptions) -> dict[str, str]:
    """The mapping to read by: complete, free of doubt, and with no stand-in for a field that is there."""
    headers = list(cells.columns)
    mapping = match_columns(headers, shape, options)
    replaced = {field.name: field.opposite for field in shape.fields if field.opposite}
    if shape.field("end") and not shape.field("duration"):
        replaced["end"] = "duration"
    for name, stand_in in replaced.items():
        if name in mapping or name in options.fixed:
            chosen = options.columns.get(stand_in) or stand_in in options.fixed
            mapping.pop(name if chosen and not options.columns.get(name) else stand_in, None)

    supplied = {*mapping, *options.fixed}
    shown = ["".join(filter(str.isprintable, header[:40])) for header in headers]
    for field in shape.fields:
        if field.required and field.name not in supplied and replaced.get(field.name) not in supplied:
            fix = (
                f", or give one value for every row (--set {field.name}=VALUE)"
                if field.kind == "name"
                else ""
            )
            raise Refusal(
                f"it has no column for {field.name}. Its headers are {listed(shown, 20)}. "
                f"Say which one to use (--column {field.name}=HEADER){fix}."
            )
    _refuse_twins(cells, {name: header for name, header in mapping.items() if name not in options.columns})
    return mapping


def _refuse_twins(cells: Cells, guessed: Mapping[str, str]) -> None:
    """Two columns under one header leave nothing to choose by, unless they hold the same."""
    for name, header in guessed.items():
        for other, texts in cells.columns.items():
            twin = other != header and name_key(other).removesuffix(" (2)") == name_key(header)
            if twin and not texts.equals(cells.columns[header]):
                raise Refusal(
                    f"the columns '{header}' and '{other}' could each be {name}. "
                    f"Say which one to use (--column {name}=HEADER)."
                )
