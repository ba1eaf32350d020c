"""Departures from the frozen plan. They are read from the log, so none can be left unrecorded."""

import json
from dataclasses import dataclass
from typing import Any

from labelling.clocks import show_duration, show_time
from labelling.reviews.tasks import Kind
from labelling.study import Study
from metrics.plan.looks import seen_before
from metrics.plan.state import PlanState

# By the log's action: the words for it, filled in from the entry's detail.
_ONCE_FROZEN = {
    "save plan": "The plan was changed ({changed}). Reason: {reason}",
    "open test": "The test period was opened before it closed. Reason: {reason}",
    "save standard": "The labelling standard was amended.",
    "withdraw task": "A task was withdrawn.",
    "restore backup": "The study was restored from a backup. Whatever was done or seen after that was made "
    "is not in it.",
}
_ONCE_SEEN = {
    "draw footage": "More footage was drawn",
    "import incidents": "More incidents were logged",
    "import alerts": "More of {system}'s alerts were imported",
    "withdraw import": "Some of {system}'s alerts were withdrawn",
    "import outages": "{system}'s outages were changed",
    "map names": "{system}'s names were mapped anew",
    "check clock": "A clock was corrected",
    "stretch footage": "A recording was stretched",
    "correct footage": "A recording was given another start or camera",
    "describe footage": "Whether footage shows the detector's boxes was changed",
    "describe camera": "How a camera records was changed",
    "correct label": "A label was corrected",
}


@dataclass(frozen=True)
class Deviation:
    at: int
    person: str
    what: str
    system: str | None = None
    """If it concerns only one."""


def list_deviations(study: Study, state: PlanState) -> list[Deviation]:
    entries = study.rows(
        """SELECT * FROM log WHERE id >= (SELECT min(id) FROM log WHERE action = 'freeze plan')
        AND action IN (SELECT value FROM json_each(?)) ORDER BY id""",
        json.dumps([*_ONCE_FROZEN, *_ONCE_SEEN, "freeze plan", "close test", "look", "set live threshold"]),
    )
    deviations, closed, seen = [], False, False
    for entry in entries:
        action, detail = entry["action"], json.loads(entry["detail"])
        what = None
        if action == "withdraw task" and detail.get("kind") == Kind.FREE:
            continue  # It was no part of the plan.
        if action == "freeze plan":
            what = _seen_before(study, state, entry["id"], "the plan was frozen")
        elif action == "save plan" and {"test", "cameras"} & set(detail["changed"]) and not (seen or closed):
            # Moving the test away, looking, and moving it back shows no sealed alert at any one time.
            peeked = _seen_before(study, state, entry["id"], "this change")
            what = " ".join(filter(None, [peeked, _ONCE_FROZEN[action]]))
        elif action == "look" and detail["test"]:
            seen = True
            if not closed:
                what = "{system}'s test results were looked at before the test closed ({what})."
        elif action == "set live threshold" and state.plan.threshold(detail["system"], None) is None:
            what = "{system}'s threshold, which the plan does not fix, was set to {threshold}."
        elif action in _ONCE_SEEN and seen:
            what = _ONCE_SEEN[action] + " after test results had been seen."
        closed |= action == "close test"
        if what := what or _ONCE_FROZEN.get(action):
            deviations.append(
                Deviation(entry["at"], entry["person"], what.format_map(_words(detail)), detail.get("system"))
            )
    return sorted(deviations + _new_versions(study, state), key=lambda each: each.at) if entries else []


def _words(detail: dict[str, Any]) -> dict[str, str]:
    return {
        key: ", ".join(value).replace("_", " ") if isinstance(value, list) else str(value)
        for key, value in detail.items()
    }


def _seen_before(study: Study, state: PlanState, entry: int, when: str) -> str | None:
    seen = seen_before(study, entry)
    length = sum((seen[camera.id] & armed).length for camera, armed in state.armed["test"].items())
    if not length:
        return None
    return f"Alerts for {show_duration(length)} of the test period had been seen before {when}."


def _new_versions(study: Study, state: PlanState) -> list[Deviation]:
    rows = study.rows(
        """SELECT l.at, l.person, s.name AS system, v.name, v.since FROM versions_history v
        JOIN systems s ON s.id = v.system JOIN log l ON l.id = v.added
        WHERE v.superseded IS NULL AND v.since > ? AND v.since < ?""",
        *state.plan.test.span(state.zone),
    )
    return [
        Deviation(
            row["at"],
            row["person"],
            f"{row['system']} changed to version {row['name']} during the test, "
            f"on {show_time(row['since'], state.zone)}.",
            row["system"],
        )
        for row in rows
    ]
