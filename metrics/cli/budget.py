"""The command that works out a pilot's budget."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from labelling.cli.terminal import json_option, print_json, print_rows
from metrics.cli.options import open_study, optional_study_argument
lazy from metrics.plan.budget import Guesses, known_from, work_out


def _guess(name: str, meaning: str) -> Callable[..., Any]:
    return click.option(f"--{name}", type=float, metavar="N", help=meaning)


@click.command()
@optional_study_argument
@_guess("cameras", "By default the plan's, or 40.")
@_guess("days", "By default the test period's, or 90.")
@_guess("events-per-camera-day", "By default 1.")
@_guess("false-alarms-per-camera-day", "By default 2.")
@_guess("review-hours", "By default 300.")
@_guess("speed", "Hours of footage for each hour of work. By default the study's measured speed, or 4.")
@_guess("hourly-cost", "By default 30.")
@_guess("recall", "What the system is thought to reach. By default 0.95.")
@_guess("claim", "The recall to be shown. By default 0.9.")
@json_option
def budget(path: Path | None, as_json: bool, **typed: float | None) -> None:
    """Work out what some review hours can show, and how many a claim would take."""
    known = {}
    if path:
        with open_study(path) as study:
            known = known_from(study)
    given = {name: value for name, value in typed.items() if value is not None}
    worked = work_out(Guesses.checked(known | given, "The budget"))
    if as_json:
        print_json(worked.to_json())
        return
    click.echo("\n".join([*worked.sentences(), worked.warning()]))
    click.echo()
    rows = [
        {"": need.what, "events": need.events, "hours": f"{need.hours:,.0f}", "cost": f"{need.cost:,.0f}"}
        for need in worked.needs
    ]
    print_rows(rows, False)
