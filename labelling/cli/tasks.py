"""Commands for the standard, tasks and labels."""

from pathlib import Path
from typing import BinaryIO

import click

from labelling.cli.terminal import (
    json_option,
    print_rows,
    study_argument,
)
from labelling.errors import Refusal
from labelling.names import counted, listed


@click.group()
def standard() -> None:
    """Set or export the labelling standard."""


@standard.command("add")
@study_argument
@click.argument("starters", metavar="STARTER...", nargs=-1, required=True)
def add_starters(path: Path, starters: list[str]) -> None:
    """Add bundled types: intrusion, violence, fall, fire-and-smoke or loitering."""
    from labelling.standard import current_standard, save_standard, starter_standard
    from labelling.study import Study

    with Study(path) as study:
        extended = current_standard(study)
        for name in starters:
            extended = extended.with_types(starter_standard(name).types)
        save_standard(study, extended)
    click.echo(f"The standard has {listed(each.name for each in extended.types)}.")


@standard.command("import")
@study_argument
@click.argument("file", type=Path)
def import_standard(path: Path, file: Path) -> None:
    """Make a TOML file the standard's next version."""
    from labelling.standard import read_standard, save_standard
    from labelling.study import Study

    with Study(path) as study:
        imported = read_standard(file)
        save_standard(study, imported)
    click.echo(f"The standard has {listed(each.name for each in imported.types)}.")


@standard.command("export")
@study_argument
@click.option(
    "--out", type=click.File("xb", lazy=True), default="-", metavar="FILE", help="By default it is printed."
)
def export_standard(path: Path, out: BinaryIO) -> None:
    """Write the standard as TOML."""
    from labelling.standard import current_standard
    from labelling.study import Study

    with Study(path) as study:
        out.write(current_standard(study).to_toml().encode())


@click.group()
def tasks() -> None:
    """Choose the footage to review."""


@tasks.command("queue")
@study_argument
def queue_all(path: Path) -> None:
    """Queue all footage that is in no task yet, for free review."""
    from labelling.reviews.tasks import queue_free_reviews
    from labelling.study import Study

    with Study(path) as study:
        click.echo(f"Queued {counted(len(queue_free_reviews(study)), 'task')}.")


@tasks.command("add")
@study_argument
@click.option("--camera", required=True, metavar="NAME")
@click.option("--from", "start", required=True, metavar="TIME")
@click.option("--to", "end", required=True, metavar="TIME")
def add_task(path: Path, camera: str, start: str, end: str) -> None:
    """Ask for one stretch to be watched in full."""
    from labelling.cameras import find_camera
    from labelling.reviews.tasks import assign_task
    from labelling.study import Study
    from labelling.tables import parse_time

    with Study(path) as study:
        span = parse_time(start, study.zone.key), parse_time(end, study.zone.key)
        click.echo(f"Added task {assign_task(study, find_camera(study, camera), *span).id}.")


@tasks.command("list")
@study_argument
@json_option
def list_all(path: Path, as_json: bool) -> None:
    """List the tasks, and who has signed each off."""
    from labelling.clocks import json_time
    from labelling.reviews.tasks import list_tasks
    from labelling.study import Study

    with Study(path) as study:
        rows = [
            {
                "id": task.id,
                "camera": task.camera.name,
                "start": json_time(task.start, study.zone),
                "end": json_time(task.end, study.zone),
                "kind": task.kind,
                "signed_by": task.signed_by if as_json else ", ".join(task.signed_by),
            }
            for task in list_tasks(study)
        ]
    print_rows(rows, as_json)


@tasks.command("withdraw")
@study_argument
@click.argument("number", metavar="ID", type=int)
def withdraw(path: Path, number: int) -> None:
    """Take a task that is not signed off out of the queue."""
    from labelling.reviews.tasks import list_tasks, withdraw_task
    from labelling.study import Study

    with Study(path) as study:
        task = next((task for task in list_tasks(study) if task.id == number), None)
        if task is None:
            raise Refusal(f"The study has no task {number}. 'tasks list' gives their ids.")
        withdraw_task(study, task)
