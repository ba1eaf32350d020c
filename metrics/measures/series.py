"""A system's count series, held against the counts that reviewers recorded.

Conventions
-----------
- A reviewer's count is compared with that camera's latest reading at or before its moment, if that is no
  older than the tolerance. A count with no such reading is reported, and never taken as 0.
- One moment has one true count: where several reviewers counted it, their mean.
"""

from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.cameras import list_cameras
from labelling.clocks import DAY, SECOND, from_seconds, has_clock, show_duration, to_datetime
from labelling.errors import Refusal
from labelling.names import counted, listed, name_key
from labelling.reviews.counts import load_counts
from labelling.study import Study
from metrics.measures.counts import count_errors
from metrics.measures.counts_section import check_counts, compared_counts
from metrics.measures.section import Given, Grid, Section, amount


def series_section(study: Study, readings: pd.DataFrame, what: str | None, tolerance: float) -> Section:
    """`readings` has the columns row, camera, start, count and type (blank if it counts one thing)."""
    if not 0 <= tolerance <= DAY / SECOND:
        raise Refusal("The tolerance must be from 0 seconds to a day.")
    check_counts(readings, "count")
    cameras = {camera.id: camera.name for camera in list_cameras(study)}
    what, truth = _reviewers_counts(study, what)
    readings, strangers = _on_our_cameras(_readings_of(readings, what), cameras)
    paired = pd.merge_asof(
        truth, readings, left_on="time", right_on="start", by="camera", tolerance=from_seconds(tolerance)
    )
    rows = pd.DataFrame(
        {
            "camera": paired["camera"].map(cameras),
            "time": paired["time"],
            "actual": paired["mean"],
            "predicted": paired["count"],
            "reading_age_seconds": (paired["time"] - paired["start"]) / SECOND,
            "reviewers_differ_by": paired["max"] - paired["min"],
        }
    )
    return paired_section(rows, Given(what=what, tolerance=tolerance, unused=tuple(strangers)), study.zone)


def paired_section(rows: pd.DataFrame, given: Given, zone: ZoneInfo) -> Section:
    """From each reviewer's count beside its reading."""
    what, tolerance, strangers = given.what, given.tolerance, given.unused
    compared = rows.dropna()
    # A clip has no date, and stands for a day of its own.
    days = [
        to_datetime(time, zone).date() if has_clock(time) else camera
        for camera, time in zip(compared["camera"], compared["time"], strict=True)
    ]
    limit = show_duration(from_seconds(tolerance))
    section = compared_counts(
        "Counts against reviewers'",
        f"{len(compared):,} of {counted(len(rows), 'count')}{f' of {what}' if what else ''} by reviewers, "
        f"each beside the system's latest reading at or before that moment, if no older than {limit}.",
        rows,
        pd.factorize(np.array(days, dtype=object))[0],
    )
    cautions = []
    if rows.empty:
        cautions.append("No reviewer has recorded a count yet. In the review window, pause and press C.")
    if len(unread := rows[rows["predicted"].isna()]):
        cautions.append(
            f"The system has no reading in the {limit} up to {counted(len(unread), 'count')}, on "
            f"{listed(unread['camera'].unique())}. Such counts are left out of the figures."
        )
    if strangers:
        cautions.append(f"Readings name cameras that the study lacks, and are not used: {listed(strangers)}.")
    if disputed := int((rows["reviewers_differ_by"] > 0).sum()):
        cautions.append(f"Reviewers disagree on {counted(disputed, 'count')}, where their mean is used.")
    return replace(
        section,
        cautions=[*cautions, *section.cautions],
        grids=[_by_camera(rows)] if len(rows) else [],
        method=[
            *section.method,
            "With counts from seven days or more, it allows for variation between days.",
        ],
        figures={**section.figures, "what": what, "tolerance": tolerance, "without_reading": len(unread)},
        given=given,
    )


def _reviewers_counts(study: Study, what: str | None) -> tuple[str | None, pd.DataFrame]:
    """What was counted, and each counted moment in order: camera, time, mean, min, max."""
    counts = load_counts(study)
    things = {name_key(each.what): each.what for each in reversed(counts)}
    if what is None and len(things) > 1:
        raise Refusal(f"Reviewers counted {listed(things.values())}. Say which the system counts (--what).")
    if what is not None and things and name_key(what) not in things:
        raise Refusal(f"No reviewer counted '{what}'. They counted {listed(things.values())}.")
    what = what or next(iter(things.values()), None)
    chosen = [
        (each.camera, each.time, each.value) for each in counts if name_key(each.what) == name_key(what or "")
    ]
    table = pd.DataFrame(chosen, columns=["camera", "time", "value"], dtype=np.int64)
    return what, table.groupby(["time", "camera"])["value"].agg(["mean", "min", "max"]).reset_index()


def _readings_of(readings: pd.DataFrame, what: str | None) -> pd.DataFrame:
    """A table that names one thing may call it what it likes. Among several, the name must match."""
    things = {name_key(name): name for name in readings["type"].unique()}
    if len(things) == 1:
        return readings
    if what is None or name_key(what) not in things:
        wanted = (
            f"Reviewers counted '{what}', so give that name to one of them" if what else "Say which (--what)"
        )
        raise Refusal(f"The table counts {listed(things.values())}. {wanted}.")
    return readings.loc[readings["type"].eq(things[name_key(what)])]


def _on_our_cameras(readings: pd.DataFrame, cameras: dict[int, str]) -> tuple[pd.DataFrame, list[str]]:
    """The readings in order of time, with the study's id for each camera, and the names that have none."""
    ours = {name_key(name): camera for camera, name in cameras.items()}
    codes, theirs = pd.factorize(readings["camera"])
    if ours.keys().isdisjoint(map(name_key, theirs)):
        raise Refusal(
            f"The table has no camera in common with the study: it has {listed(theirs)}, and the study "
            f"{listed(cameras.values())}. Use the study's names."
        )
    distinct = readings.drop_duplicates(["camera", "start", "count"])
    if len(clash := distinct[distinct.duplicated(["camera", "start"])]):
        raise Refusal(
            f"Row {clash['row'].iloc[0]} gives another count for the same camera and time as an earlier row. "
            "Keep one zone or direction for each camera."
        )
    numbers = np.array([ours.get(name_key(name), -1) for name in theirs], dtype=np.int64)
    return readings[["start", "count"]].assign(camera=numbers[codes]).sort_values("start"), list(
        theirs[numbers < 0]
    )


def _by_camera(rows: pd.DataFrame) -> Grid:
    lines = []
    for camera, own in rows.groupby(rows["camera"].astype(str)):
        compared = own.dropna()
        errors = count_errors(compared["actual"].to_numpy(), compared["predicted"].to_numpy())
        sizes = (f"{len(compared):,}", f"{len(own) - len(compared):,}")
        lines.append((str(camera), *sizes, amount(errors.rmse), amount(errors.bias)))
    return Grid("Camera by camera", ("Camera", "Compared", "No reading", "RMSE", "Bias"), lines)
