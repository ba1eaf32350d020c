"""Random pilots, against a slow and literal reading of the rules that shares no code with the scorer."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from labelling.clocks import DAY, HOUR, SECOND
from metrics.scoring import score
from tests.metrics.scoring.made_up import crowded_pilot

SEEDS = range(150)


def can_detect(rules, event, alert):
    if rules.iou is not None:
        overlap = min(event.end, alert.end) - max(event.start, alert.start)
        union = max(event.end, alert.end) - min(event.start, alert.start)
        return overlap > 0 and Fraction(overlap, union) > Fraction(str(rules.iou))
    last = event.end + rules.after * SECOND
    if rules.deadline is not None:
        last = event.start + rules.deadline * SECOND
    return event.start - rules.before * SECOND <= alert.start <= last


def belongs(rules, event, alert):
    return can_detect(rules, event, alert) or can_detect(replace(rules, deadline=None), event, alert)


def served_in_order(seekers, places, allowed):
    """Those who get a place when nobody may push out one who came before."""
    holder = {}

    def seat(seeker, tried):
        for place in places:
            if place.Index not in tried and allowed(seeker, place):
                tried.add(place.Index)
                if place.Index not in holder or seat(holder[place.Index], tried):
                    holder[place.Index] = seeker
                    return True
        return False

    return {seeker.Index for seeker in seekers if seat(seeker, set())}


def inside(spans, camera, time, kind=None):
    return any(
        span.camera == camera and span.start <= time < span.end and (kind is None or span.type in ("", kind))
        for span in spans
    )


class Literal:
    """The outcome of every row, one camera and type at a time."""

    def __init__(self, evidence, rules):
        self.reviewed, self.outages = (
            list(evidence.reviewed.itertuples()),
            list(evidence.outages.itertuples()),
        )
        self.all_events = sorted(evidence.events.itertuples(), key=lambda row: (row.start, row.end))
        self.all_alerts = sorted(
            evidence.alerts.itertuples(),
            key=lambda row: (row.start, -np.nan_to_num(row.score, nan=9), row.end),
        )
        self.events, self.alerts, self.reasons, self.delays, self.strays = {}, {}, {}, {}, []
        for camera in ("gate", "yard"):
            for kind in rules:
                self.judge(camera, kind, rules[kind])
        for event in self.all_events:
            if self.reasons.get(event.Index) == "no alert" and any(
                alert.camera == event.camera
                and alert.type != event.type
                and belongs(rules[event.type], event, alert)
                for alert in self.strays
            ):
                self.reasons[event.Index] = "alerted as another type"

    def judge(self, camera, kind, rules):
        events = [row for row in self.all_events if (row.camera, row.type) == (camera, kind)]
        live, weak = [], []
        for alert in (row for row in self.all_alerts if (row.camera, row.type) == (camera, kind)):
            if rules.threshold is not None and alert.score < rules.threshold:
                self.alerts[alert.Index] = "below threshold"
                weak.append(alert)
            elif live and alert.start - live[-1].start < rules.holdoff * SECOND:
                self.alerts[alert.Index] = "held off"
            else:
                live.append(alert)
        seen = [event for event in events if inside(self.reviewed, camera, event.start, kind)]
        counted = [event for event in seen if event.certain]
        detected = served_in_order(counted, live, lambda event, alert: can_detect(rules, event, alert))
        detections = served_in_order(live, counted, lambda alert, event: can_detect(rules, event, alert))

        for event in events:
            able = [alert.start for alert in live if can_detect(rules, event, alert)]
            if event not in counted:
                self.events[event.Index] = "uncertain" if event in seen else "unreviewed"
            elif event.Index in detected:
                self.events[event.Index], self.delays[event.Index] = "detected", min(able) - event.start
            else:
                self.events[event.Index] = "missed"
                self.reasons[event.Index] = first_that_fits(
                    ("system down", inside(self.outages, camera, event.start)),
                    ("alert taken by another event", able),
                    ("below threshold", any(can_detect(rules, event, alert) for alert in weak)),
                    ("late", any(belongs(rules, event, alert) for alert in live)),
                    ("no alert", True),
                )
        for alert in live:
            owners = [event for event in events if belongs(rules, event, alert)]
            self.alerts[alert.Index] = first_that_fits(
                ("detection", alert.Index in detections),
                ("repeat", any(can_detect(rules, event, alert) for event in counted)),
                ("late", any(event in counted for event in owners)),
                ("uncertain", any(event in seen for event in owners)),
                ("unreviewed", owners or not inside(self.reviewed, camera, alert.start, kind)),
                ("false alarm", True),
            )
            if not owners:
                self.strays.append(alert)

    def seconds(self, kind):
        """How many seconds were reviewed, and how many of those the system was up."""
        moments = {
            (span.camera, time)
            for span in self.reviewed
            if span.type in ("", kind)
            for time in range(span.start, span.end, SECOND)
        }
        return len(moments), sum(not inside(self.outages, *moment) for moment in moments)


def first_that_fits(*choices):
    return next(name for name, fits in choices if fits)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_row_and_tally_agrees_with_a_literal_reading(seed):
    evidence, rules = crowded_pilot(seed)
    card, literal = score(evidence, rules), Literal(evidence, rules)
    assert card.events["outcome"].to_dict() == literal.events
    assert card.alerts["outcome"].to_dict() == literal.alerts
    assert card.events["reason"].dropna().to_dict() == literal.reasons
    assert card.events["delay"].dropna().to_dict() == literal.delays

    events, alerts = list(card.events.itertuples()), list(card.alerts.itertuples())
    for event in events:
        assert (event.alert >= 0) == (event.outcome == "detected")
        if event.alert >= 0:
            assert (alerts[event.alert].outcome, alerts[event.alert].event) == ("detection", event.Index)
    for alert in alerts:
        if alert.event < 0:
            assert alert.outcome in ("false alarm", "unreviewed", "held off", "below threshold")
            continue
        event, link = events[alert.event], can_detect if alert.outcome in ("detection", "repeat") else belongs
        assert (event.camera, event.type) == (alert.camera, alert.type)
        assert link(rules[alert.type], event, alert)

    for kind, tally in card.by_type.items():
        of_events = [event.outcome for event in events if event.type == kind]
        of_alerts = [alert.outcome for alert in alerts if alert.type == kind]
        event_counts = [tally.detected, tally.missed, tally.uncertain_events, tally.unreviewed_events]
        alert_counts = {
            "detection": tally.detected,
            "repeat": tally.repeats,
            "late": tally.late_alerts,
            "uncertain": tally.uncertain_alerts,
            "unreviewed": tally.unreviewed_alerts,
            "false alarm": tally.false_alarms,
            "held off": tally.held_off,
            "below threshold": tally.below_threshold,
        }
        assert event_counts == [
            of_events.count(name) for name in ("detected", "missed", "uncertain", "unreviewed")
        ]
        assert alert_counts == {name: of_alerts.count(name) for name in alert_counts}
        assert (sum(event_counts), sum(alert_counts.values())) == (len(of_events), tally.alerts)
        assert (tally.recall.numerator, tally.recall.denominator) == (tally.detected, tally.events)
        assert tally.precision.denominator == tally.detected + tally.false_alarms
        assert tally.false_alarms_per_camera_day.numerator == tally.false_alarms

        reviewed, up = literal.seconds(kind)
        assert (tally.reviewed_time, tally.camera_days) == (reviewed * SECOND, up * SECOND / DAY)
        if seed % 5 == 0:
            sums = card.by_camera_day(kind)[["hours", "events", "missed", "false_alarms"]].sum().tolist()
            assert sums == pytest.approx(
                [reviewed * SECOND / HOUR, tally.events, tally.missed, tally.false_alarms]
            )


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_shuffling_rows_changes_nothing(seed):
    evidence, rules = crowded_pilot(seed)
    named = {name: table.assign(id=range(len(table))) for name, table in evidence.tables.items()}
    shuffled = {name: table.sample(frac=1, random_state=seed) for name, table in named.items()}
    if seed % 2:  # Rows in order of time are sorted in another way.
        shuffled = {name: table.sort_values("start", kind="stable") for name, table in shuffled.items()}
    cards = [score(replace(evidence, **tables), rules) for tables in (named, shuffled)]

    def by_id(rows, link, others):
        return rows.assign(**{link: np.append(others["id"], -1)[rows[link]]}).sort_index()

    assert cards[0].by_type == cards[1].by_type
    assert cards[0].to_json(curve=True) == cards[1].to_json(curve=True)
    pd.testing.assert_frame_equal(*(by_id(card.events, "alert", card.alerts) for card in cards))
    pd.testing.assert_frame_equal(*(by_id(card.alerts, "event", card.events) for card in cards))


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_each_point_of_a_curve_equals_scoring_at_that_threshold(seed):
    evidence, rules = crowded_pilot(seed)
    card = score(evidence, rules)
    for kind in rules:
        curve = card.curve(kind).to_json()
        scores = evidence.alerts.loc[evidence.alerts["type"] == kind, "score"].dropna()
        assert curve["threshold"] == (sorted(set(scores), reverse=True) or [None])
        for threshold, detected, false_alarms in zip(*curve.values(), strict=True):
            tally = score(evidence, replace(rules[kind], threshold=threshold)).by_type[kind]
            assert (detected, false_alarms) == (tally.detected, tally.false_alarms)
