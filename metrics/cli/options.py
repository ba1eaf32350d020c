"""What the manager's commands share: opening the study, and the options for systems, rules and settings."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from labelling.cli.terminal import Command
from metrics.analysis.settings import NUMBERS, Settings, parse_names, parse_position
from metrics.scoring.rules import Rules
lazy from labelling.study import Study
lazy from metrics.schema import open_as_manager

system_option = click.option("--system", "name", metavar="NAME", help="Needed when the study has several.")
type_option = click.option("--type", "type_name", metavar="NAME", help="By default, every type.")
confirm_option = click.option(
    "--confirm-names", is_flag=True, help="Score tables that share no camera or no type."
)
optional_study_argument = click.argument("path", metavar="[STUDY]", type=Path, required=False)

_RULES = {
    "before": ("S", "How long before an event starts an alert may come."),
    "after": ("S", "How long after it ends."),
    "deadline": ("S", "How long after it starts an alert is late."),
    "iou": ("X", "Match by overlap instead: the share of their union to exceed."),
    "holdoff": ("S", "Ignore an alert this soon after the last."),
    "threshold": ("T", "Drop alerts scored below this."),
}
_SETTINGS: dict[str, dict[str, Any]] = {
    **{name: {"type": float, "metavar": "N", "help": f"{about[0]}."} for name, about in NUMBERS.items()},
    "position": {"metavar": "LAT,LON", "help": "The site's position, for daylight."},
    "expected_conditions": {"metavar": "A,B", "help": "Conditions to list if no footage covers them."},
}


def open_study(path: Path) -> Study:
    return open_as_manager(path)


def days_option(name: str, meaning: str, *, required: bool = False) -> Command:
    day = click.DateTime(["%Y-%m-%d"])
    return click.option(name, nargs=2, type=day, required=required, metavar="FIRST LAST", help=meaning)


def table_option(name: str, meaning: str, *, multiple: bool = False) -> Command:
    return click.option(name, type=Path, metavar="FILE", multiple=multiple, help=f"With no study: {meaning}.")


def with_options(command: Command, options: Sequence[Command]) -> Command:
    """`--help` lists them in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def _take_given(arguments: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := arguments.pop(name)) is not None}


def rule_options(command: Command, names: Sequence[str] = tuple(_RULES)) -> Command:
    """The command gets those that the user gave as `changes`."""

    @functools.wraps(command)
    def with_changes(**arguments: Any) -> Any:
        changes = _take_given(arguments, names)
        Rules(**changes)  # Refuses a bad value before any file is read.
        return command(changes=changes, **arguments)

    options = [click.option(f"--{n}", type=float, metavar=_RULES[n][0], help=_RULES[n][1]) for n in names]
    return with_options(with_changes, options)


def setting_options(command: Command, names: Sequence[str] = tuple(_SETTINGS)) -> Command:
    """The command gets those that the user gave as `given`."""

    @functools.wraps(command)
    def with_given(**arguments: Any) -> Any:
        given = _take_given(arguments, names)
        for name, parse in (("position", parse_position), ("expected_conditions", parse_names)):
            if name in given:
                given[name] = parse(given[name])
        Settings(**given)  # Refuses a bad value before any file is read.
        return command(given=given, **arguments)

    options = [click.option(f"--{name.replace('_', '-')}", **_SETTINGS[name]) for name in names]
    return with_options(with_given, options)
