"""Commands for making a study and for its footage."""

from pathlib import Path

import click

from labelling.cli.terminal import json_option, print_rows, progress_bar, study_argument, warn, zone_option
from labelling.errors import Refusal
from labelling.names import counted


@click.command()
@study_argument
@click.option(
    "--tz", "zone", required=True, metavar="ZONE", help="The site's time zone, such as Europe/Berlin."
)
def new(path: Path, zone: str) -> None:
    """Make an empty study, such as depot.truthreel."""
    from labelling.study import Study

    Study.create(path, zone).close()
    click.echo(f"Made {path}.")


@click.group()
def footage() -> None:
    """Add, list and remove video files."""


@footage.command()
@study_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--camera", metavar="NAME", help="By default it is read from each path.")
@click.option("--start", metavar="TIME", help="When the first file starts. Any others follow it with no gap.")
@zone_option
@click.option("--fps", type=float, help="The frame rate of raw streams, which do not state one.")
@click.option("--dry-run", is_flag=True, help="Only show what would be added.")
def add(
    path: Path,
    paths: list[Path],
    camera: str | None,
    start: str | None,
    zone: str | None,
    fps: float | None,
    dry_run: bool,
) -> None:
    """Add files or folders. A file with no date and time in its path is a plain clip."""
    from labelling.clocks import json_time
    from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
    from labelling.study import Study

    with Study(path) as study:
        with progress_bar("Reading footage") as progress:
            probed = probe_files(paths, fps, progress)
        proposal = propose(study, probed, IntakeOptions(camera, start, zone, fps))
        if len(proposal.rejects) == len(probed):
            raise Refusal("\n".join(proposal.rejects.values()))
        warn(f"Left out: {cause}" for cause in proposal.rejects.values())
        if dry_run:
            new = proposal.new
            print_rows(
                [{"camera": a.camera, "start": json_time(a.start, study.zone), "path": a.path} for a in new],
                False,
            )
        else:
            accept(study, proposal)
        click.echo(f"{proposal.summary()}.")


@footage.command("list")
@study_argument
@json_option
def list_footage(path: Path, as_json: bool) -> None:
    """List each recording's camera, start, end and path."""
    from labelling.cameras import list_cameras
    from labelling.clocks import json_time
    from labelling.footage.catalogue import all_recordings
    from labelling.study import Study

    with Study(path) as study:
        recordings = all_recordings(study)
        rows = [
            {
                "camera": camera.name,
                "start": json_time(recording.start, study.zone),
                "end": json_time(recording.end, study.zone),
                "path": str(recording.path),
            }
            for camera in list_cameras(study)
            for recording in recordings[camera.id]
        ]
    print_rows(rows, as_json)


@footage.command()
@study_argument
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=Path)
@click.option("--camera", "name", required=True, metavar="NAME")
def remove(path: Path, paths: list[Path], name: str) -> None:
    """Forget a camera's files, or those under these paths. The files themselves are not touched."""
    from labelling.cameras import find_camera
    from labelling.footage.catalogue import camera_recordings, remove_recordings
    from labelling.study import Study

    with Study(path) as study:
        camera = find_camera(study, name)
        chosen = [
            recording
            for recording in camera_recordings(study, camera)
            if not paths or any(recording.path.is_relative_to(each.resolve()) for each in paths)
        ]
        remove_recordings(study, camera, chosen)
    click.echo(f"Removed {counted(len(chosen), 'recording')}.")
