"""Commands for the full pilot: the plan and its seal, sampling and the verdict."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from labelling.cli.terminal import (
    in_study_zone,
    json_option,
    print_json,
    print_rows,
    study_argument,
    table_options,
    warn,
)
from labelling.errors import Refusal
from labelling.names import counted
from metrics.cli.alerts import system_option
from metrics.cli.budget import budget

if TYPE_CHECKING:
    from labelling.study import Study
    from labelling.tables import ReadOptions

_DAY = click.DateTime(["%Y-%m-%d"])
_out_option = click.option(
    "--out", type=click.File("xb", lazy=True), default="-", metavar="FILE", help="By default it is printed."
)
_reason_option = click.option("--reason", default="", metavar="TEXT", help="Why. The report lists it.")


def _open(path: Path) -> "Study":
    from metrics.schema import open_as_manager

    return open_as_manager(path)


@click.group()
def plan() -> None:
    """Plan a full pilot, sample its footage and get the verdict."""


@plan.command()
@study_argument
@click.option(
    "--test", nargs=2, type=_DAY, required=True, metavar="FIRST LAST", help="Its days, as 2026-06-14."
)
@click.option("--shakedown", nargs=2, type=_DAY, metavar="FIRST LAST", help="Days to tune on.")
@click.option("--cameras", metavar="NAME,...", default="", help="By default, the study's.")
@click.option("--least-recall", type=float, metavar="R", help="The pass mark for every type, such as 0.8.")
@click.option("--most-false-alarms", type=float, metavar="N", help="For each camera and day, for every type.")
@click.option("--least-availability", type=float, metavar="A")
@click.option("--sweep-share", type=float, default=0.01, metavar="P", show_default=True)
@click.option("--alert-clip-share", type=float, default=0.0, metavar="P", show_default=True)
def new(path: Path, cameras: str, least_availability: float | None, **given: Any) -> None:
    """Write a draft. For armed hours and the rest, export it, edit it and import it."""
    from labelling.cameras import list_cameras
    from labelling.standard import current_standard
    from metrics.plan.model import Plan
    from metrics.plan.state import plan_state, save_plan

    with _open(path) as study:
        if plan_state(study):
            raise Refusal("The study has a plan already. To change it, export it, edit it and import it.")
        marks = {name: given[name] for name in ("least_recall", "most_false_alarms")}
        values = {
            "cameras": cameras.split(",")
            if cameras
            else [each.name for each in list_cameras(study) if each.has_clock],
            **{
                name: {"first_day": days[0], "last_day": days[1]}
                for name in ("shakedown", "test")
                if (days := given[name])
            },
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
    from metrics.plan.model import Plan
    from metrics.plan.state import require_plan, save_plan

    with _open(path) as study:
        save_plan(study, Plan.read(file), reason)
        click.echo(require_plan(study).describe())


@plan.command("export")
@study_argument
@_out_option
def export_plan(path: Path, out: BinaryIO) -> None:
    """Write the plan as TOML. Once it is frozen, the file's SHA-256 is the fingerprint."""
    from metrics.plan.state import require_plan

    with _open(path) as study:
        out.write(require_plan(study).text.encode())


@plan.command()
@study_argument
def freeze(path: Path) -> None:
    """Fix the plan, and print the fingerprint to send to the vendors."""
    from metrics.plan.state import freeze_plan

    with _open(path) as study:
        click.echo(freeze_plan(study).fingerprint)


@plan.command("open")
@study_argument
@_reason_option
def open_early(path: Path, reason: str) -> None:
    """Lift the seal before the test has closed. This, and each look, is a deviation."""
    from metrics.plan.state import open_test

    with _open(path) as study:
        open_test(study, reason)


@plan.command()
@study_argument
def seal(path: Path) -> None:
    """Seal the test period again."""
    from metrics.plan.state import seal_test

    with _open(path) as study:
        seal_test(study)


@plan.command()
@study_argument
def close(path: Path) -> None:
    """End the test for good. Its results open, and the sampling key is printed."""
    from metrics.plan.state import close_test, require_plan

    with _open(path) as study:
        close_test(study)
        click.echo(require_plan(study).public_key)


@plan.command()
@study_argument
@json_option
def status(path: Path, as_json: bool) -> None:
    """Show the plan's state, how far the sample has got, and each deviation."""
    from labelling.clocks import HOUR, json_time
    from metrics.plan.deviations import list_deviations
    from metrics.plan.progress import sample_progress
    from metrics.plan.state import require_plan

    with _open(path) as study:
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
        print_json(
            facts
            | {"sealed": state.sealed, "closed": state.closed, "samples": samples, "deviations": deviations}
        )
        return
    click.echo("\n".join([state.describe(), *(f"{name}: {value}" for name, value in facts.items() if value)]))
    print_rows(samples, False)
    print_rows(deviations, False)


@plan.command("draw")
@study_argument
@click.option("--source", type=click.Choice(["sweep", "alert-clips"]), default="sweep", show_default=True)
@click.option(
    "--days", nargs=2, type=_DAY, metavar="FIRST LAST", help="By default, the next week not yet drawn."
)
def draw_days(path: Path, source: str, days: tuple[datetime, datetime] | None) -> None:
    """Choose some days' footage for review."""
    from metrics.plan.draws import draw
    from metrics.plan.progress import next_week
    from metrics.plan.sources import Source
    from metrics.plan.state import require_plan

    with _open(path) as study:
        first, last = (
            (day.date() for day in days) if days else next_week(study, require_plan(study), Source(source))
        )
        click.echo(f"{first} to {last}: {draw(study, Source(source), first, last).summary()}")


@plan.command()
@study_argument
@click.option("--out", type=Path, metavar="FILE.csv", help="By default it is printed.")
@json_option
def wanted(path: Path, out: Path | None, as_json: bool) -> None:
    """List the footage that the recorder's operator must export."""
    from labelling.clocks import json_time
    from labelling.exchange.csv_files import write_csv
    from metrics.plan.draws import export_list

    with _open(path) as study:
        table, zone = export_list(study), study.zone
    if out:
        write_csv(table, out, zone)
    else:
        spans = table.to_numpy().tolist()
        print_rows(
            [{"camera": c, "start": json_time(s, zone), "end": json_time(e, zone)} for c, s, e in spans],
            as_json,
        )


@plan.command()
@study_argument
@click.argument("file", type=Path)
@click.option("--staged", is_flag=True, help="They were acted out, not reported.")
@table_options
def incidents(path: Path, file: Path, staged: bool, reading: "ReadOptions") -> None:
    """Make a task of each row of a log: camera, start[, end][, type][, prompted]."""
    from labelling.tables import read_table
    from metrics.plan.incidents import INCIDENTS, import_incidents
    from metrics.plan.sources import Source

    with _open(path) as study:
        table = read_table(file, INCIDENTS, in_study_zone(reading, study))
        warn(table.notes)
        click.echo(import_incidents(study, table, Source.STAGED if staged else Source.REPORTED).summary())


@plan.command()
@study_argument
@click.argument("version")
@system_option
@click.option(
    "--since", metavar="TIME", help="When it went live. Leave it out for the one that the pilot began with."
)
def version(path: Path, version: str, name: str | None, since: str | None) -> None:
    """Record a system's version. Results are split where it changes."""
    from labelling.tables import parse_time
    from metrics.plan.vendors import declare_version
    from metrics.systems import find_system

    with _open(path) as study:
        declare_version(
            study, find_system(study, name), version, parse_time(since, study.zone.key) if since else None
        )


@plan.command()
@study_argument
@click.argument("files", metavar="[FOOTAGE]...", nargs=-1, type=Path)
@system_option
@click.option("--dates", type=Path, metavar="FILE", help="A table of [camera, ]start, end.")
@table_options
def training(
    path: Path, files: list[Path], name: str | None, dates: Path | None, reading: "ReadOptions"
) -> None:
    """Record the footage or the dates that a vendor trained on."""
    from labelling.tables import read_table
    from metrics.plan.vendors import TRAINING_DATES, declare_training_dates, declare_training_files
    from metrics.systems import find_system

    if not files and not dates:
        raise click.UsageError("Give video files, or a table of dates (--dates).")
    with _open(path) as study, study.transaction():
        system = find_system(study, name)
        count = declare_training_files(study, system, files) if files else 0
        if dates:
            count += declare_training_dates(
                study, system, read_table(dates, TRAINING_DATES, in_study_zone(reading, study))
            )
    click.echo(f"Recorded {counted(count, 'item')} of training data.")


@plan.command()
@study_argument
@click.option("--system", "name", metavar="NAME", help="By default, every system.")
@json_option
def verdict(path: Path, name: str | None, as_json: bool) -> None:
    """Hold each system against the pass marks."""
    from metrics.ground import Ground
    from metrics.plan.verdict import judge

    with _open(path) as study:
        ground = Ground(study)
        verdicts = [judge(ground, system) for system in ground.systems(name, "test")]
        for each in verdicts:
            ground.record_look("verdict", list(each.evaluations.values()))
    if as_json:
        print_json([each.to_json() for each in verdicts])
        return
    for each in verdicts:
        click.secho(f"\n{each.system.title}: {each.finding}", bold=True)
        print_rows(
            [
                {"": c.title, "mark": c.wanted, "measured": c.measured, "finding": c.finding}
                for c in each.checks
            ],
            False,
        )
        click.echo("\n".join(each.reservations))


COMMANDS = [budget, plan]
