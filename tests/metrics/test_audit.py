import shutil

import pytest

from labelling.cameras import find_camera
from labelling.clock_checks import typed_check
from labelling.errors import Refusal
from labelling.footage.corrections import stretch
from labelling.packs.merging import merge_packs
from labelling.reviews.review import Review
from labelling.tables import ALERTS, read_table
from metrics.alerts.store import list_imports, withdraw_import
from metrics.audit import chain_fingerprint, verify_study
from metrics.clocks.checks import add_check
from metrics.schema import open_as_manager
from metrics.systems import set_live_threshold
from tests.pack_maker import assign, finish, make_pack, mark, sign_off
from tests.studies import at, gate_study, import_table, write_table


def take_alerts(study, name, *alerts):
    path = write_table(study.path.with_name(name), "camera,type,start,score,zone", *alerts)
    return import_table(study, "Acme", read_table(path, ALERTS)).system


@pytest.fixture(scope="module")
def worked_on(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    with gate_study(folder / "site") as study:
        assign(study, (1, 3))
        pack = make_pack(study, folder / "packs")
        finish(pack)
        merge_packs(study, [pack])
        review = Review(study, *assign(study, (5, 7)))
        mark(review, at(5.2), at(6))
        review.undo()
        review.redo()
        sign_off(review)
        stretch(study, {1: 0.5})
        check = typed_check("2026-06-14 12:00:00", None, 2, "UTC", False, "")
        add_check(study, None, [find_camera(study, "gate")], check)
        system = take_alerts(study, "wrong.csv", ("gate", "fall", 9, 0.1, "c"))
        for _ in range(2):
            take_alerts(study, "week.csv", ("gate", "fall", 1, 0.9, 'é\\"'), ("gate", "fall", 5, "", "b"))
        withdraw_import(study, system, list_imports(study, system)[0])
        take_alerts(study, "quiet.csv")
        add_check(study, system, [], check)
        set_live_threshold(study, system, 0.5)
        return study.path


@pytest.fixture
def study(worked_on, tmp_path):
    with open_as_manager(shutil.copyfile(worked_on, tmp_path / "copy.truthreel")) as study:
        yield study


def test_every_kind_of_edit_verifies_and_checking_changes_nothing(study):
    before = study.path.read_bytes()
    audit = verify_study(study)
    assert (audit.faults, audit.entries) == ([], study.last_entry())
    assert audit.fingerprint == chain_fingerprint(study) and study.path.read_bytes() == before
    assert {"merge pack", "undo", "stretch footage"} < {
        row["action"] for row in study.rows("SELECT * FROM log")
    }


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("UPDATE log SET person = 'Eve' WHERE id = 3", "breaks at entry 3"),
        ("DELETE FROM log WHERE id = 4", "breaks at entry 4"),
        ("DELETE FROM log WHERE id = (SELECT max(id) FROM log)", "cut short"),
        ("UPDATE labels_history SET start = start + 1 WHERE superseded IS NULL", "records differ"),
        ("DELETE FROM labels_history WHERE superseded IS NULL", "records differ"),
        ("UPDATE labels_history SET superseded = 999 WHERE superseded IS NULL", "holds labels"),
        ("UPDATE imports_history SET superseded = NULL", "records differ"),
        ("INSERT INTO outages_history VALUES (1, 1, 1, 0, 9, 2, NULL)", "holds outages"),
        ("DROP VIEW outages; CREATE VIEW outages AS SELECT 1 AS id", "view of outages"),
        ("UPDATE alerts SET start = start + 1 WHERE id = 4", "from 'week.csv' differ"),
        ("UPDATE alerts SET start = 'noon' WHERE id = 4", "from 'week.csv' differ"),
        ("DELETE FROM alerts WHERE id = 5", "from 'week.csv' differ"),
        ("INSERT INTO alerts (names, row, start, end) VALUES (3, 9, 0, 0)", "1 alert that no import"),
        ("UPDATE alert_names SET type = 'loitering' WHERE id = 3", "names or other columns"),
        ("UPDATE alerts SET extra = '[\"x\"]' WHERE id = 4", "names or other columns"),
        ("INSERT INTO alert_names VALUES (99, 99, 'a', 'b', 1)", "names of alerts that no import"),
        ("UPDATE imports_history SET source = x'00' WHERE id = 3", "stored copy of 'week.csv'"),
    ],
)
def test_a_change_behind_the_logs_back_is_named(study, sql, fault):
    study.db.executescript(sql)
    audit = verify_study(study)
    assert not audit.sound and fault in audit.verdict


def test_the_packed_copy_cannot_vouch_for_the_rows(study):
    take_alerts(study, "packed.csv", ("gate", "fall", 2, 0.9, "a"))
    study.db.executescript("UPDATE alerts SET score = 0.1 WHERE id = (SELECT max(id) FROM alerts)")
    assert verify_study(study).faults == [
        "The alerts from 'packed.csv' differ from those that were imported."
    ]


def test_only_an_earlier_fingerprint_shows_a_clean_cut(study):
    with study.edit("look"):
        entry = study.last_entry() + 1
    noted = chain_fingerprint(study)
    with study.edit("look"):
        pass
    assert verify_study(study, f" {noted.upper()}\n").noted_at == entry
    study.db.executescript(f"DELETE FROM log WHERE id >= {entry}")
    assert verify_study(study).sound and "not in its log" in verify_study(study, noted).verdict
    with pytest.raises(Refusal, match="not a fingerprint"):
        verify_study(study, noted[:6])
