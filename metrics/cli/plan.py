"""Commands for the full pilot: the plan, its seal and the verdict."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from labelling.cli.terminal import json_option, print_json, print_rows, study_argument
from labelling.errors import Refusal
from metrics.cli import sampling, vendors
from metrics.cli.budget import budget
from metrics.cli.options import days_option, open_study
lazy from labelling.cameras import list_cameras
lazy from labelling.clocks import HOUR, json_time
lazy from labelling.standard import current_standard
lazy from metrics.ground import Ground
lazy from metrics.plan.deviations import list_deviations
lazy from metrics.plan.model import Plan
lazy from metrics.plan.progress import sample_progress
lazy from metrics.plan.state import (
    close_test,
    freeze_plan,
    open_test,
    plan_state,
    require_plan,
    save_plan,
    seal_test,
)
lazy from metrics.plan.verdict import judge

_out_option = click.option(
    "--out", type=click.File("xb", lazy=True), default="-", metavar="FILE", help="By default it is printed."
)
_reason_option = click.option("--reason", default="", metavar="TEXT", help="Why. The report lists it.")


@click.group(commands=[*sampling.COMMANDS, *vendors.COMMANDS])
def plan() -> None:
    """Plan a full pilot, sample its footage and get the verdict."""


@plan.command()
@study_argument
@days_option("--test", "Its days, as 2026-06-14.", required=True)
@days_option("--shakedown", "Days to tune on.")
@click.option("--cameras", metavar="NAME,...", default="", help="By default, the study's.")
@click.option("--least-recall", type=float, metavar="R", help="The pass mark for every type, such as 0.8.")
@click.option("--most-false-alarms", type=float, metavar="N", help="For each camera and day, for every type.")
@click.option("--least-availability", type=float, metavar="A")
@click.option("--sweep-share", type=float, default=0.01, metavar="P", show_default=True)
@click.option("--alert-clip-share", type=float, default=0.0, metavar="P", show_default=True)
def new(path: Path, cameras: str, least_availability: float | None, **given: Any) -> None:
    """Write a draft. For armed hours and the rest, export it, edit it and import it."""
    with open_study(path) as study:
        if plan_state(study):
            raise Refusal("The study has a plan already. To change it, export it, edit it and import it.")
        marks = {name: given[name] for name in ("least_recall", "most_false_alarms")}
        periods = {name: given[name] for name in ("shakedown", "test") if given[name]}
        with_clocks = [each.name for each in list_cameras(study) if each.has_clock]
        values = {
            "cameras": cameras.split(",") if cameras else with_clocks,
            **{name: {"first_day": first, "last_day": last} for name, (first, last) in periods.items()},
            "marks": [{"type": each.name, **marks} for each in current_standard(study).types],
            "least_availability": least_availability,
            "sampling": {name: given[name] for name in ("sweep_share", "alert_clip_share")},
        }
        save_plan(study, Plan.checked(values, "The plan"))
    click.echo("The plan is a draft, and its test period is sealed.")


@plan.command("import")
@study_argument
@click.argument("file", type=Path)
@_reason_option
def import_plan(path: Path, file: Path, reason: str) -> None:
    """Make a TOML file the plan's next version."""
    with open_study(path) as study:
        save_plan(study, Plan.read(file), reason)
        click.echo(require_plan(study).describe())


@plan.command("export")
@study_argument
@_out_option
def export_plan(path: Path, out: BinaryIO) -> None:
    """Write the plan as TOML. Once it is frozen, the file's SHA-256 is the fingerprint."""
    with open_study(path) as study:
        out.write(require_plan(study).text.encode())


@plan.command()
@study_argument
def freeze(path: Path) -> None:
    """Fix the plan, and print the fingerprint to send to the vendors."""
    with open_study(path) as study:
        click.echo(freeze_plan(study).fingerprint)


@plan.command("open")
@study_argument
@_reason_option
def open_early(path: Path, reason: str) -> None:
    """Lift the seal before the test has closed. This, and each look, is a deviation."""
    with open_study(path) as study:
        open_test(study, reason)


@plan.command()
@study_argument
def seal(path: Path) -> None:
    """Seal the test period again."""
    with open_study(path) as study:
        seal_test(study)


@plan.command()
@study_argument
def close(path: Path) -> None:
    """End the test for good. Its results open, and the sampling key is printed."""
    with open_study(path) as study:
        close_test(study)
        click.echo(require_plan(study).public_key)


@plan.command()
@study_argument
@json_option
def status(path: Path, as_json: bool) -> None:
    """Show the plan's state, how far the sample has got, and each deviation."""
    with open_study(path) as study:
        state = require_plan(study)
        samples = [
            {"period": p.period, "source": p.source, "tasks": p.tasks, "hours": round(p.length / HOUR, 2)}
            | {"awaiting_footage": p.awaiting_footage, "signed_off": p.signed}
            for p in sample_progress(study, state)
        ]
        deviations = [
            {"at": json_time(d.at, study.zone), "person": d.person, "what": d.what}
            for d in list_deviations(study, state)
        ]
    facts = {"version": state.version, "fingerprint": state.fingerprint, "key": state.public_key}
    if as_json:
        seal = {"sealed": state.sealed, "closed": state.closed}
        print_json({**facts, **seal, "samples": samples, "deviations": deviations})
        return
    click.echo("\n".join([state.describe(), *(f"{name}: {value}" for name, value in facts.items() if value)]))
    print_rows(samples, False)
    print_rows(deviations, False)


@plan.command()
@study_argument
@click.option("--system", "name", metavar="NAME", help="By default, every system.")
@json_option
def verdict(path: Path, name: str | None, as_json: bool) -> None:
    """Hold each system against the pass marks."""
    with open_study(path) as study:
        ground = Ground(study)
        verdicts = [judge(ground, system) for system in ground.systems(name, "test")]
        for each in verdicts:
            ground.record_look("verdict", list(each.evaluations.values()))
    if as_json:
        print_json([each.to_json() for each in verdicts])
        return
    for each in verdicts:
        click.secho(f"\n{each.system.title}: {each.finding}", bold=True)
        rows = [
            {"": check.title, "mark": check.wanted, "measured": check.measured, "finding": check.finding}
            for check in each.checks
        ]
        print_rows(rows, False)
        click.echo("\n".join(each.reservations))


COMMANDS = [budget, plan]
