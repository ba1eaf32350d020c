"""What `score` and the analysis commands read: a study or plain tables, with the run's options."""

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
from labelling.threads import import_meanwhile
from metrics.analysis.settings import Settings
from metrics.cli.options import (
    confirm_option,
    open_study,
    optional_study_argument,
    rule_options,
    setting_options,
    table_option,
    type_option,
    with_options,
)
from metrics.cli.scoped import Wanted, scope_options
from metrics.scoring.rules import Rules
lazy from labelling.clocks import find_zone
lazy from labelling.tables import ALERTS, EVENTS, OUTAGES, REVIEWED, Field, ReadOptions
lazy from metrics import scoring
lazy from metrics.analysis.conditions import CONDITIONS, from_table, list_conditions
lazy from metrics.cli.printing import stands_for
lazy from metrics.ground import Ground
lazy from metrics.wording import SCOPE

if TYPE_CHECKING:
    from metrics.analysis.conditions import Condition
    from metrics.scoring import Scorecard

NOT_BOTH = "Give a study or tables, not both."


@dataclass(frozen=True)
class Inputs:
    scorecards: dict[str, Scorecard]
    """By system."""
    settings: Settings
    conditions: Sequence[Condition]
    stands_for: str
    """What the figures can and cannot be taken for."""
    type: str | None = None

    def types(self, scorecard: Scorecard) -> list[str]:
        chosen = [name for name in scorecard.by_type if name_key(self.type or name) == name_key(name)]
        if self.type and not chosen:
            raise Refusal(f"There is no event type '{self.type}'. There are {listed(scorecard.by_type)}.")
        return chosen


def input_options(*settings: str, by_type: bool = True, conditions: bool = False) -> Command:
    """The command gets `inputs` and `as_json`. Settings named here can be changed for the one run."""
    options: list[Command] = [
        optional_study_argument,
        click.option("--system", "systems", metavar="NAME", multiple=True, help="By default, every system."),
        *([type_option] if by_type else []),
        table_option("--events", "the labelled events"),
        table_option("--alerts", "a system's alerts. Repeat it for each system", multiple=True),
        table_option("--reviewed", "the time that was reviewed"),
        table_option("--outages", "when the system was down. One for each --alerts", multiple=True),
        *([table_option("--conditions", "spans of weather and the like")] if conditions else []),
        confirm_option,
        scope_options,
        rule_options,
        functools.partial(setting_options, names=settings),
        json_option,
        rejects_option,
        table_options,
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_inputs(
            path: Path | None,
            systems: Sequence[str],
            changes: dict[str, float],
            given: dict[str, Any],
            confirm_names: bool,
            wanted: Wanted,
            reading: ReadOptions,
            skip_bad_rows: bool,
            type_name: str | None = None,
            **own: Any,
        ) -> Any:
            names = ("events", "alerts", "reviewed", "outages", "conditions")
            files = {name: own.pop(name, None) for name in names}
            if path is None:
                inputs = _from_tables(files, Rules(**changes), confirm_names, reading, skip_bad_rows)
            elif any(files.values()):
                raise click.UsageError(NOT_BOTH)
            else:
                inputs = _from_study(path, systems, changes, wanted)
            return command(replace(inputs, settings=replace(inputs.settings, **given), type=type_name), **own)

        return with_options(with_inputs, options)

    return decorate


def score_tables(
    files: dict[str, Path | None],
    rules: Rules,
    confirm_names: bool,
    reading: ReadOptions,
    skip_bad_rows: bool,
) -> Scorecard:
    if missing := [f"--{name}" for name in ("events", "alerts", "reviewed") if files[name] is None]:
        raise click.UsageError(f"Give a study, or else the three tables. Missing: {', '.join(missing)}.")
    import_meanwhile("pandas", "metrics.distributions")  # While Arrow reads the alerts, the largest table.
    weighted = replace(REVIEWED, fields=(*REVIEWED.fields, Field("weight", "number", required=False)))
    tables = {}
    for shape in (ALERTS, EVENTS, weighted, OUTAGES):
        if file := files[shape.name]:
            options = reading if shape is ALERTS else for_other_tables(reading)
            tables[shape.name] = read(file, shape, options, skip_bad_rows).rows
    zone = find_zone(reading.zone or "UTC")
    evidence = scoring.Evidence(
        tables["events"], tables["alerts"], tables["reviewed"], tables.get("outages"), zone
    )
    if not confirm_names:
        scoring.check_names(evidence)
    scorecard = scoring.score(evidence, rules)
    warn([*scoring.name_warnings(evidence), *scorecard.rule_warnings()])
    return scorecard


def _from_study(path: Path, systems: Sequence[str], changes: dict[str, float], wanted: Wanted) -> Inputs:
    with open_study(path) as study:
        names: Sequence[str | None] = systems or [None]
        ground = Ground(study)
        evaluations = wanted.look_at(ground, names, changes, whole=True)
        warn(f"{each.system.title}: {caution}" for each in evaluations for caution in each.cautions)
        scorecards = {each.system.title: each.scorecard for each in evaluations}
        settings = ground.settings(evaluations[0].scope)
        return Inputs(scorecards, settings, list_conditions(study), stands_for(evaluations[0]))


def _from_tables(
    files: dict[str, Any], rules: Rules, confirm_names: bool, reading: ReadOptions, skip_bad_rows: bool
) -> Inputs:
    alerts = files["alerts"] or [None]
    outages = files["outages"] or [None] * len(alerts)
    if len(outages) != len(alerts):
        raise click.UsageError("Give one --outages for each --alerts, in the same order, or none at all.")
    scorecards = {}
    for its_alerts, its_outages in zip(alerts, outages, strict=True):
        own = files | {"alerts": its_alerts, "outages": its_outages}
        scorecard = score_tables(own, rules, confirm_names, reading, skip_bad_rows)
        names_clash = len({each.stem for each in alerts}) < len(alerts)
        scorecards[str(its_alerts) if names_clash else its_alerts.stem] = scorecard
    conditions = []
    if file := files["conditions"]:
        conditions = from_table(read(file, CONDITIONS, for_other_tables(reading), skip_bad_rows))
        cameras = scorecard.evidence.camera_names.numbers.keys() | {""}
        if unknown := {each.camera for each in conditions if name_key(each.camera) not in cameras}:
            raise Refusal(f"The conditions name cameras that no other table has: {listed(sorted(unknown))}.")
    return Inputs(scorecards, Settings(), conditions, SCOPE)
