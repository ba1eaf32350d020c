"""What the analysis commands read: a study or plain tables, with the rules and settings for this run."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labelling.cli.terminal import (
    Command,
    for_other_tables,
    json_option,
    read,
    rejects_option,
    table_options,
    warn,
)
from labelling.errors import Refusal
from labelling.names import listed, name_key
from metrics.analysis.settings import NUMBERS, Settings, load_settings, parse_names, parse_position
from metrics.cli.results import read_evidence, rule_options
from metrics.cli.scoped import Wanted, scope_options
from metrics.scoring.rules import Rules

if TYPE_CHECKING:
    from labelling.tables import ReadOptions
    from metrics.analysis.conditions import Condition
    from metrics.scoring import Scorecard

_WORDED = {
    "position": ("LAT,LON", "The site's position, for daylight.", parse_position),
    "expected_conditions": ("A,B", "Conditions to list if no footage covers them.", parse_names),
}
SETTINGS = (*NUMBERS, *_WORDED)


def setting_options(command: Command, names: Sequence[str] = SETTINGS) -> Command:
    """The command gets those that the user gave as `given`."""

    @functools.wraps(command)
    def with_given(**arguments: Any) -> Any:
        given = {
            name: _WORDED[name][2](value) if name in _WORDED else value
            for name in names
            if (value := arguments.pop(name)) is not None
        }
        Settings(**given)  # type: ignore[arg-type]
        return command(given=given, **arguments)

    decorated: Command = with_given
    for name in reversed(names):
        flag = f"--{name.replace('_', '-')}"
        if name in _WORDED:
            decorated = click.option(flag, metavar=_WORDED[name][0], help=_WORDED[name][1])(decorated)
        else:
            decorated = click.option(flag, type=float, metavar="N", help=f"{NUMBERS[name][0]}.")(decorated)
    return decorated


@dataclass(frozen=True)
class Source:
    scorecards: dict[str, "Scorecard"]
    """By system."""
    settings: Settings
    conditions: Sequence["Condition"]
    type: str | None

    def types(self, scorecard: "Scorecard") -> list[str]:
        chosen = [name for name in scorecard.by_type if name_key(self.type or name) == name_key(name)]
        if self.type and not chosen:
            raise Refusal(f"There is no event type '{self.type}'. There are {listed(scorecard.by_type)}.")
        return chosen


def source_options(*settings: str, by_type: bool = True, conditions: bool = False) -> Command:
    """The command gets `source` and `as_json`. Settings named here can be changed for the one run."""

    def table(name: str, words: str, **more: Any) -> Command:
        return click.option(f"--{name}", type=Path, metavar="FILE", help=f"With no study: {words}.", **more)

    options: list[Command] = [
        click.argument("path", metavar="[STUDY]", type=Path, required=False),
        click.option("--system", "systems", metavar="NAME", multiple=True, help="By default, every system."),
        *[click.option("--type", "type_name", metavar="NAME", help="By default, every type.")] * by_type,
        table("events", "the labelled events"),
        table("alerts", "a system's alerts. Repeat it for each system", multiple=True),
        table("reviewed", "the time that was reviewed"),
        table("outages", "when the system was down. One for each --alerts", multiple=True),
        *[table("conditions", "spans of weather and the like")] * conditions,
        click.option("--confirm-names", is_flag=True, help="Score tables that share no camera or no type."),
        scope_options,
        rule_options,
        functools.partial(setting_options, names=settings),
        json_option,
        rejects_option,
        table_options,
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_source(
            path: Path | None,
            systems: Sequence[str],
            changes: dict[str, float],
            given: dict[str, Any],
            confirm_names: bool,
            wanted: Wanted,
            reading: "ReadOptions",
            skip_bad_rows: bool,
            type_name: str | None = None,
            **own: Any,
        ) -> Any:
            names = ("events", "alerts", "reviewed", "outages", "conditions")
            files = {name: own.pop(name, None) for name in names}
            if path is None:
                source = _from_tables(files, Rules(**changes), confirm_names, reading, skip_bad_rows)
            elif any(files.values()):
                raise click.UsageError("Give a study or tables, not both.")
            else:
                source = _from_study(path, systems, changes, wanted)
            return command(replace(source, settings=replace(source.settings, **given), type=type_name), **own)

        decorated: Command = with_source
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _from_study(path: Path, systems: Sequence[str], changes: dict[str, float], wanted: Wanted) -> Source:
    from metrics.analysis.conditions import list_conditions
    from metrics.schema import open_as_manager
    from metrics.wording import TRIED_THRESHOLD

    with open_as_manager(path) as study:
        names: Sequence[str | None] = systems or [None]
        evaluations = wanted.look_at(study, names, changes, whole=True)
        warn(f"{each.system.title}: {caution}" for each in evaluations for caution in each.cautions)
        warn([TRIED_THRESHOLD] * ("threshold" in changes))
        scorecards = {each.system.title: each.scorecard for each in evaluations}
        return Source(scorecards, load_settings(study), list_conditions(study), None)


def _from_tables(
    files: dict[str, Any], rules: Rules, confirm_names: bool, reading: "ReadOptions", skip_bad_rows: bool
) -> Source:
    from metrics import scoring
    from metrics.analysis.conditions import CONDITIONS, from_table

    alerts = files["alerts"] or [None]
    outages = files["outages"] or [None] * len(alerts)
    if len(outages) != len(alerts):
        raise click.UsageError("Give one --outages for each --alerts, in the same order, or none at all.")
    scorecards = {}
    for its_alerts, its_outages in zip(alerts, outages, strict=True):
        evidence = read_evidence(
            files | {"alerts": its_alerts, "outages": its_outages}, reading, skip_bad_rows
        )
        if not confirm_names:
            scoring.check_names(evidence)
        scorecard = scoring.score(evidence, rules)
        warn([*scoring.name_warnings(evidence), *scorecard.scale_warnings()])
        alike = len({each.stem for each in alerts}) < len(alerts)
        scorecards[str(its_alerts) if alike else its_alerts.stem] = scorecard
    conditions = []
    if files["conditions"]:
        conditions = from_table(
            read(files["conditions"], CONDITIONS, for_other_tables(reading), skip_bad_rows)
        )
        cameras = evidence.camera_names.numbers.keys() | {""}
        if unknown := {each.camera for each in conditions if name_key(each.camera) not in cameras}:
            raise Refusal(f"The conditions name cameras that no other table has: {listed(sorted(unknown))}.")
    return Source(scorecards, Settings(), conditions, None)
