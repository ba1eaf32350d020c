"""Commands that decode footage."""

from pathlib import Path

import click

from labelling.cli.terminal import progress_bar, study_argument, warn
from labelling.errors import Refusal
lazy from labelling.cameras import Camera, check_clock, find_camera, list_cameras
lazy from labelling.clocks import has_clock
lazy from labelling.footage.catalogue import all_recordings, load_reel
lazy from labelling.reviews.labels import find_label
lazy from labelling.scan.runner import scan_study
lazy from labelling.study import Study
lazy from labelling.tables import parse_time
lazy from labelling.video.excerpts import around, save_captioned_still, save_clip
lazy from labelling.video.stills import save_still

label_option = click.option("--label", metavar="ID", help="From 'labels list'. Its first characters will do.")
camera_option = click.option("--camera", metavar="NAME")


@click.command()
@study_argument
@click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask cluster that sees the footage at the same paths."
)
def scan(path: Path, scheduler: str | None) -> None:
    """Make previews and find activity, for fast review. It carries on from where it last stopped."""
    with Study(path) as study, progress_bar("Scanning footage") as progress:
        outcome = scan_study(study, progress, scheduler)
    if outcome.problems and not outcome.size:
        raise Refusal("\n".join(outcome.problems.values()))
    warn(f"Left out: {cause}" for cause in outcome.problems.values())
    click.echo(outcome.summary())


@click.command()
@study_argument
@label_option
@camera_option
@click.option("--from", "start", metavar="TIME")
@click.option("--to", "end", metavar="TIME")
@click.option("--out", required=True, type=Path, metavar="FILE.mp4")
def clip(
    path: Path, label: str | None, camera: str | None, start: str | None, end: str | None, out: Path
) -> None:
    """Save a label or a stretch of time as a video, with the camera and the time beneath the picture."""
    with Study(path) as study, progress_bar("Saving the clip") as progress:
        found, since, until = _place(study, label, camera, {"--from": start, "--to": end})
        span = around(since, until) if label else (since, until)
        save_clip(load_reel(study, found), found.name, study.zone, span, out, progress)
    click.echo(f"Saved {out}.")


@click.command()
@study_argument
@label_option
@camera_option
@click.option("--at", metavar="TIME")
@click.option("--caption", is_flag=True, help="Put the camera and the time beneath the picture.")
@click.option("--out", required=True, type=Path, metavar="FILE.png")
def still(
    path: Path, label: str | None, camera: str | None, at: str | None, caption: bool, out: Path
) -> None:
    """Save the frame that is on screen at a time, or in the middle of a label, at full size."""
    with Study(path) as study:
        found, since, until = _place(study, label, camera, {"--at": at})
        reel, time = load_reel(study, found), (since + until) // 2
        if out.exists():
            footage = (each.path for files in all_recordings(study).values() for each in files)
            if any(each.exists() and each.samefile(out) for each in footage):
                raise Refusal(f"{out} is footage, which is never overwritten. Choose another name.")
        if caption:
            save_captioned_still(reel, found.name, study.zone, time, out)
        else:
            save_still(reel, time, out)


def _place(
    study: Study, label: str | None, camera: str | None, typed: dict[str, str | None]
) -> tuple[Camera, int, int]:
    """The camera, start and end that a label or else the other options name."""
    if label and not camera and not any(typed.values()):
        found = find_label(study, label)
        (its_camera,) = (each for each in list_cameras(study) if each.id == found.camera)
        return its_camera, found.start, found.end or found.start
    if label or not camera or not all(typed.values()):
        raise click.UsageError(f"Give either --label, or --camera with {' and '.join(typed)}.")
    named, times = (
        find_camera(study, camera),
        [parse_time(each or "", study.zone.key) for each in typed.values()],
    )
    for time in times:
        check_clock(named, has_clock(time))
    return named, times[0], times[-1]
