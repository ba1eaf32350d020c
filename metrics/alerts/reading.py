"""Reading an export by a layout. Every format ends in the one table reader."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labelling.clocks import WALL_CLOCK_FROM
from labelling.errors import Refusal
from labelling.names import listed
from labelling.tables import ALERTS, Cells, Field, ReadOptions, Reject, Shape, Table, read_table, to_table
from labelling.tables.cells import Texts, check_size
from labelling.tables.column import distinct, filled, to_mask
from labelling.tables.headers import unique_headers
from metrics.alerts.choosing import Choice, with_answers
from metrics.alerts.cut_off import downtime_in, signs_of_a_cut
from metrics.alerts.documents import ExportFile, Picked, naming
from metrics.alerts.export import Account, Export
from metrics.alerts.fields import as_numbers, frames_to_seconds, passes, read_field
from metrics.alerts.formats import Layout, Source
from metrics.alerts.messages import OFF, ON, ids_at_the_edges, join_messages, joining_gap
from metrics.alerts.overlaps import Edges
from metrics.alerts.paths import BETWEEN_VALUES, steps

_SHAPE = Shape("alerts", (*ALERTS.fields, Field("clip_start", "time", required=False)))
_TYPED = [each.name for each in (*_SHAPE.fields, *_SHAPE.stand_ins)]
PATHS_FOUND = " Its paths are "
_POSITION = "#"
"""Also keeps a record whose fields are all blank from passing for an empty row."""


def read_export(
    file: ExportFile, choice: Choice, options: ReadOptions, usual_zone: str | None = None, camera: str = ""
) -> Export:
    """`options` overrule the layout, which overrules `usual_zone`. `camera` is for a file that names none."""
    if choice.rivals:
        raise Refusal(
            f"{file.path.name}: {listed(choice.rivals)} could each hold the alerts. "
            "Choose the records (--records PATH)."
        )
    layout = with_answers(choice.layout, options)
    notes = [choice.note] if choice.note else []
    as_it_stands = (
        file.kind == "table" and choice.name == "plain" and layout.fields.keys() <= {*_TYPED} - {"clip_start"}
    )
    if "camera" not in layout.fields and (camera or not as_it_stands):
        name = camera or file.path.name.partition(".")[0] or file.path.name
        layout = layout.changed(fields={**layout.fields, "camera": (Source(value=name),)})
        options = replace(options, fixed={**options.fixed, "camera": name}) if as_it_stands else options
        if not camera:
            notes.append(f"It names no camera, so '{name}' is used. Give its camera's name (--cameras NAME).")
    options = replace(
        options, zone=layout.zone or usual_zone, day_first=layout.day_first, decimal=layout.decimal
    )
    if as_it_stands:
        table = read_table(file.path, ALERTS, options)
        account = Account(len(table.rows) + len(table.rejects), len(table.rows), len(table.rejects))
        export = Export(table, options, choice.name, layout, account)
    else:
        export = _Reading(file, layout, options).export(choice.name)
    table = replace(export.table, notes=notes + export.table.notes)
    return replace(export, table=table, cut_off=signs_of_a_cut(file, export))


class _Reading:
    def __init__(self, file: ExportFile, layout: Layout, options: ReadOptions) -> None:
        self.file, self.layout, self.options = file, layout, options
        self.picked: Picked = file.pick(layout)
        self.records = self.picked.records
        self.rejects = list(self.picked.rejects)
        self.filtered: Counter[str] = Counter()
        self.texts: dict[str, Texts] = {}
        self.headers: dict[str, str] = {}
        self.further_types = 0

    def export(self, name: str) -> Export:
        with naming(self.file.path):
            self._read_fields()
            places = self._split_types(self._wanted())
        table = self._convert(self._with_known_states(places))
        at = table.rows[_POSITION].astype("int64").to_numpy()
        told = {each: pd.array(self.texts[each].take(at), dtype="str") for each in ("record", "id", "state")}
        extras = [each for each in table.extra_columns if each != _POSITION]
        rows = table.rows[[*(each.name for each in ALERTS.fields), "row"]].assign(**told)
        for edge in ("start", "end"):
            rows[edge] += table.rows["clip_start"].where(rows[edge] < WALL_CLOCK_FROM, 0)
        rows["camera"] = _by_channel(rows["camera"], self.texts["channel"].take(at))

        joined = join_messages(rows, self.layout)
        self.filtered["a stop with no start"] += joined.lone_stops
        alerts = joined.alerts.drop(columns=list(told)).join(table.rows[extras]).reset_index(drop=True)
        for kind in ("camera", "type"):
            alerts[kind] = alerts[kind].cat.remove_unused_categories()
        account = Account(
            len(self.records.places) + self.records.strays + len(self.picked.rejects),
            len(alerts),
            len(table.rejects),
            len(rows) - len(alerts) - joined.lone_stops,
            dict(+self.filtered),
            self.further_types,
        )
        return Export(
            replace(table, rows=alerts, extra_columns=extras),
            self.options,
            name,
            self.layout,
            account,
            self.picked.place,
            self.picked.source,
            downtime=downtime_in(self.file, self.layout),
            edges=Edges(
                gap=joining_gap(self.layout),
                has_stops=self.layout.rule == "states",
                opening_stops=joined.opening_stops,
                ids=ids_at_the_edges(joined.alerts, self.layout),
            ),
        )

    def _read_fields(self) -> None:
        layout, count = self.layout, len(self.records.places)
        if self.records.strays:
            if not count and self.records.strays >= len(self.file.parsed.documents):
                raise self._misfit(f"it has no records at '{layout.records}'.")
            self.filtered[f"no {steps(layout.records)[-1]}"] += self.records.strays
        for name, sources in layout.fields.items():
            self.texts[name], self.headers[name] = read_field(
                self.records, name, sources, self.file.path.parent
            )
        needed = {"latest": ["id"], "states": ["state"]}.get(layout.rule, [])
        for required in ("start", "type", *needed):
            if count and required not in layout.fields:
                raise self._misfit(f"no field is known to be the {required}.")
        if count and not filled(self.texts["start"]).any():
            raise self._misfit(f"no record has a time at '{self.headers['start']}'.")
        for optional in ("type", "start", "id", "state", "channel", "fps", "order"):
            self.texts.setdefault(optional, pa.repeat("", count))
        self.texts["state"] = pc.utf8_lower(self.texts["state"])
        for name, sources in layout.fields.items():
            if sources[0].unit == "frames":
                if "fps" not in layout.fields:
                    raise Refusal(f"its {name} counts frames. Give the frame rate (--set fps=25).")
                first = 0 if name == "duration" else layout.first_frame
                self.texts[name] = frames_to_seconds(self.texts[name], self.texts["fps"], first)
        self._read_extras()

    def _misfit(self, fault: str) -> Refusal:
        return Refusal(
            f"{fault} Choose a format (--format), or say where each field is (--column FIELD=PATH)."
            f"{PATHS_FOUND}{listed((path[:80] for path in self.file.examples), 20)}."
        )

    def _read_extras(self) -> None:
        paths = list(filter(None, self.layout.keep))
        if self.picked.cells:
            used = {each.path for sources in self.layout.fields.values() for each in sources}
            paths = [header for header in self.picked.cells.columns if header not in used]
        for path in paths:
            self.texts[f"kept {path}"] = self.records.texts(path)
            self.headers[f"kept {path}"] = path if self.picked.cells else steps(path)[-1]

    def _wanted(self) -> np.ndarray:
        """The positions of the records that pass, in the order that settles a repeated hour."""
        wanted = np.ones(len(self.records.places), dtype=bool)
        for condition in self.layout.only:
            passing = passes(self.records, condition)
            self.filtered[condition.describe()] += int((wanted & ~passing).sum())
            wanted &= passing
        positions = np.flatnonzero(wanted)
        return positions[np.argsort(as_numbers(self.texts["order"])[positions], kind="stable")]

    def _split_types(self, positions: np.ndarray) -> np.ndarray:
        """Make a row for each type of each record. Gives the rows' places."""
        values, codes = distinct(self.texts["type"].take(positions))
        types = [list(dict.fromkeys(value.split(BETWEEN_VALUES))) for value in values]
        check_size(int(np.array(list(map(len, types)), np.int64)[codes].sum()), len(self.texts))
        lists = pa.array(types, pa.list_(pa.string())).take(codes)
        repeated = positions[pc.list_parent_indices(lists).to_numpy()]
        self.further_types = len(repeated) - len(positions)
        self.texts = {name: texts.take(repeated) for name, texts in self.texts.items()}
        self.texts |= {"type": lists.flatten(), "record": pa.array(repeated).cast(pa.string())}
        return np.asarray(self.records.places[repeated])

    def _with_known_states(self, places: np.ndarray) -> np.ndarray:
        if self.layout.rule != "states":
            return places
        known = to_mask(pc.is_in(self.texts["state"], pa.array(["", *ON, *OFF])))
        for place, state in zip(places[~known], self.texts["state"].filter(~known).to_pylist(), strict=True):
            self.rejects.append(
                Reject(int(place), f"the state '{state[:40]}' is neither a start nor a stop.")
            )
        self.texts = {name: texts.filter(known) for name, texts in self.texts.items()}
        return places[known]

    def _convert(self, places: np.ndarray) -> Table:
        typed = [name for name in _TYPED if name in self.texts]
        names = [*typed, *(name for name in self.texts if name.startswith("kept "))]
        headers = unique_headers((self.headers.get(name, name) for name in names), taken=[_POSITION])
        columns = {_POSITION: pa.array(np.arange(len(places))).cast(pa.string())}
        for name, header in zip(names, headers, strict=True):
            # Several numbers must not be read as one, as `1, 234` would be.
            columns[header] = pc.replace_substring(self.texts[name], BETWEEN_VALUES, "; ")
        chosen = dict.fromkeys(_TYPED, "") | dict(zip(typed, headers, strict=False))
        read = self.picked.cells or Cells(self.file.path, {}, places)
        cells = replace(read, columns=columns, rows=places, rejects=self.rejects)
        try:
            return to_table(cells, _SHAPE, replace(self.options, columns=chosen, fixed={}))
        except Refusal as refusal:
            raise Refusal(str(refusal).replace(", row ", f", {self.picked.place} ", 1)) from None


def _by_channel(cameras: pd.Series[str], channels: Texts) -> pd.Series[str]:
    """Where several devices go by one name, each gets its channel after it."""
    if not filled(channels).any():
        return cameras
    channel = pd.Series(pd.array(channels, dtype="str"), cameras.index)
    named = channel.where(channel != "")
    shared = (named.groupby(cameras, observed=True).transform("nunique") > 1) & named.notna()
    names = cameras.astype("str")
    return names.where(~shared, names + " (" + channel + ")").astype("category")
