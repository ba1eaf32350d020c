"""record.json: all that a report rests on, other than its rows."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from metrics.analysis.conditions import Condition
from metrics.analysis.settings import Settings
from metrics.plan.deviations import Deviation
from metrics.plan.model import Plan
from metrics.plan.scope import Draw, Scope
from metrics.report.blocks import Block
from metrics.report.claims import Claims
from metrics.scoring import Rules
from metrics.systems import System

RECORD, PLAN, FIGURES = "record.json", "plan.toml", "figures.json"

Topic = Literal["review", "looks", "clocks", "trend", "inputs", "stills"]


class ResultRecord(BaseModel):
    """One system on one source."""

    system: System
    scope: Scope
    types: list[str]
    rules: dict[str, Rules]
    planned: dict[str, Rules]
    renamed: dict[str, str]
    hours: dict[str, dict[str, int]]
    doubts: list[str]
    blind: bool
    both_readings: bool
    triggered: bool
    draws: list[Draw]
    clips_up_to_date: bool


class PlanRecord(BaseModel):
    plan: Plan
    version: int
    fingerprint: str | None
    key: str | None
    """None until the test has closed."""
    opened: bool
    closed: bool
    camera_names: dict[str, str]
    """The present name of each of the plan's cameras."""
    deviations: list[Deviation]


class MeasureRecord(BaseModel):
    name: str
    kind: str
    rows_file: str | None
    figures: dict[str, Any]
    blocks: list[Block]


class Record(BaseModel):
    """Times are microseconds since 1970 in UTC, or since the start of a clip."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    study: str
    synthetic: bool
    zone: str
    issued: int
    software: str
    log_entry: int
    log_hash: str
    copy_for: str | None
    """The system whose rivals are left out."""
    settings: Settings
    conditions: list[Condition]
    plan: PlanRecord | None
    results: list[ResultRecord]
    claims: dict[str, Claims]
    measures: list[MeasureRecord]
    stated: dict[Topic, list[Block]]
    """What was read from the study and its log, and so cannot be worked out from the rows."""
