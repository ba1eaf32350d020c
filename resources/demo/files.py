"""Writing the demo's footage and tables to a folder."""

import csv
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from random import Random

from resources.demo import sites
from resources.demo.backdrop import Backdrop, backdrops
from resources.demo.episodes import GOP_SECONDS, episodes
from resources.demo.figures import FPS
from resources.demo.film import shoot, write_mp4
from resources.demo.schedule import FILE_SECONDS, POSITION, ZONE, Stretch, stretches
from resources.demo.vendors import VENDORS, Vendor

Row = tuple[str, ...]


@dataclass(frozen=True)
class DemoSystem:
    """A system's alerts and live threshold, with maps from its names to the study's."""

    name: str
    alerts: Path
    threshold: float
    cameras: dict[str, str]
    types: dict[str, str]


@dataclass(frozen=True)
class DemoFiles:
    """The labels cover the reviewed time only. The open tasks are the rest of the footage."""

    zone: str
    position: tuple[float, float]
    footage: Path
    labels: Path
    reviewed: Path
    conditions: Path
    open_tasks: list[tuple[str, datetime, datetime]]
    systems: list[DemoSystem]


def make_demo_files(folder: Path, progress: Callable[[int, int], None]) -> DemoFiles:
    """Write the same files every time. `progress(done, total)` is called on the caller's thread."""
    footage, labels, reviewed = folder / "footage", folder / "labels.csv", folder / "reviewed.csv"
    recorded = _record_all(footage, progress)
    _write_csv(labels, "camera,type,start,end,certain,clothing", _labels(recorded))
    spans = [(each.camera, *_times(each, *span)) for each in recorded for span in each.reviewed]
    _write_csv(reviewed, "camera,start,end", spans)
    tasks = [
        (each.camera, each.time(each.task[0]), each.time(each.task[1])) for each in recorded if each.task
    ]
    systems = [_system(folder, vendor, recorded) for vendor in VENDORS]
    conditions = folder / "conditions.csv"
    _write_csv(conditions, "condition,camera,start,end", _lighting(recorded))
    return DemoFiles(ZONE, POSITION, footage, labels, reviewed, conditions, tasks, systems)


def _sites() -> list[sites.Site]:
    return [sites.gate(), sites.yard(), sites.dock()]


def _record_all(footage: Path, progress: Callable[[int, int], None]) -> list[Stretch]:
    places = _sites()
    progress(0, 2 * len(places))
    pool = ThreadPoolExecutor(2)
    try:
        jobs = [pool.submit(_record, footage, each) for pair in pool.map(backdrops, places) for each in pair]
        for done, _ in enumerate(as_completed(jobs), 1):
            progress(done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)  # `progress` may raise, to cancel.
    return sorted((each for job in jobs for each in job.result()), key=lambda each: each.start)


def _record(footage: Path, backdrop: Backdrop) -> list[Stretch]:
    camera = backdrop.site.camera
    cast = episodes(backdrop.site, backdrop.night)
    quiet, takes = shoot(backdrop, cast)
    (footage / camera).mkdir(parents=True, exist_ok=True)
    recorded = stretches(camera, backdrop.night, cast)
    for stretch in recorded:
        frames = quiet * ((stretch.files[-1] + FILE_SECONDS) // GOP_SECONDS)
        for offset, episode in stretch.showings:
            frames[offset * FPS : (offset + episode.seconds) * FPS] = takes[episode]
        for offset in stretch.files:
            path = footage / camera / f"{camera}_{stretch.time(offset):%Y%m%d_%H%M%S}.mp4"
            write_mp4(path, frames[offset * FPS : (offset + FILE_SECONDS) * FPS])
    return recorded


def _labels(recorded: list[Stretch]) -> Iterator[Row]:
    for stretch in recorded:
        for offset, episode in stretch.showings:
            if any(first <= offset < last for first, last in stretch.reviewed):
                for kind, start, end in episode.events:
                    times = _times(stretch, offset + start, offset + end)
                    yield stretch.camera, kind, *times, str(episode.certain).lower(), episode.clothing


def _lighting(recorded: list[Stretch]) -> Iterator[Row]:
    infra_red = {site.camera for site in _sites() if site.infra_red}
    for each in recorded:
        if each.night:
            lit = "infra-red" if each.camera in infra_red else "lamplight"
            yield lit, each.camera, *_times(each, 0, each.files[-1] + FILE_SECONDS)


def _system(folder: Path, vendor: Vendor, recorded: list[Stretch]) -> DemoSystem:
    random = Random(vendor.name)
    rows = [
        (vendor.cameras[each.camera], vendor.types[kind], *_times(each, at + start, at + end), f"{score:.2f}")
        for each in recorded
        for at, episode in each.showings
        for kind, start, end, score in vendor.react(episode, each.night, random)
    ]
    path = folder / f"{vendor.name.lower().replace(' ', '-')}.csv"
    _write_csv(path, "camera,type,start,end,score", sorted(rows, key=lambda row: row[2]))
    cameras, types = (
        {theirs: ours for ours, theirs in names.items()} for names in (vendor.cameras, vendor.types)
    )
    return DemoSystem(vendor.name, path, vendor.threshold, cameras, types)


def _times(stretch: Stretch, *offsets: float) -> list[str]:
    return [stretch.time(offset).isoformat(timespec="milliseconds") for offset in offsets]


def _write_csv(path: Path, header: str, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
