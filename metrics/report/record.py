"""record.json: a report's rules, settings and typed statements. Its figures come from the rows."""

from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from labelling.cameras import Camera
from metrics.analysis.conditions import Condition
from metrics.analysis.settings import Settings
from metrics.measures.section import Given
from metrics.plan.model import Plan
from metrics.plan.scope import Draw, Scope
from metrics.plan.state import PlanState
from metrics.report.blocks import Block
from metrics.report.claims import Claims, Cost
from metrics.scoring import Rules
from metrics.systems import System

RECORD, PLAN, FIGURES = "record.json", "plan.toml", "figures.json"

FORMAT = 1
"""Of the folder. Within one format a later version may reword a line of the report, or add lines. It must
keep the files that it reads, and the figures of each line, in their order. tests/metrics/report holds a
folder of each format."""


class ResultRecord(BaseModel):
    """One system on one source."""

    system: System
    scope: Scope
    types: list[str]
    rules: dict[str, Rules]
    planned: dict[str, Rules]
    renamed: dict[str, str]
    unmapped: dict[str, list[str]]
    overruled: int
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

    def state(self, zone: ZoneInfo) -> PlanState:
        names = enumerate(self.camera_names.items())
        cameras = {name: Camera(number, present, True) for number, (name, present) in names}
        return PlanState(
            self.plan, self.version, zone, cameras, self.fingerprint, "", self.opened, self.closed
        )


class StandardRecord(BaseModel):
    version: int
    guidance: str
    types: dict[str, list[tuple[str, str]]]
    """Each type's definition and rules, as captions and their text. It has none if it is not defined."""
    examples: list[tuple[str, str]] = []
    """The type and the caption of each example still."""
    zones: list[tuple[str, str, list[tuple[float, float]]]] = []
    """The camera, the name and the corners of each."""
    amendments: dict[int, str]
    digests: dict[str, list[str]]
    """For the trend: of each type's meaning, and of its earlier wordings."""


class MeasureRecord(BaseModel):
    name: str
    kind: str
    file: str
    digest: str
    given: Given
    rows_file: str | None
    obstacle: str = ""
    """Why it could not be measured, if it has no rows."""

    @property
    def spread_file(self) -> str | None:
        return self.rows_file.replace(".", "-spread.") if self.rows_file and self.kind == "identity" else None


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
    sealed: bool
    """Whether a test period is left out."""
    settings: Settings
    conditions: list[Condition]
    plan: PlanRecord | None
    standard: StandardRecord
    labels_imported: bool
    cost: Cost | None
    results: list[ResultRecord]
    claims: dict[str, Claims]
    measures: list[MeasureRecord]
    stills: list[Block]
