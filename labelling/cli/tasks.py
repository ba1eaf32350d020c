"""Commands for tasks."""

from pathlib import Path

import click

from labelling.cli.terminal import (
    json_option,
    print_rows,
    study_argument,
)
from labelling.errors import Refusal
from labelling.names import counted
lazy from labelling.clocks import json_time
lazy from labelling.reviews.tasks import held_up, list_tasks, queue_free_reviews, task_state, withdraw_task
lazy from labelling.study import Study


@click.group()
def tasks() -> None:
    """Choose the footage to review."""


@tasks.command("queue")
@study_argument
def queue_all(path: Path) -> None:
    """Queue all footage that is in no task yet, for free review."""
    with Study(path) as study:
        click.echo(f"Queued {counted(len(queue_free_reviews(study)), 'task')}.")


@tasks.command("list")
@study_argument
@json_option
def list_all(path: Path, as_json: bool) -> None:
    """List the tasks, and who has signed each off."""
    with Study(path) as study:
        every = list_tasks(study)
        held = held_up(study, every)
        rows = [
            {
                "id": task.id,
                "camera": task.camera.name,
                "start": json_time(task.start, study.zone),
                "end": json_time(task.end, study.zone),
                "kind": task.kind,
                "signed_by": task.signed_by if as_json else ", ".join(task.signed_by),
                "state": task_state(task, held),
            }
            for task in every
        ]
    print_rows(rows, as_json)


@tasks.command("withdraw")
@study_argument
@click.argument("number", metavar="ID", type=int)
def withdraw(path: Path, number: int) -> None:
    """Take a task that is not signed off out of the queue."""
    with Study(path) as study:
        task = next((task for task in list_tasks(study) if task.id == number), None)
        if task is None:
            raise Refusal(f"The study has no task {number}. 'tasks list' gives their ids.")
        withdraw_task(study, task)
