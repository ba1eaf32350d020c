from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from astral import Observer, sun
from sklearn.metrics import confusion_matrix

from labelling.clocks import DAY, HOUR, MINUTE, SECOND, from_datetime
from labelling.spans import Spans
from metrics.analysis.conditions import Condition
from metrics.analysis.confusion import confusion, miss_reasons
from metrics.analysis.daylight import daylight
from metrics.analysis.settings import Settings
from metrics.analysis.slices import Slicer
from metrics.scoring import Rules, score
from tests.metrics.scoring.made_up import MARCH_2, crowded_pilot, evidence

BERLIN = Settings(position=(52.5, 13.4), expected_conditions=("Snow",))


@pytest.mark.parametrize("seed", range(1, 40, 2))
def test_slices_and_the_matrix_add_up_and_hold_the_rows_that_they_count(seed):
    card = score(*crowded_pilot(seed))
    rain = [Condition("rain", (MARCH_2 - 10) * SECOND, (MARCH_2 + 15) * SECOND, ("", "Gate")[seed % 3 == 0])]
    for (name, tally), row in zip(card.by_type.items(), confusion(card).rows, strict=False):
        assert sum(row.counts) == tally.events
        assert sum(each.rows.size for each in miss_reasons(card, name)) == tally.missed
        for way in ("camera", "hour", "daylight", "condition", "week"):
            slices = Slicer(card, name, BERLIN, rain).by(way).slices
            assert sum(each.reviewed_time for each in slices) == tally.reviewed_time
            assert sum(each.events for each in slices) == tally.events
            assert sum(each.false_alarms.numerator for each in slices) == tally.false_alarms
            for each in slices:
                assert (
                    card.events["outcome"].iloc[each.rows.events] == "detected"
                ).sum() == each.recall.numerator
                false = card.alerts["outcome"].iloc[each.rows.alerts] == "false alarm"
                assert false.sum() == each.false_alarms.numerator


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", (3, 29), {"02:00": 0}),
        ("Europe/Berlin", (10, 25), {"02:00": 2}),
        ("Asia/Kathmandu", (3, 2), {}),
    ],
)
def test_hours_are_those_of_the_wall_clock(zone, day, hours):
    def at(hour, later=0):
        return datetime(2026, day[0], day[1] + later, hour, tzinfo=ZoneInfo(zone)).timestamp()

    tables = evidence(
        [("gate", "fall", at(5), at(5))], [], [("gate", "", at(0), at(0, 1))], zone=ZoneInfo(zone)
    )
    breakdown = Slicer(score(tables, Rules()), "fall", Settings()).by("hour")
    lengths = {each.name: each.reviewed_time / HOUR for each in breakdown.slices}
    assert lengths | dict.fromkeys(breakdown.never_covered, 0) == {f"{h:02}:00": 1 for h in range(24)} | hours
    assert [each.name for each in breakdown.slices if each.events] == ["05:00"]


def test_daylight_follows_the_sun_and_survives_the_polar_night():
    midnight = from_datetime(datetime(2026, 12, 21, tzinfo=UTC))
    day = Spans([(midnight, midnight + DAY)])
    phases, almanac = daylight(BERLIN.position, day), sun.sun(Observer(*BERLIN.position), date(2026, 12, 21))
    edges = [phases["Twilight"].starts[0], *next(iter(phases["Day"])), phases["Twilight"].ends[-1]]
    expected = [from_datetime(almanac[each]) for each in ("dawn", "sunrise", "sunset", "dusk")]
    assert edges == pytest.approx(expected, abs=MINUTE)
    assert (daylight((78.2, 15.6), day)["Night"], daylight((-78, 166), day)["Day"]) == (day, day)


def test_a_condition_holds_for_its_camera_and_what_was_never_covered_is_listed():
    both = [(camera, "fall", 50, 50) for camera in ("gate", "yard")]
    card = score(evidence(both, both[:1], [("gate", "", 0, 100), ("yard", "", 0, 100)]), Rules())
    spans = [Condition("glare", 0, 9000 * SECOND, "GATE"), Condition("fog", 500 * SECOND, 600 * SECOND)]
    breakdown = Slicer(card, "fall", BERLIN, spans).by("Condition")
    assert [(each.name, each.recall.value, each.reviewed_time / SECOND) for each in breakdown.slices] == [
        ("glare", 1, 100),
        ("none marked", 0, 100),
    ]
    assert breakdown.never_covered == ("fog", "Snow")
    assert "has a clock" in Slicer(card, "fall", BERLIN).by("daylight").note


def test_attributes_give_recall_only_with_the_composition_and_small_groups_are_marked():
    events = [("gate", "fall", 100 * each, 100 * each) for each in range(61)]
    tables = evidence(events, [*events[:40], ("gate", "fall", 50, 50)], [("gate", "", 0, 9000)])
    tables.events["age"] = ["adult"] * 30 + ["Adult "] + ["child"] * 30
    tables.events["attribute:hour"] = ["late"] * 60 + [""]
    slicer = Slicer(score(tables, Rules()), "fall", Settings())
    adult, child = slicer.by("age").slices
    assert (adult.recall.value, adult.share, adult.too_small) == (1, 31 / 61, False)
    assert (child.recall.value, child.share, child.too_small) == (9 / 30, 30 / 61, True)
    assert (
        adult.precision is None and adult.to_json()["precision"] is None and "Precision" not in adult.cells()
    )
    assert [each.events for each in slicer.by("subgroup").slices] == [31, 29, 1]
    assert [each.name for each in slicer.by("hour (attribute)").slices] == ["late", "not stated"]


def test_the_confusion_matrix_agrees_with_scikit_learn():
    labels = ["fall", "fight", "nothing"]
    pairs = [
        (a, b) for n, a in enumerate(labels) for m, b in enumerate(labels) for _ in range(1 + 3 * n + m)
    ][:-9]
    rows = [
        [("gate", pair[side], 60 * at, 60 * at) for at, pair in enumerate(pairs) if pair[side] != "nothing"]
        for side in (0, 1)
    ]
    card = score(evidence(*rows, [("gate", "", 0, 9000)]), Rules())
    expected = confusion_matrix(*zip(*pairs, strict=True), labels=labels).tolist()
    expected[-1][-1] = None
    assert confusion(card).to_json() == {"labels": labels, "matrix": expected}
    reasons = [(each.reason, each.rows.size) for each in miss_reasons(card, "fall")]
    assert reasons[:2] == [("no alert", 3), ("alerted as another type", 2)]
