"""From a study to the dossier of its report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from importlib.metadata import version

import pandas as pd

from labelling import clocks
from labelling.errors import Refusal
from labelling.names import name_key
from metrics.analysis.conditions import list_conditions
from metrics.analysis.settings import load_settings
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.measures.store import list_measures
from metrics.plan.scope import Sample
from metrics.plan.sources import Source
from metrics.report import statements
from metrics.report.claims import load_claims
from metrics.report.dossier import Dossier, StatedSample, clips_are_up_to_date, taken_on_trust
from metrics.report.measures import record_measure
from metrics.report.record import PLAN, PlanRecord, Record, ResultRecord
from metrics.report.withheld import Disguise, own_clips_only, own_events_only, without_notes
from metrics.systems import System, list_systems
from metrics.trend.records import EVALUATIONS_FILE, evaluations_json


@dataclass(frozen=True)
class Choices:
    system: str | None = None
    """Makes it that vendor's copy."""
    stills: bool = False
    changes: Mapping[str, float] = field(default_factory=dict)
    """To the rule of each type."""


@dataclass(frozen=True)
class Gathered:
    dossier: Dossier
    tables: dict[str, pd.DataFrame]
    """The rows of each measure, by file name."""
    texts: dict[str, str]
    """Other files that go with it, by name."""
    for_the_trend: list[Evaluation]


def evaluate_for_report(ground: Ground, choices: Choices) -> list[Evaluation]:
    """Each system on each source of the weightiest period. Tables of measures can be reported alone."""
    if choices.system is None and not list_systems(ground.study) and list_measures(ground.study):
        return []
    ground.systems(choices.system)
    period = ground.choose_scope().period
    if choices.changes and period == "test":
        raise Refusal(
            "A report of the test goes by the plan's rules and thresholds. Try others with 'score'."
        )
    return [
        ground.evaluate(system, scope).with_rules(None, **choices.changes)
        for system in ground.systems(choices.system, period)
        for scope in ground.scopes
        if scope.period == period
    ]


def gather(ground: Ground, evaluations: list[Evaluation], choices: Choices) -> Gathered:
    study, state = ground.study, ground.state
    systems = {each.system.id: each.system for each in evaluations}
    rivals = [each for each in list_systems(study) if each.id not in systems] if choices.system else []
    copy_for = evaluations[0].system if rivals else None
    disguise = Disguise(study, rivals)

    results, given_out = [], []
    for whole in evaluations:
        evaluation = own_clips_only(whole) if rivals else whole
        evaluation = own_events_only(evaluation, ground.sealed_time) if state else evaluation
        evaluation = without_notes(evaluation)
        given = {each.name: getattr(evaluation.sample, each.name) for each in fields(Sample)}
        sample: Sample = StatedSample(**given, drawn_from=whole.sample.population)
        evaluation = replace(evaluation, sample=sample)
        results.append(_result_record(evaluation))
        if whole.scope.source is Source.CLIPS and not (state and state.closed):
            evaluation = replace(evaluation, sample=taken_on_trust(sample, results[-1].clips_up_to_date))
        given_out.append(evaluation)
    # The trend is not to get a second record of one evaluation from each vendor's copy.
    evaluations = evaluations if rivals else given_out

    # Nothing says whose a table of measures is, so a vendor's copy has none.
    measures = [] if rivals else [(each, *record_measure(study, each)) for each in list_measures(study)]
    (last,) = study.rows("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1")
    plan = _plan_record(ground, copy_for, disguise) if evaluations else None
    claims = {each.name: load_claims(study, each) for each in systems.values()}
    record = Record(
        study=study.name,
        synthetic=study.synthetic,
        zone=study.zone.key,
        issued=clocks.now(),
        software=version("truthreel"),
        log_entry=last["id"],
        log_hash=last["hash"],
        copy_for=copy_for.name if copy_for else None,
        settings=load_settings(study),
        conditions=list_conditions(study),
        plan=plan,
        results=results,
        claims={n: c.model_copy(update={"source": disguise.in_note(c.source)}) for n, c in claims.items()},
        measures=[each for _, each, _ in measures],
        stated=statements.stated(
            ground, evaluations, [each for each, _, _ in measures], copy_for, disguise, choices.stills
        ),
    )
    # The frozen file names every system that has a threshold.
    whole_plan = state and state.frozen_text and plan and plan.plan == state.plan
    texts = {PLAN: state.text} if state and whole_plan else {}
    if given_out:
        texts[EVALUATIONS_FILE] = evaluations_json(study, given_out, record.issued)
    return Gathered(
        Dossier(record, given_out),
        {each.rows_file: rows for _, each, rows in measures if each.rows_file},
        texts,
        evaluations,
    )


def _result_record(evaluation: Evaluation) -> ResultRecord:
    return ResultRecord(
        system=evaluation.system,
        scope=evaluation.scope,
        types=list(evaluation.evidence.types),
        rules=dict(evaluation.rules),
        planned=dict(evaluation.planned),
        renamed=dict(evaluation.renamed),
        hours={name: dict(each.parts) for name, each in evaluation.hours.items()},
        doubts=list(evaluation.doubts),
        blind=evaluation.blind,
        both_readings=evaluation.other_reading is not None,
        triggered=evaluation.sample.triggered,
        draws=list(evaluation.sample.draws),
        clips_up_to_date=clips_are_up_to_date(evaluation),
    )


def _plan_record(ground: Ground, copy_for: System | None, disguise: Disguise) -> PlanRecord | None:
    if not (state := ground.state):
        return None
    plan, deviations = state.plan, []
    if copy_for:
        own = {
            name: each for name, each in plan.thresholds.items() if name_key(name) == name_key(copy_for.name)
        }
        plan = plan.model_copy(update={"thresholds": own})
    for each in ground.deviations:
        if not copy_for or each.system in (None, copy_for.name):
            what, because, reason = each.what.partition("Reason: ")
            words = what + because + disguise.in_note(reason)
            deviations.append(replace(each, person=disguise.person(each.person), what=words))
    return PlanRecord(
        plan=plan,
        version=state.version,
        fingerprint=state.fingerprint,
        key=state.public_key,
        opened=state.opened,
        closed=state.closed,
        camera_names={name: camera.name for name, camera in state.cameras.items()},
        deviations=deviations,
    )
