"""log.json: the entries of the study's log that a report tells of, and what it says of them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from labelling.cameras import list_cameras
from labelling.clock_checks import Check, Clock
from labelling.clocks import show_date, to_datetime
from labelling.study import Study
from metrics.alerts.store import Coverage, Import
from metrics.clocks.checks import list_checks
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.plan.deviations import Deviation
from metrics.report.blocks import LONGEST_LIST, Block, table_of
from metrics.report.withheld import Disguise
from metrics.systems import System, list_systems

LOG = "log.json"


@dataclass(frozen=True)
class Look:
    at: int
    person: str
    what: str
    system: str | None
    test: bool


@dataclass(frozen=True)
class Imported:
    system: str
    file: str
    digest: str
    coverage: Coverage
    alerts: int | None
    """None while a test is sealed: how many alerts it has raised is a result."""
    rejected: int
    rule: str
    signs_of_a_cut: list[str]


@dataclass(frozen=True)
class Checked:
    """A camera's clock, a system's, or a system's on one camera. With no check, it is taken as right."""

    system: str | None
    camera: str | None
    checks: list[Check]

    @property
    def owner(self) -> str:
        if self.system:
            return f"system {self.system}" + f", on {self.camera}" * bool(self.camera)
        return f"camera {self.camera}"


class Log(BaseModel):
    """Times are microseconds since 1970 in UTC."""

    model_config = ConfigDict(extra="forbid")

    deviations: list[Deviation] = []
    looks: list[Look] = []
    imports: list[Imported] = []
    label_files: list[tuple[str, str]] = []
    """The name and SHA-256 of each that was imported."""
    clocks: list[Checked] = []

    def imports_of(self, system: System) -> list[Import]:
        return [
            Import(
                0,
                e.file,
                e.digest,
                e.coverage,
                e.alerts or 0,
                e.rejected,
                0,
                [],
                "",
                {"doubts": e.signs_of_a_cut},
            )
            for e in self.imports
            if e.system == system.name
        ]


def gather_log(
    ground: Ground, evaluations: Sequence[Evaluation], copy_for: System | None, disguise: Disguise
) -> Log:
    def may_see(system: str | None) -> bool:
        return not copy_for or system in (None, copy_for.name)

    deviations = []
    for each in (each for each in ground.deviations if may_see(each.system)):
        what, because, reason = each.what.partition("Reason: ")
        words = what + because + disguise.in_note(reason)
        deviations.append(replace(each, person=disguise.person(each.person), what=words))
    looks = [
        Look(entry["at"], disguise.person(entry["person"]), said["what"], said["system"], bool(said["test"]))
        for entry in ground.study.rows("SELECT at, person, detail FROM log WHERE action = 'look' ORDER BY id")
        if ground.state and may_see((said := json.loads(entry["detail"]))["system"])
    ]
    imports = [
        Imported(
            name,
            disguise.in_note(each.file),
            each.digest,
            each.coverage,
            None if ground.sealed_time else each.rows,
            each.rejected,
            each.rule,
            each.doubts,
        )
        for name, own in {each.system.name: each.imports for each in evaluations}.items()
        for each in own
    ]
    clocks = [each for each in _clocks(ground.study, disguise) if may_see(each.system)]
    entries = ground.study.tuples("SELECT detail FROM log WHERE action = 'import labels' ORDER BY id")
    label_files = dict.fromkeys(
        (disguise.in_note(name), digest)
        for (detail,) in entries
        for name, digest in json.loads(detail).get("digests", ())
    )
    return Log(
        deviations=deviations, looks=looks, imports=imports, label_files=list(label_files), clocks=clocks
    )


def _clocks(study: Study, disguise: Disguise) -> list[Checked]:
    checks: dict[tuple[str | None, str | None], list[Check]] = defaultdict(list)
    for each in list_checks(study):
        key = each.system.name if each.system else None, each.camera.name if each.camera else None
        checks[key].append(replace(each.check, note=disguise.in_note(each.check.note)))
    checked_systems = {system for system, _ in checks}
    if clocked := [camera.name for camera in list_cameras(study) if camera.has_clock]:
        checks |= {(None, name): [] for name in clocked if (None, name) not in checks}
        checks |= {(each.name, None): [] for each in list_systems(study) if each.name not in checked_systems}
    return [Checked(*key, each) for key, each in checks.items()]


def looks_table(log: Log, zone: ZoneInfo) -> list[Block]:
    """A row for each day, person and system. The log has each look's own time."""
    looks: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for each in log.looks:
        looks[show_date(each.at, zone), each.person, each.system or "All", "yes" if each.test else "no"][
            each.what
        ] += 1
    header = ("Day", "Who", "System", "Of the test", "Looked at")
    seen = (
        ", ".join(what + f" ({n:,} times)" * (n > 1) for what, n in each.items()) for each in looks.values()
    )
    rows = (dict(zip(header, (*key, words), strict=True)) for key, words in zip(looks, seen, strict=True))
    return table_of("Each look at alerts or results", rows, words=len(header))


def clock_sentences(log: Log, zone: ZoneInfo) -> Iterator[str]:
    """One for each clock that was checked, and one for those that were not."""
    for each in (each for each in log.clocks if each.checks):
        clock, found = Clock(each.checks), []
        for check, remark in zip(clock.checks, clock.remarks(), strict=True):
            remarks = "; ".join(filter(None, (remark, check.note)))
            when = f"on {show_date(check.at, zone)} at {to_datetime(check.at, zone):%H:%M}"
            found.append(f"{check.finding} {when}" + f" ({remarks})" * bool(remarks))
        yield f"{each.owner[0].upper()}{each.owner[1:]}: {', then '.join(found)}."
    unchecked = [each.owner for each in log.clocks if not each.checks]
    if unchecked and len(unchecked) == len(log.clocks):
        yield "No clock was checked. The times of the footage and the alerts are taken as they came."
    elif unchecked:
        more = f" and {len(unchecked) - LONGEST_LIST:,} more" * (len(unchecked) > LONGEST_LIST)
        yield f"Not checked, and taken as right: {', '.join(unchecked[:LONGEST_LIST])}{more}."
