"""A study's plan as it goes from draft to frozen to closed, and the seal on its test period."""

import hashlib
import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.cameras import Camera, ensure_cameras, list_cameras
from labelling.clocks import now, to_datetime
from labelling.errors import Refusal
from labelling.footage.catalogue import recorded_time
from labelling.names import listed, name_key
from labelling.spans import Spans
from labelling.standard import current_standard, standard_version
from labelling.study import Edit, Study
from metrics.plan.model import Period, PeriodName, Plan
from metrics.scoring.rules import types_by_rule
from metrics.study_rules import study_rules
from metrics.systems import list_systems

_ONLY = 1
"""The id of the one seal."""


class Sealed(Refusal):
    """What was asked for would show the test period's alerts or results."""


@dataclass(frozen=True)
class PlanState:
    plan: Plan
    version: int
    zone: ZoneInfo
    cameras: dict[str, Camera]
    """By the plan's name for each, which a renamed camera still answers to."""
    frozen_text: str | None
    """The file that goes to the vendors. None while the plan is a draft."""
    key: str = field(repr=False)
    opened: bool
    closed: bool

    @property
    def frozen(self) -> bool:
        return self.frozen_text is not None

    @property
    def fingerprint(self) -> str | None:
        return self.frozen_text and _sha256(self.frozen_text)

    @property
    def text(self) -> str:
        return self.frozen_text or self.plan.to_toml(defaults=True)

    @property
    def public_key(self) -> str | None:
        """Whoever has the key knows which footage will be watched, so it is secret until the test closes."""
        return self.key if self.closed else None

    @property
    def sealed(self) -> bool:
        return not (self.opened or self.closed)

    @cached_property
    def names(self) -> dict[Camera, str]:
        """The plan's name for each camera."""
        return {camera: name for name, camera in self.cameras.items()}

    @cached_property
    def armed(self) -> dict[PeriodName, dict[Camera, Spans]]:
        return {
            name: {
                self.cameras[camera]: spans
                for camera, spans in self.plan.armed_time(period, self.zone).items()
            }
            for name, period in self.plan.periods()
        }

    def period_of(self, camera: Camera, start: int, end: int) -> PeriodName | None:
        """The one whose armed time this stretch touches."""
        for name, armed in self.armed.items():
            if camera in armed and armed[camera].meets(start, end):
                return name
        return None

    def test_time(self) -> dict[str, Spans]:
        """By camera name, the whole of the test period, armed or not."""
        return {camera.name: Spans([self.plan.test.span(self.zone)]) for camera in self.armed["test"]}

    def describe(self) -> str:
        if self.closed:
            return "The test is closed."
        stage = "Frozen" if self.frozen else "Draft"
        seal = "sealed" if self.sealed else "open, and each look is a deviation"
        return f"{stage}. The test period is {seal}."


def plan_state(study: Study) -> PlanState | None:
    latest = study.rows("SELECT * FROM plans ORDER BY id DESC LIMIT 1")
    if not latest:
        return None
    plan, (seal,) = Plan.model_validate_json(latest[0]["body"]), study.rows("SELECT * FROM seal")
    cameras = _cameras_by_any_name(study)
    return PlanState(
        plan,
        latest[0]["id"],
        study.zone,
        {name: cameras[name_key(name)] for name in plan.cameras},
        latest[0]["frozen_text"],
        seal["key"],
        bool(seal["opened"]),
        bool(seal["closed"]),
    )


def sealed_days(state: PlanState | None) -> Spans:
    return Spans([state.plan.test.span(state.zone)] if state and state.sealed else [])


def sealed_rows(state: PlanState | None, alerts: pd.DataFrame) -> NDArray[np.bool_]:
    """For alerts whose camera is not known yet, and so could be any: those on the days of a sealed test."""
    return sealed_days(state).covers(alerts["start"])


def require_plan(study: Study) -> PlanState:
    if state := plan_state(study):
        return state
    raise Refusal("The study has no plan yet. Write one first.")


def starting_values(study: Study) -> dict[str, Any]:
    """For the form of a first plan: two weeks to tune on and six to test on, or a test of old footage."""
    cameras = [each for each in list_cameras(study) if each.has_clock]
    recorded = recorded_time(study)
    footage = Spans.union(recorded[each.id] for each in cameras)
    today = to_datetime(now(), study.zone).date()
    first = last = today + timedelta(days=1)
    if footage:
        first, last = (
            to_datetime(time, study.zone).date() for time in (footage.starts[0], footage.ends[-1] - 1)
        )
    if last < today - timedelta(days=7):
        shakedown, test = None, Period(first_day=first, last_day=last)
    else:
        shakedown = Period(first_day=first, last_day=max(today, first + timedelta(days=13)))
        test = Period(
            first_day=shakedown.last_day + timedelta(days=1), last_day=shakedown.last_day + timedelta(weeks=6)
        )
    names = tuple(each.name for each in cameras)
    return Plan.model_construct(cameras=names, shakedown=shakedown, test=test).model_dump()


def _cameras_by_any_name(study: Study) -> dict[str, Camera]:
    """Also one that has lost all its footage since: the plan still speaks of it."""
    # A name stays with the camera that had it at the freeze, or swapping two names would move the seal.
    history = study.rows(
        """SELECT id, name FROM cameras_history,
            (SELECT min(id) AS freeze FROM log WHERE action = 'freeze plan')
        WHERE has_clock ORDER BY id IN (SELECT id FROM cameras),
            coalesce(added < freeze AND coalesce(superseded > freeze, 1), 0), superseded IS NULL, added"""
    )
    latest = {row["id"]: Camera(row["id"], row["name"], True) for row in history}
    latest |= {camera.id: camera for camera in list_cameras(study)}
    return {name_key(row["name"]): latest[row["id"]] for row in history}


def save_plan(study: Study, plan: Plan, reason: str = "") -> None:
    """Make this the next version. A change to a frozen plan needs a reason, and is frozen in its turn."""
    before = plan_state(study)
    plan = _in_the_standards_words(study, plan)
    if before and before.frozen:
        kept = {name: getattr(before.plan, name) | getattr(plan, name) for name in ("rules", "thresholds")}
        plan = plan.model_copy(update=kept)
    if before and plan == before.plan:
        return
    changed = [
        name for name in Plan.model_fields if before and getattr(plan, name) != getattr(before.plan, name)
    ]
    if before and before.frozen and not reason.strip():
        raise Refusal(
            "The plan is frozen, so a change is a deviation that the report lists. Give the reason for it."
        )
    retiled = before and plan.sampling.tile_minutes != before.plan.sampling.tile_minutes
    if retiled and study.rows("SELECT id FROM draws LIMIT 1"):
        raise Refusal("Footage has been drawn already, so the length of a tile can no longer change.")
    with study.edit("save plan", changed=changed, reason=reason.strip()) as edit:
        known = _cameras_by_any_name(study)
        ensure_cameras(study, edit, ((name, True) for name in plan.cameras if name_key(name) not in known))
        key = before.key if before else secrets.token_hex(16)
        if before is None:
            edit.put("seal", {"id": _ONLY, "key": key, "opened": False, "closed": False})
        _put(study, edit, plan, key if before and before.frozen else None)


def freeze_plan(study: Study) -> PlanState:
    state = require_plan(study)
    if state.frozen:
        raise Refusal(f"The plan is frozen already. Its fingerprint is {state.fingerprint}.")
    if not any(mark.least_recall or mark.most_false_alarms for mark in state.plan.marks):
        raise Refusal("A plan with no pass mark cannot be failed. Give at least one before freezing it.")
    systems = {name_key(each.name) for each in list_systems(study)}
    if systems and (unknown := [name for name in state.plan.thresholds if name_key(name) not in systems]):
        raise Refusal(f"The plan has a threshold for {listed(unknown)}, but the study has no such system.")
    with study.edit("freeze plan") as edit:
        _put(study, edit, _completed(study, state.plan), state.key)
    return require_plan(study)


def rules_to_fix(study: Study) -> str:
    """How a draft will match alerts to events once it is frozen."""
    types = types_by_rule(_completed(study, require_plan(study).plan).rules.items())
    return "\n".join(f"For {listed(names)}: {rules.describe()}" for rules, names in types.items())


def _in_the_standards_words(study: Study, plan: Plan) -> Plan:
    standard = current_standard(study)
    marks = tuple(mark.model_copy(update={"type": standard.require(mark.type).name}) for mark in plan.marks)
    rules = {standard.require(name).name: each for name, each in plan.rules.items()}
    return plan.model_copy(update={"marks": marks, "rules": rules})


def _completed(study: Study, plan: Plan) -> Plan:
    """With a rule for every type and a threshold for every system that has one, so that neither can drift."""
    plan = _in_the_standards_words(study, plan)
    rules = study_rules(study) | plan.rules
    unnamed = (each for each in list_systems(study) if plan.threshold(each.name, None) is None)
    live = {each.name: each.threshold for each in unnamed if each.threshold is not None}
    return plan.model_copy(update={"rules": rules, "thresholds": live | plan.thresholds})


def _put(study: Study, edit: Edit, plan: Plan, freezing_key: str | None) -> None:
    version = edit.next_id("plans")
    text = freezing_key and (
        f"# Version {version} of the plan. Its fingerprint is the SHA-256 of this file.\n"
        f"# Time zone: {study.zone.key}\n"
        f"# SHA-256 of version {standard_version(study)} of the standard: "
        f"{_sha256(current_standard(study).to_toml())}\n"
        f"# SHA-256 of the sampling key, which is given out when the test closes: {_sha256(freezing_key)}\n\n"
        + plan.to_toml(defaults=True)
    )
    edit.put("plans", {"id": version, "body": plan.model_dump_json(), "frozen_text": text})


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def open_test(study: Study, reason: str) -> None:
    """Lift the seal before the test has closed."""
    state = _require_frozen(study, "opened")
    if not reason.strip():
        raise Refusal("Opening the test early is a deviation that the report lists. Give the reason for it.")
    if state.sealed:
        with study.edit("open test", reason=reason.strip()) as edit:
            edit.change("seal", _ONLY, opened=True)


def seal_test(study: Study) -> None:
    if _require_frozen(study, "sealed again").opened:
        with study.edit("seal test") as edit:
            edit.change("seal", _ONLY, opened=False)


def close_test(study: Study) -> None:
    """End the test: its results open for good, and the sampling key is no longer secret."""
    _require_frozen(study, "closed")
    with study.edit("close test") as edit:
        edit.change("seal", _ONLY, closed=True)


def _require_frozen(study: Study, done: str) -> PlanState:
    state = require_plan(study)
    if not state.frozen:
        raise Refusal(f"The test can be {done} only once the plan is frozen.")
    if state.closed:
        raise Refusal("The test is closed already.")
    return state
