"""Commands for second reviews, and the one for tasks that needs the matching rules."""

from dataclasses import asdict
from pathlib import Path

import click

from labelling.cli.tasks import tasks
from labelling.cli.terminal import json_option, print_json, print_rows, study_argument
from labelling.errors import Refusal
from labelling.names import counted
from metrics.cli.options import open_study
lazy from labelling.cameras import find_camera, list_cameras
lazy from labelling.clocks import json_time
lazy from labelling.reviews.adjudications import Choice, adjudicate
lazy from labelling.reviews.reference import compare_reviews
lazy from labelling.reviews.tasks import assign_task
lazy from labelling.study import Study
lazy from labelling.tables import parse_time
lazy from metrics.agreement.figures import measure_agreement
lazy from metrics.agreement.seconds import send_for_second_review
lazy from metrics.study_rules import leads, study_rules


@tasks.command("add")
@study_argument
@click.option("--camera", required=True, metavar="NAME")
@click.option("--from", "start", required=True, metavar="TIME")
@click.option("--to", "end", required=True, metavar="TIME")
def add_task(path: Path, camera: str, start: str, end: str) -> None:
    """Ask for one stretch to be watched in full."""
    with open_study(path) as study:
        span = parse_time(start, study.zone.key), parse_time(end, study.zone.key)
        task = assign_task(study, find_camera(study, camera), *span, leads(study_rules(study).values()))
    click.echo(f"Added task {task.id}.")


@click.group()
def agreement() -> None:
    """Have tasks reviewed twice, and settle the differences."""


@agreement.command("draw")
@study_argument
@click.option("--share", type=float, help="From 0 to 1. By default the plan's, or else 0.1.")
def draw(path: Path, share: float | None) -> None:
    """Send a random share of the tasks to a second reviewer."""
    with open_study(path) as study:
        click.echo(f"Sent {counted(send_for_second_review(study, share), 'more task')} for a second review.")


@agreement.command("show")
@study_argument
@json_option
def show(path: Path, as_json: bool) -> None:
    """Say how well the two reviews agree."""
    with open_study(path) as study:
        measured = measure_agreement(study)
    if as_json:
        print_json(asdict(measured) | {"sentences": measured.sentences()})
        return
    click.echo("\n".join(measured.sentences()) + "\n")
    rows = [
        {"Type": each.type or "All types", "First": each.first, "Second": each.second}
        | {level.title: level.cell for level in each.by_tolerance}
        for each in measured.figures
        if each.first + each.second
    ]
    print_rows(rows, as_json=False)


@agreement.command("list")
@study_argument
@json_option
def list_disagreements(path: Path, as_json: bool) -> None:
    """List the disagreements, without saying who marked what."""
    with Study(path) as study:
        cameras, comparison = {each.id: each.name for each in list_cameras(study)}, compare_reviews(study)
    rows = []
    for pair in comparison.disagreements:
        labels = [
            f"{e.type}{'' if e.certain else ' (uncertain)'} at {json_time(e.start, study.zone)}"
            for e in pair.labels
        ]
        settled = comparison.adjudications.get(pair.id)
        rows.append(
            {
                "id": pair.id if as_json else pair.id[:8],
                "camera": cameras[pair.labels[0].camera],
                "cause": pair.cause,
                "first": labels[0],
                "second": labels[1] if labels[1:] else None,
                "choice": settled and settled.choice,
                "settled_by": settled and settled.person,
            }
        )
    print_rows(rows, as_json)


@agreement.command("settle")
@study_argument
@click.argument("typed", metavar="ID")
@click.argument("choice", type=click.Choice(["first", "second", "both", "neither", "uncertain", "open"]))
@click.option("--by", "person", metavar="NAME", help="Who decided. By default, this computer's user.")
def settle(path: Path, typed: str, choice: str, person: str | None) -> None:
    """Say which of a disagreement's labels stand, or leave it open again."""
    with Study(path, person) as study:
        found = [
            pair for pair in compare_reviews(study).disagreements if pair.id.startswith(typed.strip().lower())
        ]
        if len(found) != 1:
            raise Refusal(
                f"{'More than one' if found else 'No'} disagreement has an id that starts with '{typed}'."
            )
        adjudicate(study, found[0], None if choice == "open" else Choice(choice))
