"""From a report's folder back to its dossier, with no study."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from labelling.cameras import Camera
from labelling.clocks import SECOND, from_seconds
from labelling.errors import Refusal
from labelling.exchange.csv_files import unguarded
from labelling.reviews.reference import ATTRIBUTE
from labelling.reviews.tasks import Kind, Task
from metrics.doubts import Flaws
from metrics.evaluation import Evaluation
from metrics.plan import sampling
from metrics.plan.scope import Sample, Stratum, by_camera, cores
from metrics.plan.sources import Selection, Source
from metrics.report import footage_rows, review_rows, time_rows
from metrics.report import rows as files
from metrics.report.dossier import Dossier, StatedSample, taken_on_trust
from metrics.report.logged import LOG, Log
from metrics.report.record import RECORD, Record, ResultRecord
from metrics.report.rows import rows_with
from metrics.scoring import Evidence
from metrics.trend.excerpt import TREND_FILE, Trend

CONTENTS = files.CONTENTS | time_rows.CONTENTS | review_rows.CONTENTS | footage_rows.CONTENTS

_NUMBERS = {
    "alerts": "score",
    "events": "delay_seconds",
    "reviewed": "weight",
    "sample": "chance|weight|.*_seconds",
    "excluded": "seconds",
    "reviews": "found_on_recheck|.*_seconds",
    "second": "sent|signed_off|.*_seconds",
    "items": "row|score",
    "counts": ".*",
    "count": "(?!camera).*",
    "identity": ".*",
}
"""The columns that hold numbers, by the first word of the file's name."""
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
    kind = path.stem.partition("-")[0]
    for name in rows:
        if name in ("start", "end") or (kind, name) == ("count", "time"):
            rows[name] = _times(rows[name])
        elif re.fullmatch(_NUMBERS.get(kind, ""), str(name)):
            rows[name] = rows[name].replace("", "nan").astype(float)
        else:
            rows[name] = rows[name].astype("category").cat.rename_categories(unguarded)
    return rows.rename(columns=unguarded)


def _times(written: pd.Series[str]) -> np.ndarray:
    times, dated = np.zeros(len(written), np.int64), written.str.contains("T").to_numpy(bool)
    times[dated] = pa.array(written[dated], pa.string()).cast(pa.timestamp("us", "UTC")).cast(pa.int64())
    times[~dated] = [
        sum(round(float(part) * 60**place * SECOND) for place, part in enumerate(reversed(each.split(":"))))
        for each in written[~dated]
    ]
    return times


class Unreadable(Refusal):
    pass


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """An altered file can be wrong in any way at all."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise Unreadable(f"{name} cannot be read as part of a report ({cause}).") from error


def read_dossier(folder: Path, names: Collection[str], scored: Sequence[Evaluation] | None = None) -> Dossier:
    """From the files of these names. No outcome in the rows is used, but that an alert was set aside.

    Whoever has just written the rows of events and alerts can give those as `scored`, and save the time.
    """
    with blaming(RECORD):
        record = Record.model_validate_json((folder / RECORD).read_bytes())
    with blaming(LOG):
        log = Log.model_validate_json((folder / LOG).read_bytes())
    with blaming(TREND_FILE):
        trend = Trend.model_validate_json((folder / TREND_FILE).read_bytes()) if TREND_FILE in names else None
    tables = {}
    for name in (
        each for each in names if each.endswith(".csv") and (scored is None or each not in files.CONTENTS)
    ):
        with blaming(name):
            tables[name] = read_rows(folder / name)
    if scored is None:
        state = record.plan.state(ZoneInfo(record.zone)) if record.plan else None
        scored = [
            time_rows.with_doubts(
                each, time_rows.flawed_time_in(tables, each), log.imports_of(each.system), state
            )
            for each in (_evaluation(record, result, tables) for result in record.results)
        ]
    return Dossier(record, scored, log, trend, tables)


def _evaluation(record: Record, result: ResultRecord, tables: Mapping[str, pd.DataFrame]) -> Evaluation:
    keys = {"system": result.system.title, "source": str(result.scope.source)}
    listed = rows_with(tables[files.ALERTS], system=result.system.name)
    alerts, aside = listed[[*_SPANS, "type", "score"]], listed["outcome"] == files.SET_ASIDE
    outages = rows_with(tables[files.OUTAGES], system=result.system.name) if files.OUTAGES in tables else None

    def evidence(blind: bool) -> Evidence:
        events, reviewed = (
            rows_with(tables[name], **keys, labels=files.labels_word(blind))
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
        {},
        (),
        alerts[aside],
        (),
        _sample(record, result, rows_with(tables[files.SAMPLE], **keys) if files.SAMPLE in tables else None),
        result.planned,
        result.blind,
        evidence(not result.blind) if result.both_readings else None,
        result.renamed,
        Flaws(result.unmapped, result.overruled),
    )


def _sample(record: Record, result: ResultRecord, rows: pd.DataFrame | None) -> Sample:
    sample = StatedSample(result.scope, draws=result.draws, triggered=result.triggered)
    if rows is None:
        return sample
    selections = []
    weighing: dict[tuple[float, float], list[Task]] = {}
    tasks = rows_with(rows, row=files.TASK)[[*_SPANS, "chance", "weight", "type", *files.LEADS]]
    for camera, start, end, chance, weight, name, *leads in tasks.itertuples(index=False):
        lead_in, lead_out = map(from_seconds, leads)
        signed = () if np.isnan(weight) else ("a reviewer",)
        task = Task(0, Camera(0, camera, True), start, end, Kind.IMPORTED, lead_in, lead_out, signed)
        tile = start // sampling.CLIP * sampling.CLIP
        selections.append(Selection(task, result.scope.source, tile, chance, name or None))
        if signed:
            weighing.setdefault((chance, weight), []).append(task)
    key = record.plan and record.plan.key
    sample = replace(
        sample,
        selections=selections,
        strata=[Stratum(weight, cores(each)) for (_, weight), each in sorted(weighing.items())],
        drawn_from=by_camera(rows_with(rows, row=files.DRAWN_FROM)),
        key=key or "",
    )
    trusted = result.scope.source is Source.CLIPS and not key
    return taken_on_trust(sample, result.clips_up_to_date) if trusted else sample
