"""What was tested, under which plan and standard."""

from collections.abc import Iterator

import pandas as pd

from labelling.clocks import WALL_CLOCK_FROM, show_date, show_time, to_datetime
from labelling.names import counted, natural_order
from metrics import wording
from metrics.plan.sources import Source
from metrics.plan.verdict import Finding, at_least, at_most
from metrics.report.blocks import LONGEST_LIST, Block, Table, Text, pairs, table_of
from metrics.report.dossier import Dossier
from metrics.report.logged import looks_table
from metrics.systems import System

_CLAIM_FINDINGS = {
    Finding.PASS: "borne out",
    Finding.FAIL: "contradicted",
    Finding.INCONCLUSIVE: "not settled",
}
_TRAINED = {True: "yes", False: "no", None: "not stated"}


def extent(dossier: Dossier) -> str:
    """Such as `40 cameras, 2 March 2026 to 30 May 2026`."""
    if not dossier.evaluations:
        return f"{counted(len(dossier.record.measures), 'table')} of a system's output"
    reviewed = pd.concat([each.evidence.reviewed for each in dossier.evaluations])
    dated = reviewed[reviewed["start"] >= WALL_CLOCK_FROM]
    if not len(dated):
        return counted(reviewed["camera"].nunique(), "clip")
    days = (show_date(int(each), dossier.zone) for each in (dated["start"].min(), dated["end"].max() - 1))
    return f"{counted(reviewed['camera'].nunique(), 'camera')}, {' to '.join(dict.fromkeys(days))}"


def scope(dossier: Dossier) -> Iterator[Block]:
    cameras = {name for each in dossier.evaluations for name in each.evidence.reviewed["camera"].unique()}
    names = sorted(cameras, key=natural_order)
    more = f" and {len(names) - LONGEST_LIST:,} more" if len(names) > LONGEST_LIST else ""
    sources = dict.fromkeys(each.scope.source for each in dossier.evaluations)
    yield from pairs(
        "",
        [
            (
                "Footage",
                extent(dossier) + ("" if dossier.state else f": {', '.join(names[:LONGEST_LIST])}{more}"),
            ),
            ("Time zone", dossier.record.zone),
            *((each.words, each.limits) for each in sources),
        ],
    )
    if len(sources) > 1:
        yield Text("Each source has its own figures. They are never pooled.", "note")
    yield from table_of("", (_system(dossier, each) for each in dossier.systems), words=4)
    claims = (row for each in dossier.systems for row in _claims(dossier, each))
    if table := table_of("The vendors' claims", claims, words=2):
        yield from table
        sources_of_claims = (f"{n}: {c.source}." for n, c in dossier.record.claims.items() if c.source)
        meaning = "A claim is borne out, or contradicted, when the whole interval lies on one side of it."
        if Source.FREE in sources:
            meaning += " That holds for this footage only."
        yield Text(" ".join([meaning, *sources_of_claims]), "note")


def _system(dossier: Dossier, system: System) -> dict[str, str]:
    edges = (("from", system.version.since), ("until", system.version.until))
    ran = [f"{word} {show_time(time, dossier.zone)}" for word, time in edges if time is not None]
    thresholds = dict.fromkeys(each.threshold for each in dossier.of(system)[0].rules.values())
    return {
        "System": system.name,
        "Version": ", ".join([system.version.name or "not stated", *ran]),
        "Threshold": ", ".join("none" if each is None else wording.score(each) for each in thresholds),
        "Trained to the standard": _TRAINED[dossier.record.claims[system.name].trained_to_standard],
    }


def _claims(dossier: Dossier, system: System) -> Iterator[dict[str, str]]:
    misses, false = dossier.speakers(system)
    for claim in dossier.record.claims[system.name].by_type:
        for figure, claimed in claim.figures().items():
            if not (tally := (misses if figure == "recall" else false).tally(claim.type)):
                continue
            estimate, is_rate = getattr(tally, figure), figure == "false_alarms_per_camera_day"
            show = wording.number if is_rate else wording.percent
            bounds = f" ({wording.interval(estimate, show)})" if estimate.interval else ""
            yield {
                "System": system.title,
                "Figure": f"{'False alarms a camera-day' if is_rate else figure.capitalize()}, {claim.type}",
                "Claimed": f"{claimed:g}" if is_rate else f"{claimed * 100:g}%",
                "Measured (95% interval)": wording.figure(estimate, show) + bounds,
                "Finding": _CLAIM_FINDINGS[(at_most if is_rate else at_least)(claimed, estimate)],
            }


def plan(dossier: Dossier) -> Iterator[Block]:
    kept, state = dossier.record.plan, dossier.state
    if not (kept and state):
        return
    rows = [("State", f"Version {kept.version}. {state.describe()}"), *kept.plan.in_words()]
    if kept.plan.thresholds:
        rows.append(("Thresholds", "; ".join(f"{n}: {each:g}" for n, each in kept.plan.thresholds.items())))
    if kept.fingerprint:
        rows.append(("Fingerprint", kept.fingerprint))
    rows.append(("Sampling key", kept.key or "Secret until the test closes."))
    yield from pairs("", rows)
    if dossier.deviations:
        listed = [
            [
                f"{show_date(each.at, dossier.zone)}, {to_datetime(each.at, dossier.zone):%H:%M}",
                each.person,
                each.what,
            ]
            for each in dossier.deviations
        ]
        yield Table(f"{counted(len(listed), 'deviation')} from the plan", ["When", "Who", "What"], listed, 3)
    elif kept.fingerprint:
        yield Text("The log shows no deviation from the plan.")
    yield from looks_table(dossier.log, dossier.zone)
    yield Text(
        "Deviations and looks are read from the study's log. The seal on the test guards against accidents "
        "and leaves a record, but reading the SQLite file directly leaves no trace.",
        "note",
    )
