"""Commands for scoring, for its rules, and for correcting a label afterwards."""

import functools
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from labelling.cli.terminal import (
    json_option,
    print_json,
    print_rows,
    rejects_option,
    study_argument,
    table_options,
    warn,
)
from labelling.errors import Refusal
from labelling.names import name_key
from metrics.cli.inputs import NOT_BOTH, score_tables
from metrics.cli.options import (
    confirm_option,
    open_study,
    optional_study_argument,
    rule_options,
    system_option,
    table_option,
    type_option,
)
from metrics.cli.scoped import Wanted, scope_options
from metrics.scoring.rules import Rules
lazy from labelling.standard import current_standard
lazy from labelling.tables import ReadOptions, parse_time
lazy from metrics.cli.printing import print_evaluations, print_scorecard
lazy from metrics.ground import Ground
lazy from metrics.plan.corrections import add_label, correct_label
lazy from metrics.plan.state import plan_state
lazy from metrics.study_rules import set_rules, standard_rules, study_rules


@click.command()
@optional_study_argument
@system_option
@table_option("--events", "the labelled events")
@table_option("--alerts", "the system's alerts")
@table_option("--reviewed", "the time that was reviewed")
@table_option("--outages", "when the system was down")
@confirm_option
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
    reading: ReadOptions,
    **files: Path | None,
) -> None:
    """Count missed events and false alarms, in a study or from three plain tables."""
    if path is None:
        scorecard = score_tables(files, Rules(**changes), confirm_names, reading, skip_bad_rows)
    elif any(files.values()):
        raise click.UsageError(NOT_BOTH)
    else:
        with open_study(path) as study:
            evaluations = wanted.look_at(Ground(study), [name], changes, only_one=as_json, whole=curve)
    if path is None and as_json:
        print_json(scorecard.to_json(curve))
    elif path is None:
        print_scorecard(scorecard, curve)
    elif as_json:
        warn(evaluations[0].cautions)
        figures = evaluations[0].to_json(curve)
        if figures["period"] is None and figures["source"] == "free":
            # With no plan to speak of, a study prints just what its tables would.
            del figures["source"], figures["period"]
        print_json(figures)
    else:
        print_evaluations(evaluations, curve)


@click.command()
@study_argument
@type_option
@functools.partial(rule_options, names=("before", "after", "deadline", "iou", "holdoff"))
@click.option("--reset", is_flag=True, help="Start again from the standard's tolerances.")
@json_option
def rules(path: Path, type_name: str | None, changes: dict[str, float], reset: bool, as_json: bool) -> None:
    """Show or change the study's matching rule for each event type."""
    with open_study(path) as study:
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
    with open_study(path) as study:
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
