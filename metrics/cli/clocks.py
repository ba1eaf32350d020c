"""Commands for clock checks."""

from pathlib import Path

import click

from labelling.cli.terminal import json_option, print_rows, study_argument, zone_option
from labelling.errors import Refusal
from metrics.cli.options import open_study
lazy from labelling.cameras import find_camera, list_cameras
lazy from labelling.clock_checks import typed_check
lazy from labelling.clocks import SECOND, json_time
lazy from metrics.clocks.checks import add_check, list_checks, withdraw_check
lazy from metrics.systems import find_system


@click.group()
def clocks() -> None:
    """Check cameras' and systems' clocks against true time."""


@clocks.command()
@study_argument
@click.option("--camera", "names", metavar="NAME", multiple=True, help="May be given several times.")
@click.option("--all-cameras", is_flag=True, help="For a recorder whose clock names every camera's files.")
@click.option("--system", "system_name", metavar="NAME", help="Its clock: on the cameras named, or on all.")
@click.option("--at", required=True, metavar="TIME", help="The true time of the check.")
@click.option("--showed", metavar="TIME", help="What the clock showed then.")
@click.option("--ahead", type=float, metavar="SECONDS", help="Or how far ahead it was. Behind is negative.")
@click.option("--reset", is_flag=True, help="The clock was set at that moment.")
@click.option("--note", default="", help="Such as where the true time came from.")
@zone_option
def check(
    path: Path,
    names: list[str],
    all_cameras: bool,
    system_name: str | None,
    at: str,
    showed: str | None,
    ahead: float | None,
    reset: bool,
    note: str,
    zone: str | None,
) -> None:
    """Enter what a clock showed at a known moment. Its times are corrected, and no label leaves its frame."""
    if not (names or all_cameras or system_name):
        raise Refusal("Say whose clock it is: --camera, --all-cameras or --system.")
    with open_study(path) as study:
        system = find_system(study, system_name) if system_name else None
        cameras = list(dict.fromkeys(find_camera(study, name) for name in names))
        if all_cameras:
            cameras = [] if system else [each for each in list_cameras(study) if each.has_clock]
        found = typed_check(at, showed, ahead, zone or study.zone.key, reset, note)
        add_check(study, system, cameras, found)
    click.echo(f"The clock was {found.finding}.")


@clocks.command("list")
@study_argument
@json_option
def list_clocks(path: Path, as_json: bool) -> None:
    """List the checks, with the drift between them."""
    with open_study(path) as study:
        rows = [
            {
                "id": each.name,
                "system": each.system and each.system.name,
                "camera": each.camera and each.camera.name,
                "at": json_time(each.check.at, study.zone),
                "ahead": each.check.ahead / SECOND,
                "reset": each.check.reset,
                "remark": each.remark,
                "note": each.check.note,
            }
            for each in list_checks(study)
        ]
    print_rows(rows, as_json)


@clocks.command()
@study_argument
@click.argument("name", metavar="ID")
def withdraw(path: Path, name: str) -> None:
    """Take back a check, by its id in the list."""
    with open_study(path) as study:
        entry = next((each for each in list_checks(study) if each.name == name.strip().lower()), None)
        if entry is None:
            raise Refusal(f"No clock check has the id '{name}'. See them with: truthreel clocks list")
        withdraw_check(study, entry)
    click.echo("Withdrawn.")
