"""Commands for scoring and reporting."""

import functools
import threading
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labelling.cli.terminal import (
    Command,
    for_other_tables,
    json_option,
    print_json,
    print_rows,
    read,
    rejects_option,
    study_argument,
    table_options,
    warn,
)
from labelling.errors import Refusal
from labelling.names import name_key
from metrics.cli.alerts import system_option
from metrics.cli.scoped import Wanted, scope_options
from metrics.scoring.rules import Rules

if TYPE_CHECKING:
    from labelling.tables import ReadOptions
    from metrics.scoring import Evidence

_RULES = {
    "before": ("S", "How long before an event starts an alert may come."),
    "after": ("S", "How long after it ends."),
    "deadline": ("S", "How long after it starts an alert is late."),
    "iou": ("X", "Match by overlap instead: the share of their union to exceed."),
    "holdoff": ("S", "Ignore an alert this soon after the last."),
    "threshold": ("T", "Drop alerts scored below this."),
}


def rule_options(command: Command, names: tuple[str, ...] = tuple(_RULES)) -> Command:
    """The command gets those that the user gave as `changes`."""

    @functools.wraps(command)
    def with_changes(**arguments: Any) -> Any:
        changes = {name: value for name in names if (value := arguments.pop(name)) is not None}
        Rules(**changes)
        return command(changes=changes, **arguments)

    decorated: Command = with_changes
    for name in reversed(names):
        decorated = click.option(f"--{name}", type=float, metavar=_RULES[name][0], help=_RULES[name][1])(
            decorated
        )
    return decorated


@click.command()
@click.argument("path", metavar="[STUDY]", type=Path, required=False)
@system_option
@click.option("--events", type=Path, metavar="FILE", help="With no study: the labelled events.")
@click.option("--alerts", type=Path, metavar="FILE", help="With no study: the system's alerts.")
@click.option("--reviewed", type=Path, metavar="FILE", help="With no study: the time that was reviewed.")
@click.option("--outages", type=Path, metavar="FILE", help="With no study: when the system was down.")
@click.option("--confirm-names", is_flag=True, help="Score tables that share no camera or no type.")
@scope_options
@rule_options
@click.option("--curve", is_flag=True, help="Also give the result at every threshold.")
@json_option
@rejects_option
@table_options
def score(
    path: Path | None,
    name: str | None,
    confirm_names: bool,
    wanted: Wanted,
    changes: dict[str, float],
    curve: bool,
    as_json: bool,
    skip_bad_rows: bool,
    reading: "ReadOptions",
    **files: Path | None,
) -> None:
    """Count missed events and false alarms, in a study or from three plain tables."""
    from metrics import scoring
    from metrics.cli.printing import print_evaluations, print_scorecard
    from metrics.wording import UNWEIGHTED

    if path is None:
        evidence = read_evidence(files, reading, skip_bad_rows)
        if not confirm_names:
            scoring.check_names(evidence)
        scorecard = scoring.score(evidence, Rules(**changes))
        warn([*scoring.name_warnings(evidence), *scorecard.scale_warnings()])
        warn([f"The curve: {UNWEIGHTED}"] * (curve and scorecard.weighted))
        print_json(scorecard.to_json(curve)) if as_json else print_scorecard(scorecard, curve)
        return
    if any(files.values()):
        raise click.UsageError("Give a study or tables, not both.")

    from metrics.schema import open_as_manager

    with open_as_manager(path) as study:
        evaluations = wanted.look_at(study, [name], changes, only_one=as_json, whole=curve)
    if as_json:
        warn(evaluations[0].cautions)
        figures = evaluations[0].to_json(curve)
        if figures["period"] is None and figures["source"] == "free":
            # With no plan to speak of, a study prints just what its tables would.
            del figures["source"], figures["period"]
        print_json(figures)
    else:
        print_evaluations(evaluations, curve)


def read_evidence(files: dict[str, Path | None], reading: "ReadOptions", skip_bad_rows: bool) -> "Evidence":
    from labelling.clocks import find_zone
    from labelling.tables import ALERTS, EVENTS, OUTAGES, REVIEWED, Field
    from metrics.scoring import Evidence

    if missing := [f"--{name}" for name in ("events", "alerts", "reviewed") if files[name] is None]:
        raise click.UsageError(f"Give a study, or else the three tables. Missing: {', '.join(missing)}.")
    # The intervals will need it. It loads while Arrow and numpy work, which they do outside Python's lock.
    threading.Thread(target=import_module, args=["scipy.special"]).start()
    weighted = replace(REVIEWED, fields=(*REVIEWED.fields, Field("weight", "number", required=False)))
    tables = {
        shape.name: read(
            file, shape, reading if shape is ALERTS else for_other_tables(reading), skip_bad_rows
        ).rows
        for shape in (EVENTS, ALERTS, weighted, OUTAGES)
        if (file := files[shape.name])
    }
    zone = find_zone(reading.zone or "UTC")
    return Evidence(tables["events"], tables["alerts"], tables["reviewed"], tables.get("outages"), zone)


@click.command()
@study_argument
@click.option("--type", "type_name", metavar="NAME", help="By default, every type.")
@functools.partial(rule_options, names=("before", "after", "deadline", "iou", "holdoff"))
@click.option("--reset", is_flag=True, help="Start again from the standard's tolerances.")
@json_option
def rules(path: Path, type_name: str | None, changes: dict[str, float], reset: bool, as_json: bool) -> None:
    """Show or change the study's matching rule for each event type."""
    from labelling.standard import current_standard
    from metrics.plan.state import plan_state
    from metrics.schema import open_as_manager
    from metrics.study_rules import set_rules, standard_rules, study_rules

    with open_as_manager(path) as study:
        standard = current_standard(study)
        before = standard_rules(standard) if reset else study_rules(study)
        state = plan_state(study)
        planned = state.plan.rules if state else {}
        if planned and (changes or reset):
            raise Refusal("The plan fixes the rules, so they change only with the plan.")
        if changes or reset:
            with study.transaction():
                for each in [standard.require(type_name)] if type_name else standard.types:
                    set_rules(study, each.name, replace(before[each.name], **changes))
        rows = [
            {"type": name, **{key: value for key, value in asdict(each).items() if key != "threshold"}}
            for name, each in (study_rules(study) | planned).items()
            if type_name is None or name_key(name) == name_key(type_name)
        ]
    print_rows(rows, as_json)


@click.command()
@study_argument
@click.argument("label", metavar="[LABEL]", required=False)
@click.option("--reason", required=True, metavar="TEXT")
@click.option("--remove", is_flag=True, help="It is no event.")
@click.option("--camera", metavar="NAME", help="With no LABEL: the camera of a label to add.")
@click.option("--type", metavar="NAME")
@click.option("--from", "start", metavar="TIME")
@click.option("--to", "end", metavar="TIME")
@click.option("--certain/--uncertain", default=None)
def correct(
    path: Path, label: str | None, reason: str, remove: bool, camera: str | None, **given: Any
) -> None:
    """Change, remove or add a label after seeing results. The blind figures stay as they are."""
    from labelling.tables import parse_time
    from metrics.plan.corrections import add_label, correct_label
    from metrics.schema import open_as_manager

    with open_as_manager(path) as study:
        changes = {name: value for name, value in given.items() if value is not None}
        changes |= {
            name: parse_time(changes[name], study.zone.key) for name in ("start", "end") if name in changes
        }
        if label:
            correct_label(study, label, reason, remove=remove, **changes)
        elif camera and changes.keys() >= {"type", "start", "end"}:
            add_label(study, camera, changes.pop("type"), reason=reason, **changes)
        else:
            raise click.UsageError("Give a label's id, or else --camera, --type, --from and --to.")
