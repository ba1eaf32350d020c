"""From a study to the dossier of its report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from importlib.metadata import version

import pandas as pd

from labelling import clocks
from labelling.errors import Refusal
from labelling.illustrations import list_examples, list_zones
from labelling.names import name_key
from labelling.standard import current_standard, standard_history, standard_version
from labelling.study import Study
from metrics.analysis.conditions import list_conditions
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.measures.store import list_measures
from metrics.plan.scope import Sample, Scope
from metrics.plan.sources import Source
from metrics.report.blocks import Block
from metrics.report.claims import load_claims, load_cost
from metrics.report.dossier import StatedSample, clips_are_up_to_date, taken_on_trust
from metrics.report.footage_rows import footage_rows
from metrics.report.logged import LOG, gather_log
from metrics.report.measures import record_measure
from metrics.report.record import PLAN, RECORD, PlanRecord, Record, ResultRecord, StandardRecord
from metrics.report.review_rows import review_rows
from metrics.report.time_rows import own_flaws, time_rows, with_doubts
from metrics.report.withheld import (
    Disguise,
    own_clips_only,
    own_events_only,
    rivals_of,
    shown_time,
    without_notes,
)
from metrics.systems import System, list_systems
from metrics.trend.excerpt import TREND_FILE, gather_trend
from metrics.trend.model import Record as TrendRecord
from metrics.trend.records import as_records, wordings
lazy from metrics.report.stills import stills_of


@dataclass(frozen=True)
class Choices:
    system: str | None = None
    """Makes it that vendor's copy."""
    stills: bool = False
    changes: Mapping[str, float] = field(default_factory=dict)
    """To the rule of each type."""


@dataclass(frozen=True)
class Gathered:
    record: Record
    evaluations: list[Evaluation]
    """With only what may leave the study."""
    tables: dict[str, pd.DataFrame]
    """By file name: all rows but those of the evaluations."""
    texts: dict[str, str]
    """Other files that go with it, by name."""
    for_the_trend: list[TrendRecord]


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
    rivals = rivals_of(ground, evaluations[0].system.name) if choices.system else []
    copy_for = evaluations[0].system if rivals else None
    disguise = Disguise(study, rivals, choices.system or "")

    log = gather_log(ground, evaluations, copy_for, disguise)
    withholding = bool(rivals or ground.sealed_time)

    results, given_out = [], []
    for whole in evaluations:
        evaluation = own_clips_only(whole) if rivals else whole
        evaluation = own_events_only(evaluation, ground.sealed_time) if state else evaluation
        evaluation = without_notes(evaluation)
        given = {each.name: getattr(evaluation.sample, each.name) for each in fields(Sample)}
        sample: Sample = StatedSample(**given, drawn_from=whole.sample.population)
        flaws = own_flaws(evaluation, shown_time(ground, [evaluation]) if withholding else None)
        evaluation = with_doubts(
            replace(evaluation, sample=sample), flaws, log.imports_of(whole.system), state
        )
        results.append(_result_record(evaluation))
        if whole.scope.source is Source.CLIPS and not (state and state.closed):
            evaluation = replace(evaluation, sample=taken_on_trust(sample, results[-1].clips_up_to_date))
        given_out.append(evaluation)
    # The trend is not to get a second record of one evaluation from each vendor's copy.
    evaluations = evaluations if rivals else given_out

    # Nothing says whose a table of measures is, so a vendor's copy has none.
    measures = [] if rivals else [record_measure(ground, each, disguise) for each in list_measures(study)]
    (last,) = study.rows("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1")
    claims = {each.name: load_claims(study, each) for each in systems.values()}
    settings = ground.settings(evaluations[0].scope if evaluations else Scope())
    record = Record(
        study=disguise.in_title(study.name),
        synthetic=study.synthetic,
        zone=study.zone.key,
        issued=clocks.now(),
        software=version("truthreel"),
        log_entry=last["id"],
        log_hash=last["hash"],
        copy_for=copy_for.name if copy_for else None,
        sealed=bool(ground.sealed_time),
        settings=replace(
            settings, expected_conditions=tuple(map(disguise.in_title, settings.expected_conditions))
        ),
        conditions=[replace(each, name=disguise.in_title(each.name)) for each in list_conditions(study)],
        plan=_plan_record(ground, copy_for, disguise) if evaluations else None,
        standard=_standard_record(study, evaluations),
        labels_imported=bool(study.rows("SELECT 1 FROM reviewed WHERE means IS NULL LIMIT 1")),
        cost=load_cost(study),
        results=results,
        claims={n: c.model_copy(update={"source": disguise.in_note(c.source)}) for n, c in claims.items()},
        measures=[each for each, _ in measures],
        stills=_stills(ground, evaluations) if choices.stills and evaluations else [],
    )
    tables = {name: rows for _, each in measures for name, rows in each.items()}
    texts = {RECORD: record.model_dump_json(indent=1), LOG: log.model_dump_json(indent=1)}
    current = as_records(study, evaluations, record.issued)
    if evaluations:
        tables |= time_rows(ground, given_out, withholding) | footage_rows(study, given_out)
        tables |= review_rows(study, disguise, shown_time(ground, given_out) if withholding else None)
        if trend := gather_trend(study, [each.name for each in systems.values()], current, disguise.in_note):
            texts[TREND_FILE] = trend.model_dump_json(indent=1)
    # The frozen file names every system that has a threshold.
    if state and state.frozen_text and record.plan and record.plan.plan == state.plan:
        texts[PLAN] = state.text
    return Gathered(record, given_out, tables, texts, current)


def _stills(ground: Ground, evaluations: list[Evaluation]) -> list[Block]:
    return list(stills_of(ground, evaluations))


def _standard_record(study: Study, evaluations: list[Evaluation]) -> StandardRecord:
    standard = current_standard(study)
    return StandardRecord(
        version=standard_version(study),
        guidance=standard.guidance,
        types={
            each.name: [("Definition", each.definition), *each.rules_in_words()] if each.definition else []
            for each in standard.types
        },
        examples=[(each.type, each.title) for each in list_examples(study)],
        zones=[(each.camera.name, each.name, each.corners) for each in list_zones(study)],
        amendments={number: change for number, change in standard_history(study).items() if change},
        digests={name: wordings(study, name) for each in evaluations for name in each.scorecard.by_type},
    )


def _result_record(evaluation: Evaluation) -> ResultRecord:
    return ResultRecord(
        system=evaluation.system,
        scope=evaluation.scope,
        types=list(evaluation.evidence.types),
        rules=dict(evaluation.rules),
        planned=dict(evaluation.planned),
        renamed=dict(evaluation.renamed),
        unmapped={kind: list(names) for kind, names in evaluation.flaws.unmapped.items()},
        overruled=evaluation.flaws.overruled,
        blind=evaluation.blind,
        both_readings=evaluation.other_reading is not None,
        triggered=evaluation.sample.triggered,
        draws=list(evaluation.sample.draws),
        clips_up_to_date=clips_are_up_to_date(evaluation),
    )


def _plan_record(ground: Ground, copy_for: System | None, disguise: Disguise) -> PlanRecord | None:
    if not (state := ground.state):
        return None
    plan = state.plan
    if copy_for:
        own = {
            name: each for name, each in plan.thresholds.items() if name_key(name) == name_key(copy_for.name)
        }
        boosts = tuple(
            each.model_copy(update={"condition": disguise.in_title(each.condition)})
            for each in plan.sampling.boosts
        )
        sampling = plan.sampling.model_copy(update={"boosts": boosts})
        plan = plan.model_copy(update={"thresholds": own, "sampling": sampling})
    return PlanRecord(
        plan=plan,
        version=state.version,
        fingerprint=state.fingerprint,
        key=state.public_key,
        opened=state.opened,
        closed=state.closed,
        camera_names={name: camera.name for name, camera in state.cameras.items()},
    )
