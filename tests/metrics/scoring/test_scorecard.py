import json
import subprocess
import sys
from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from labelling.clocks import SECOND
from labelling.errors import Refusal
from metrics.intervals import proportion, rate
from metrics.scoring import AlertOutcome, MissReason, Rules, check_names, name_warnings, score
from metrics.scoring.curves import GRID_POINTS
from tests.metrics.scoring.made_up import MARCH_2, evidence

HOUR, DAY = 3600, 86400
FIGHT = ("gate", "fight", 100, 120)


def test_names_match_in_any_case_and_are_shown_as_first_spelled():
    tables = evidence(
        [(" Gate", "Fight", 100, 120)], [("ＧＡＴＥ ", "fight", 101, 101)], [("gate", "FIGHT", 0, 900)]
    )
    alerts = tables.alerts.astype({"type": pd.CategoricalDtype(["unused", "fight"]), "camera": "category"})
    card = score(replace(tables, alerts=alerts), {" fIGHT": Rules(before=1)})
    assert list(card.by_type) == ["Fight"]
    assert card.by_type["Fight"].rules == Rules(before=1)
    assert card.alerts.loc[0, ["camera", "type", "outcome"]].tolist() == ["Gate", "Fight", "detection"]


def test_other_columns_ride_along_even_under_one_of_our_names():
    tables = evidence([FIGHT])
    events = score(
        replace(tables, events=tables.events.assign(light="dusk", reason="a dare")), Rules()
    ).events
    assert events.loc[0, ["light", "reason (imported)", "reason"]].tolist() == ["dusk", "a dare", "no alert"]


@pytest.mark.parametrize("row", range(8))
def test_events_that_differ_only_in_an_attribute_fare_the_same_in_either_order(row):
    tables = evidence([FIGHT, FIGHT], [FIGHT])
    cards = [
        score(replace(tables, events=tables.events.assign(row=[row, row + 1], who=order)), Rules())
        for order in (["adult", "child"], ["child", "adult"])
    ]
    assert cards[0].events["outcome"].tolist() == cards[1].events["outcome"].tolist()[::-1]


def test_the_earliest_alert_is_the_detection_whatever_its_score():
    card = score(
        evidence([FIGHT], [("gate", "fight", 110, 110, 0.9), ("gate", "fight", 98, 98, 0.2)]), Rules()
    )
    assert card.alerts["outcome"].tolist() == [AlertOutcome.REPEAT, AlertOutcome.DETECTION]
    assert card.events.loc[0, ["alert", "delay"]].tolist() == [1, -2 * SECOND]


def test_an_alert_that_has_its_own_event_is_no_mistake_of_type():
    fall = ("gate", "fall", 105, 106)
    assert score(evidence([FIGHT], [fall]), Rules()).events["reason"][0] == MissReason.OTHER_TYPE
    assert score(evidence([FIGHT, fall], [fall]), Rules()).events["reason"][0] == MissReason.NO_ALERT


def test_an_outage_counts_against_recall_but_not_recall_while_up():
    tables = evidence([FIGHT, ("gate", "fight", 800, 810)], [FIGHT], outages=[("gate", 750, 2000)])
    tally = score(tables, Rules()).by_type["fight"]
    assert (tally.recall.value, tally.recall_while_up.value, tally.availability) == (0.5, 1, 0.75)


def test_what_has_nothing_under_it_is_null():
    assert score(evidence(reviewed=[]), Rules()).to_json() == {"by_type": {}}
    figures = score(evidence(reviewed=[], types=["fire"]), {}).to_json(curve=True)["by_type"]["fire"]
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures
    for name in ("recall", "precision", "false_alarms_per_camera_day"):
        assert figures[name] is figures[f"{name}_interval"] is None
    assert figures["curve"] == {"threshold": [None], "detected": [0], "false_alarms": [0]}


def test_days_are_those_of_the_zone():
    midnight = MARCH_2 + 27 * DAY - HOUR  # 29 March in Berlin, when the clocks go forward.
    tables = evidence(
        [("gate", "fight", midnight - 1, midnight + 5), ("clip", "fight", 1, 2)],
        [("gate", "fight", midnight + offset, midnight + offset) for offset in (3, 23 * HOUR - 1, 23 * HOUR)],
        [("gate", "", midnight - HOUR, midnight + 25 * HOUR), ("clip", "", 0, HOUR / 2)],
        zone=ZoneInfo("Europe/Berlin"),
    )
    card = score(tables, Rules())
    days = card.by_camera_day("fight")
    assert days["day"].dt.day.fillna(0).tolist() == [0, 28, 29, 30]
    assert days[["camera", "hours", "detected", "missed", "false_alarms"]].to_numpy().tolist() == [
        ["clip", 0.5, 0, 1, 0],
        ["gate", 1, 1, 0, 0],
        ["gate", 23, 0, 0, 1],
        ["gate", 2, 0, 0, 1],
    ]
    assert card.by_camera("fight")["false_alarms_per_day"].tolist() == pytest.approx([0, 2 / 26 * 24])


def test_intervals_cluster_by_day_across_cameras():
    cameras, noons = ("gate", "yard"), [MARCH_2 + day * DAY + 12 * HOUR for day in range(10)]
    events = [(camera, "fight", noon, noon) for camera in cameras for noon in noons]
    storm = [("gate", "fight", MARCH_2 + minute * 60, MARCH_2 + minute * 60) for minute in range(30)]
    reviewed = [(camera, "", MARCH_2, MARCH_2 + 10 * DAY) for camera in cameras]
    alerts = storm + [event for event in events if event[2] > noons[2]]
    tally = score(evidence(events, alerts, reviewed), Rules()).by_type["fight"]
    assert tally.recall == proportion([0] * 3 + [2] * 7, [2] * 10)
    assert tally.false_alarms_per_camera_day == rate([30] + [0] * 9, [2] * 10)


def test_reviewed_time_is_merged_for_each_type():
    reviewed = [("yard", "", 5, 6), ("gate", "", 0, 10), ("gate", "fight", 10, 30), ("gate", "fall", 50, 60)]
    spans = score(evidence(reviewed=reviewed), Rules()).reviewed("fight")
    assert spans.to_numpy().tolist() == [["gate", 0, 30 * SECOND], ["yard", 5 * SECOND, 6 * SECOND]]


def test_a_curve_with_a_holdoff_is_a_grid_from_the_highest_score_to_the_lowest():
    alerts = [("gate", "fight", second, second, second / 1000) for second in range(500)]
    curve = score(evidence([FIGHT], alerts), Rules(holdoff=10)).curve("fight")
    assert (len(curve.threshold), curve.threshold[0], curve.threshold[-1]) == (GRID_POINTS, 0.499, 0)
    assert (curve.detected[-1], curve.false_alarms[-1]) == (1, 46)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (evidence(alerts=[FIGHT], outages=[("Gate", 100, 101)]), "outages, such as on camera 'gate' at 1:40"),
        (evidence(alerts=[("gate", "fight", MARCH_2, MARCH_2)]), r"'gate'.*\(in alerts\).*\(in reviewed\)"),
        (evidence(reviewed=[("gate", "", MARCH_2, MARCH_2 * 100)]), "'gate' has a time past the year 2199"),
        (evidence([FIGHT, ("gate", "fight", 9, 8)]), "Row 2 of the events table ends before it starts"),
        (evidence(alerts=[("gate", " ", 1, 1)]), "Row 1 of the alerts table lacks"),
        (evidence(reviewed=[(f"{n}", "", 1e8, 7e9) for n in range(400)]), "70,000 years"),
        (evidence(types=[f"{n}" for n in range(5001)]), "5,001 event types"),
    ],
)
def test_evidence_that_cannot_be_right_is_refused(tables, message):
    with pytest.raises(Refusal, match=message):
        score(tables, Rules())


@pytest.mark.parametrize("rules", [Rules(), Rules(iou=0.5)])
def test_absurd_numbers_of_candidate_pairs_are_refused(rules):
    with pytest.raises(Refusal, match="400,000,000"):
        score(evidence([FIGHT] * 20_000, [FIGHT] * 20_000), rules)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (evidence([FIGHT], [("Cam 1", "fight", 1, 1)]), "cameras.*'Cam 1'.*'gate'"),
        (evidence([FIGHT], [("gate", "person", 1, 1)]), "types.*'person'.*'fight'"),
        (evidence([("yard", "fight", 1, 1)]), "cameras.*'yard'.*'gate'"),
        (evidence([FIGHT], reviewed=[("gate", "fall", 0, 9)]), "types.*'fight'.*'fall'"),
        (evidence([FIGHT], outages=[("Cam 1", 0, 9)]), "outages.*'Cam 1'.*'gate'"),
    ],
)
def test_names_with_nothing_in_common_are_refused_with_both_lists(tables, message):
    with pytest.raises(Refusal, match=message):
        check_names(tables)


@pytest.mark.parametrize(
    "tables",
    [evidence(), evidence([FIGHT]), evidence(alerts=[FIGHT]), evidence([FIGHT], [("GATE", "Fight ", 1, 1)])],
)
def test_empty_tables_and_other_spellings_raise_no_doubt(tables):
    check_names(tables)
    assert name_warnings(tables) == []


def test_names_that_only_one_side_has_are_warned_of():
    tables = evidence([FIGHT, ("gate", "fall", 1, 1)], [FIGHT, ("Cam 2", "person", 1, 1)])
    check_names(tables)
    assert [warning.split(": ")[1] for warning in name_warnings(tables)] == [
        "'Cam 2'.",
        "'person'.",
        "'fall'.",
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"before": -1},
        {"after": np.nan},
        {"deadline": np.inf},
        {"holdoff": 1e9},
        {"iou": 1},
        {"iou": -0.1},
        {"threshold": np.nan},
    ],
)
def test_impossible_rules_are_refused_by_name(options):
    with pytest.raises(Refusal, match=f"'{next(iter(options))}'"):
        Rules(**options)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (Rules(), "between 5 s before the event starts and 10 s after the event ends"),
        (Rules(deadline=2.5), "and 2.5 s after the event starts"),
        (Rules(iou=0.07), "more than 7% of"),
        (Rules(threshold=0, holdoff=30), "below 0 are dropped. An alert less than 30 s after"),
    ],
)
def test_rules_describe_themselves(rules, words):
    assert words in rules.describe()


def test_rules_load_without_numpy():
    script = "import sys; from metrics.scoring import Rules; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
