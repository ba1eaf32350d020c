import pytest

from tests.studies import write_table

TABLES = ("--events", "events.csv", "--reviewed", "reviewed.csv", "--alerts", "a.csv")


@pytest.fixture
def study(run, tmp_path):
    events = [("gate", "fall", 100 * each, ("dark", "light")[each % 2]) for each in range(10)]
    write_table(tmp_path / "events.csv", "camera,type,start,clothing", *events)
    write_table(tmp_path / "reviewed.csv", "camera,start,end", ("gate", 0, 3600))
    run("new", "s.truthreel", "--tz", "UTC")
    run("labels", "import", "s.truthreel", "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "one")
    for name, times in (("a", [0, 100, 200, 300, 2000]), ("b", [300, 400])):
        write_table(
            tmp_path / f"{name}.csv", "camera,type,start,score", *(("gate", "fall", t, 80) for t in times)
        )
        run("alerts", "import", "s.truthreel", f"{name}.csv", "--system", name)
    return "s.truthreel"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["figures"], "4 of 10 events"),
        (["slices"], "too small for a conclusion"),
        (["confusion"], "no alert"),
        (["baselines"], "A silent system"),
        (["project", "--cameras", 10], "False alarms a day"),
    ],
)
def test_a_study_and_its_tables_give_the_same(run, study, command, words):
    assert run(*command, study, "--system", "a", "--json") == run(*command, *TABLES, "--json")
    assert words in run(*command, study)
    assert "Name one" in run(*command, study, "--json", refused=True)


def test_compare(run, study):
    found = run("compare", study, "--json")
    assert found == run("compare", *TABLES, "--alerts", "b.csv", "--json")
    (pair,) = found["by_type"]["fall"]
    assert [pair[key] for key in ("both", "only_first", "only_second", "neither")] == [1, 3, 1, 5]
    assert "Only a caught" in run("compare", study)
    assert "takes two systems" in run("compare", *TABLES, refused=True)


def test_settings_are_kept_and_used(run, study):
    run("settings", study, "--position", "-33.9, 151.2", "--seconds-per-alert", 60)
    assert run("settings", study, "--json")["position"] == [-33.9, 151.2]
    for more, minutes in (((), 120), (("--seconds-per-alert", 6), 12)):
        found = run("figures", study, "--system", "a", *more, "--json")["by_type"]["fall"]
        assert found["operator_minutes_per_camera_day"] == pytest.approx(minutes)
    light = run("slices", study, "--system", "a", "--by", "daylight", "--json")["by_type"]["fall"]["daylight"]
    assert light["never_covered"] == ["Day", "Twilight"]
    assert "latitude cannot be 151.2" in run("settings", study, "--position", "151.2,-33.9", refused=True)
    assert "not a position" in run("settings", study, "--position", "52,5 13,4", refused=True)
    assert "cannot be nan" in run("settings", study, "--beta", "nan", refused=True)
    assert "'clothing'" in run("slices", study, "--by", "hat", refused=True)


def test_conditions_are_imported_once_listed_and_removed(run, study, tmp_path):
    write_table(
        tmp_path / "weather.csv", "Weather,start,end,camera", ("rain", 0, 250, ""), ("glare", 0, 50, "Gate")
    )
    assert "Added 2 spans" in run("conditions", "import", study, "weather.csv")
    assert "Added 0 spans" in run("conditions", "import", study, "weather.csv")
    by = ("slices", "--by", "condition", "--json")
    assert run(*by, study, "--system", "a") == run(*by, *TABLES, "--conditions", "weather.csv")
    run("conditions", "add", study, "fog", "--from", "2026-06-15 01:00", "--to", "2026-06-15 02:00")
    run("conditions", "remove", study, 2)
    assert [each["condition"] for each in run("conditions", "list", study, "--json")] == ["rain", "fog"]
    found = run(*by, study, "--system", "a")["by_type"]["fall"]["condition"]
    assert ([each["events"] for each in found["slices"]], found["never_covered"]) == ([3, 7], ["fog"])
    add = ("conditions", "add", study, "fog", "--from")
    assert "must end after" in run(*add, "2026-06-15 03:00", "--to", "2026-06-15 02:00", refused=True)
    assert "wall clock" in run(*add, "5", "--to", "9", refused=True)
    assert "no condition span 2" in run("conditions", "remove", study, 2, refused=True)


def test_thresholds_that_mislead_are_cautioned(run, study):
    assert "another scale" in run("score", study, "--threshold", 0.5)
    assert "another scale" in run("score", *TABLES, "--threshold", 0.5)
    assert "flatters" in run("figures", study, "--threshold", 70)


def test_baserate(run):
    site = ("baserate", "--cameras", 100, "--events-per-camera-day", 0.001, "--recall", 0.9)
    found = run(*site, "--false-alarms-per-camera-day", 2 / 7, "--json")
    assert found["false_alarms_per_day"] == pytest.approx(28.6, abs=0.05)
    assert round(found["operator_minutes_per_day"]) == 14
    assert (found["detections_per_day"], found["missed_per_day"], found["use"]) == (0.09, 0.01, "search only")
    test = (
        "baserate",
        "--population",
        17_000_000,
        "--prevalence",
        0.001,
        "--recall",
        0.99,
        "--specificity",
        0.99,
    )
    found = run(*test, "--json")
    assert (found["detections_per_day"], found["false_alarms_per_day"]) == (16_830, 169_830)
    assert (found["precision"], found["false_alarms_per_detection"]) == pytest.approx(
        (0.09016, 10.0909), rel=1e-4
    )
    assert "169,830" in run(*test)
    assert "or else --population" in run(*site, refused=True)


def test_the_printed_curve_has_rates_and_marks_the_live_threshold(run, study, tmp_path):
    alerts = [("gate", "fall", *each) for each in ((0, 90), (2000, 70), (100, 60), (200, 20))]
    scored = write_table(tmp_path / "c.csv", "camera,type,start,score", *alerts)
    run("alerts", "import", study, scored, "--system", "c")
    run("alerts", "threshold", study, 50, "--system", "c")
    (live,) = (
        line for line in run("score", study, "--system", "c", "--curve").splitlines() if "live" in line
    )
    assert live.split() == ["60", "2", "8", "1", "20%", "67%", "24.0", "live"]


@pytest.mark.parametrize(("prevalence", "marks"), [(0.001, 7), (1e-7, 1), (0, 0)])
def test_a_days_alerts_are_pictured(run, prevalence, marks):
    test = "--population", 17e6, "--recall", 0.99, "--specificity", 0.99
    assert f"  {'#' * marks:.<80}\n" in run("baserate", *test, "--prevalence", prevalence)
