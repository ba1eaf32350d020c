"""From a report's folder back to its dossier, with no study."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from labelling.cameras import Camera
from labelling.clocks import SECOND, from_seconds
from labelling.exchange.csv_files import unguarded
from labelling.reviews.reference import ATTRIBUTE
from labelling.reviews.tasks import Kind, Task
from metrics.accounting import Hours
from metrics.evaluation import Evaluation
from metrics.plan import sampling
from metrics.plan.scope import Sample, Stratum, by_camera, cores
from metrics.plan.sources import Selection, Source
from metrics.report import rows as files
from metrics.report.dossier import Dossier, StatedSample, taken_on_trust
from metrics.report.record import Record, ResultRecord
from metrics.scoring import Evidence

_NUMBERS = {files.EVENTS: (), files.REVIEWED: ("weight",), files.SAMPLE: ("chance", "weight", *files.LEADS)}
"""In other files, only a score is."""
_SPANS = ["camera", "start", "end"]


def read_rows(path: Path) -> pd.DataFrame:
    """Exactly what `write_csv` was given. A table from elsewhere would need `read_table` and its guesses."""
    header = pd.read_csv(path, nrows=0, encoding="utf-8-sig").columns
    with path.open("rb") as file:
        rows: pd.DataFrame = csv.read_csv(
            file,
            parse_options=csv.ParseOptions(newlines_in_values=True),
            convert_options=csv.ConvertOptions(column_types=dict.fromkeys(header, pa.string())),
        ).to_pandas()
    for name in rows:
        if name in ("start", "end"):
            rows[name] = _times(rows[name])
        elif name in _NUMBERS.get(path.name, ("score",)):
            rows[name] = rows[name].replace("", "nan").astype(float)
        else:
            rows[name] = rows[name].astype("category").cat.rename_categories(unguarded)
    return rows.rename(columns=unguarded)


def _times(written: "pd.Series[str]") -> np.ndarray:
    times, dated = np.zeros(len(written), np.int64), written.str.contains("T").to_numpy(bool)
    times[dated] = pa.array(written[dated], pa.string()).cast(pa.timestamp("us", "UTC")).cast(pa.int64())
    times[~dated] = [
        sum(round(float(part) * 60**place * SECOND) for place, part in enumerate(reversed(each.split(":"))))
        for each in written[~dated]
    ]
    return times


def read_dossier(record: Record, tables: Mapping[str, pd.DataFrame]) -> Dossier:
    """No outcome in the rows is used, but that an alert was set aside."""
    return Dossier(record, [_evaluation(record, each, tables) for each in record.results])


def _own(table: pd.DataFrame, **keys: str) -> pd.DataFrame:
    chosen = np.logical_and.reduce([table[name] == value for name, value in keys.items()])
    return table[chosen].reset_index(drop=True)


def _evaluation(record: Record, result: ResultRecord, tables: Mapping[str, pd.DataFrame]) -> Evaluation:
    keys = {"system": result.system.title, "source": str(result.scope.source)}
    listed = _own(tables[files.ALERTS], system=result.system.name)
    alerts, aside = listed[[*_SPANS, "type", "score"]], listed["outcome"] == files.SET_ASIDE
    outages = _own(tables[files.OUTAGES], system=result.system.name) if files.OUTAGES in tables else None

    def evidence(blind: bool) -> Evidence:
        events, reviewed = (
            _own(tables[name], **keys, labels=files.labels_word(blind))
            for name in (files.EVENTS, files.REVIEWED)
        )
        attributes = {
            ATTRIBUTE + str(name).removeprefix(ATTRIBUTE): values.astype(str)
            for name, values in events.items()
            if name not in files.EVENT_COLUMNS and values.ne("").any()
        }
        labelled = events[[*_SPANS, "type", "zone"]].astype(dict.fromkeys(("camera", "type", "zone"), str))
        flags = {name: events[name] == "yes" for name in ("certain", "cut_off")}
        weighted = "weight" in reviewed and reviewed["weight"].notna().any()
        return Evidence(
            labelled.assign(**flags, **dict(sorted(attributes.items()))),
            alerts[~aside].reset_index(drop=True),
            reviewed[[*_SPANS, "type", *["weight"] * bool(weighted)]].astype({"camera": str, "type": str}),
            None if outages is None else outages[_SPANS],
            ZoneInfo(record.zone),
            result.types,
        )

    return Evaluation(
        result.system,
        evidence(result.blind),
        result.rules,
        {name: Hours(parts) for name, parts in result.hours.items()},
        (),
        alerts[aside],
        result.doubts,
        _sample(record, result, _own(tables[files.SAMPLE], **keys) if files.SAMPLE in tables else None),
        result.planned,
        result.blind,
        evidence(not result.blind) if result.both_readings else None,
        result.renamed,
    )


def _sample(record: Record, result: ResultRecord, rows: pd.DataFrame | None) -> Sample:
    sample = StatedSample(result.scope, draws=result.draws, triggered=result.triggered)
    if rows is None:
        return sample
    selections = []
    weighing: dict[float, list[Task]] = {}
    tasks = _own(rows, row=files.TASK)[[*_SPANS, "chance", "weight", "type", *files.LEADS]]
    for camera, start, end, chance, weight, name, *leads in tasks.itertuples(index=False):
        lead_in, lead_out = map(from_seconds, leads)
        signed = () if np.isnan(weight) else ("a reviewer",)
        task = Task(0, Camera(0, camera, True), start, end, Kind.IMPORTED, lead_in, lead_out, signed)
        tile = start // sampling.CLIP * sampling.CLIP
        selections.append(Selection(task, result.scope.source, tile, chance, name or None))
        if signed:
            weighing.setdefault(weight, []).append(task)
    key = record.plan and record.plan.key
    sample = replace(
        sample,
        selections=selections,
        strata=[Stratum(weight, cores(each)) for weight, each in weighing.items()],
        drawn_from=by_camera(_own(rows, row=files.DRAWN_FROM)),
        key=key or "",
    )
    trusted = result.scope.source is Source.CLIPS and not key
    return taken_on_trust(sample, result.clips_up_to_date) if trusted else sample
