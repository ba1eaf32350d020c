"""Commands for making a study and for its footage."""

import os
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from labelling.cli.terminal import json_option, print_rows, progress_bar, study_argument, warn, zone_option
from labelling.errors import Refusal
from labelling.names import counted, listed
lazy from labelling.cameras import Camera, declare_triggered, find_camera, list_cameras
lazy from labelling.clocks import SECOND, json_time
lazy from labelling.footage import corrections, relinking
lazy from labelling.footage.catalogue import camera_recordings, load_reel, remove_recordings, stated_starts
lazy from labelling.footage.corrections import declare_overlay
lazy from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
lazy from labelling.footage.lengths import study_misfits
lazy from labelling.footage.reel import Recording
lazy from labelling.footage.relinking import offline_in
lazy from labelling.footage.triggered import cameras_to_ask_about, question_about
lazy from labelling.study import Study

_BURNED_IN = (
    "Are the detector's boxes burned into the picture? If so, say it with: footage describe --overlay"
)


@click.command()
@study_argument
@click.option(
    "--tz", "zone", required=True, metavar="ZONE", help="The site's time zone, such as Europe/Berlin."
)
def new(path: Path, zone: str) -> None:
    """Make an empty study, such as depot.truthreel."""
    Study.create(path, zone).close()
    click.echo(f"Made {path}.")


@click.group()
def footage() -> None:
    """Add, list and correct video files."""


_some_paths = click.argument("paths", metavar="[PATH]...", nargs=-1, type=Path)
_camera = click.option("--camera", "name", required=True, metavar="NAME")
_overlay = click.option(
    "--overlay/--no-overlay", default=None, help="Whether the detector's boxes are burned into the picture."
)
_triggered = click.option(
    "--triggered/--continuous", default=None, help="Whether it records only when something sets it off."
)


@footage.command()
@study_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--camera", metavar="NAME", help="By default it is read from each path.")
@click.option("--start", metavar="TIME", help="When the first file starts. Any others follow it with no gap.")
@zone_option
@click.option("--fps", type=float, help="The frame rate of raw streams, which do not state one.")
@click.option("--pattern", metavar="PATTERN", help="How to read paths, such as {camera}/%Y%m%d_%H%M%S.")
@click.option("--day-first/--month-first", default=None, help="How to read a date such as 01-02-2026.")
@click.option(
    "--repeated",
    type=click.Choice(["first", "second", "in-order"]),
    help="Which pass through the hour that a clock change repeats.",
)
@click.option("--use-tags", is_flag=True, help="Where a path gives no time, start at the file's date tag.")
@click.option("--as-clips", is_flag=True, help="Add files with a date but no time as plain clips.")
@click.option("--stretch", is_flag=True, help="Fit each file to its name, or to the next file's start.")
@_overlay
@_triggered
@click.option("--dry-run", is_flag=True, help="Only show what would be added, and how each start was found.")
def add(
    path: Path, paths: list[Path], overlay: bool | None, triggered: bool | None, dry_run: bool, **given: Any
) -> None:
    """Add files or folders. A file with no date in its path is a plain clip."""
    options = IntakeOptions(overlay=bool(overlay), **given)
    with Study(path) as study:
        with progress_bar("Reading footage") as progress:
            probed = probe_files(paths, options.fps, progress)
        proposal = propose(study, probed, options)
        asked = [query.about(files) + query.flags for query, files in proposal.questions.items()]
        if not (proposal.new or proposal.moved or proposal.known):
            raise Refusal("\n".join([*proposal.rejects.values(), *asked]))
        warn(f"Left out: {cause}" for cause in proposal.rejects.values())
        warn(f"Not added yet: {question}" for question in asked)
        if dry_run:
            warn(query.about(files) + query.flags for query, files in proposal.notes.items())
            rows = [
                {"camera": a.camera, "start": json_time(a.start, study.zone), "seconds": a.length / SECOND}
                | {"found by": a.how, "path": a.path}
                for a in proposal.new
            ]
            print_rows(rows, False)
        else:
            accept(study, proposal)
            warn(f"{query.about(files)} {query.later}".strip() for query, files in proposal.notes.items())
            _ask_how_recorded(study, {each.camera for each in proposal.new}, triggered)
            if overlay is None and proposal.new:
                warn([_BURNED_IN])
        click.echo(f"{proposal.summary()}.")


def _ask_how_recorded(study: Study, names: set[str], triggered: bool | None) -> None:
    cameras = [camera for camera in list_cameras(study) if camera.name in names]
    if triggered is not None and cameras:
        declare_triggered(study, cameras, triggered)
    elif doubtful := cameras_to_ask_about(
        study, ((c, load_reel(study, c).recorded) for c in cameras if c.has_clock)
    ):
        warn([f"{question_about(doubtful)} Answer with: footage describe --continuous or --triggered"])


@footage.command("list")
@study_argument
@click.option("--details", is_flag=True, help="Also the stated start, stretch, overlay and whether offline.")
@json_option
def list_footage(path: Path, details: bool, as_json: bool) -> None:
    """List each recording's camera, start, end and path."""
    rows: list[dict[str, object]] = []
    with Study(path) as study:
        lost = offline_in(study)
        # One file ends where the next starts, and a recorder cuts all its cameras' files together.
        shown = cache(partial(json_time, zone=study.zone))
        for camera in list_cameras(study):
            stated = stated_starts(study, camera) if details else {}
            for each in camera_recordings(study, camera):
                times = {"start": shown(each.start), "end": shown(each.end)}
                rows.append({"camera": camera.name, **times, "path": str(each.file).replace("/", os.sep)})
                if details:
                    rows[-1] |= {
                        "stated_start": shown(stated.get(each.id, each.start)),
                        "stretch": each.stretch,
                        "overlay": each.overlay,
                        "triggered": camera.triggered,
                        "offline": each.id in lost,
                    }
    print_rows(rows, as_json)
    if lost:
        warn([f"Offline: {counted(len(lost), 'file')}. If they have moved, use: footage relink"])


def _chosen(study: Study, name: str, paths: list[Path]) -> tuple[Camera, list[Recording]]:
    """A camera's files, or those of them that are under these paths."""
    camera, places = find_camera(study, name), [each.resolve() for each in paths]
    files = camera_recordings(study, camera)
    chosen = [each for each in files if not places or any(map(each.path.is_relative_to, places))]
    if places and not chosen:
        raise Refusal(f"Camera '{camera.name}' has no file at {listed(map(str, paths))}.")
    return camera, chosen


@footage.command()
@study_argument
@_some_paths
@_camera
def remove(path: Path, paths: list[Path], name: str) -> None:
    """Forget a camera's files, or those under these paths. The files themselves are not touched."""
    with Study(path) as study:
        camera, chosen = _chosen(study, name, paths)
        remove_recordings(study, camera, chosen)
    click.echo(f"Removed {counted(len(chosen), 'recording')}.")


@footage.command()
@study_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
def relink(path: Path, paths: list[Path]) -> None:
    """Look in these folders for footage that has moved. Files are known by their content."""
    with Study(path) as study, progress_bar("Looking for footage") as progress:
        outcome = relinking.relink(study, paths, progress)
    click.echo(outcome)


@footage.command()
@study_argument
@_some_paths
@_camera
@click.option("--start", metavar="TIME", help="Of the earliest file. The others keep their distance from it.")
@click.option("--tz", "zone", metavar="ZONE", help="Of --start; or alone, the zone that the names are in.")
@click.option("--to-camera", metavar="NAME", help="The camera that they belong to.")
def correct(
    path: Path, paths: list[Path], name: str, start: str | None, zone: str | None, to_camera: str | None
) -> None:
    """Correct the start, zone or camera of a camera's files, or those under these paths. Labels follow."""
    with Study(path) as study:
        camera, chosen = _chosen(study, name, paths)
        correction = corrections.Correction(start, zone, to_camera)
        corrections.correct(study, camera, [each.id for each in chosen], correction)
    click.echo(f"Corrected {counted(len(chosen), 'recording')}.")


@footage.command()
@study_argument
@_some_paths
@_camera
@click.option("--by", "factor", type=float, help="How many times its own length each truly lasts. 1 undoes.")
def stretch(path: Path, paths: list[Path], name: str, factor: float | None) -> None:
    """Fit files that play too fast or slowly to their names, or to the next file's start. Labels follow."""
    with Study(path) as study:
        chosen = {each.id for each in _chosen(study, name, paths)[1]}
        if factor is None:
            factors = {e.row["id"]: e.factor for e in study_misfits(study) if e.row["id"] in chosen}
        else:
            factors = dict.fromkeys(chosen, factor)
        if not factors:
            raise Refusal("None of these files' lengths is in doubt. To stretch them anyway, give --by.")
        corrections.stretch(study, factors)
    click.echo(f"Set the length of {counted(len(factors), 'recording')}.")


@footage.command()
@study_argument
@_some_paths
@_camera
@_triggered
@_overlay
def describe(path: Path, paths: list[Path], name: str, triggered: bool | None, overlay: bool | None) -> None:
    """Say how a camera is recorded, and whether its files (or those under these paths) show boxes."""
    if triggered is None and overlay is None:
        raise Refusal("Give --continuous or --triggered, or --overlay or --no-overlay.")
    with Study(path) as study, study.transaction():
        camera, chosen = _chosen(study, name, paths)
        if triggered is not None:
            declare_triggered(study, [camera], triggered)
        if overlay is not None:
            declare_overlay(study, [each.id for each in chosen], overlay)
    click.echo("Noted.")
