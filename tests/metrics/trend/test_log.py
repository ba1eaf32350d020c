from datetime import date
from zoneinfo import ZoneInfo

from labelling.clocks import HOUR
from metrics.trend.log import Entry, Sieve, read_log
from tests.studies import NOON


def test_entries_are_in_words_and_filtered(study, run):
    with study.edit("import alerts", by="Zoë", system="Acme", file="week 1.csv"):
        pass
    with study.edit("freeze plan"):
        pass
    assert [each[2:] for each in read_log(study)[:2]] == [
        ("Mia", "Froze plan", ""),
        ("Zoë", "Imported alerts", "system: Acme; file: week 1.csv; entered by: Mia"),
    ]
    for wanted in (("--person", "ZOË"), ("--action", "import alerts"), ("--text", "acme WEEK")):
        assert [each["number"] for each in run("log", study.path, *wanted, "--json")] == [3]
    assert [each["number"] for each in run("log", study.path, "--last", 2, "--json")] == [3, 4]
    assert run("log", study.path, "--to", "2001-01-01", "--json") == []
    assert "not a day" in run("log", study.path, "--from", "3/4/26", refused=True)


def test_days_are_the_studys_own():
    entries = [Entry(hours, NOON + hours * HOUR, "", "", "") for hours in (-15, -14, 9, 10)]
    day = Sieve(first_day=date(2026, 6, 14), last_day=date(2026, 6, 14))
    assert [each.number for each in day.apply(entries, ZoneInfo("Europe/Berlin"))] == [-14, 9]


def test_a_damaged_entry_can_still_be_read(study):
    with study.transaction():
        study.db.execute("UPDATE log SET detail = '[oops', person = NULL WHERE id = 2")
    assert read_log(study)[0].about == "[oops"
