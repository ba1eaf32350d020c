import shutil

from PySide6.QtWidgets import QLabel, QPlainTextEdit

from gui.pack_window import PackWindow
from gui.pilot.packs.form import PackForm
from gui.pilot.packs.panel import PacksPanel
from gui.pilot.window import PilotWindow
from labelling.packs.register import standings
from labelling.reviews.labels import load_labels
from labelling.standard import current_standard
from tests.gui.driving import PATIENCE, bring_up, click, drop, press, settle, type_into, visible
from tests.pack_maker import assign, finish, make_pack
from tests.studies import FRAME, at, gate_study


def state_becomes(qtbot, panel, state):
    qtbot.waitUntil(lambda: [each.state for each in panel.packs.items] == [state], timeout=PATIENCE)


def test_a_pack_is_made_reviewed_elsewhere_merged_and_recalled(qtbot, window, page, tmp_path):
    with gate_study(tmp_path / "site") as study:
        assign(study, (20, 22))
    window.open_study(study.path)
    review_page = page("Review")
    review_page.tabs.setCurrentWidget(review_page.packs)
    panel = visible(qtbot, window, PacksPanel)
    click(qtbot, panel, "Make a pack…")
    form = visible(qtbot, window, PackForm)
    assert not form.confirm.isEnabled()
    type_into(form.reviewer, "Ana")
    visible(qtbot, form, QLabel, lambda each: each.text() == "1 task, 2 s to review, about 1 MB.")
    click(qtbot, form, "Make the pack")
    state_becomes(qtbot, panel, "out")

    laptop = shutil.move(tmp_path / "site" / "pack-1-ana", tmp_path / "laptop")
    hers = bring_up(qtbot, PilotWindow())
    drop(hers, laptop)
    qtbot.waitUntil(lambda: isinstance(hers.review_window, PackWindow), timeout=PATIENCE)
    review = bring_up(qtbot, hers.review_window)
    visible(qtbot, review, QLabel, lambda each: each.text() == "pack-1-ana.truthreel")
    review.player.seek(at(21))
    press(review, "1", ".", ".", "1")
    settle(qtbot, review.player)
    hers.close()

    drop(bring_up(qtbot, window), laptop / "pack-1-ana.truthreel")
    panel = visible(qtbot, window, PacksPanel)
    state_becomes(qtbot, panel, "partly back")
    (label,) = load_labels(window.pilot.study, current_standard(window.pilot.study))
    assert (label.person, label.start, label.end) == ("Ana", at(21), at(21) + 2 * FRAME)
    click(qtbot, panel, "Recall…")
    click(qtbot, window, "Recall")
    state_becomes(qtbot, panel, "recalled")


def test_a_conflict_shows_both_sides_and_is_settled_by_a_click(qtbot, window, tmp_path):
    with gate_study(tmp_path / "site") as study:
        assign(study, (0, 2))
        file = make_pack(study, tmp_path / "pack")
    other = shutil.copytree(file.parent, tmp_path / "other")
    finish(file, offset=0.4)
    finish(other, offset=1.2)
    window.open_study(study.path)
    drop(window, file, other)
    panel = visible(qtbot, window, PacksPanel)
    for time in ("12:00:00.400", "12:00:01.200"):
        visible(qtbot, panel, QPlainTextEdit, lambda each, time=time: time in each.toPlainText())
    click(qtbot, panel, "Use this instead")
    state_becomes(qtbot, panel, "all back")
    assert not panel.conflicts.isVisible()
    assert standings(window.pilot.study)[0].conflicts == 0
    assert [each.start for each in load_labels(window.pilot.study, current_standard(window.pilot.study))] == [
        at(1.2)
    ]


def test_opening_a_pack_of_the_open_study_merges_nothing_unasked(qtbot, window, tmp_path):
    with gate_study(tmp_path / "site") as study:
        assign(study, (0, 2))
        file = make_pack(study, tmp_path / "pack")
    finish(file, offset=0.4)
    window.open_study(study.path)
    window.open_study(file)
    click(qtbot, window, "Review in it")
    qtbot.waitUntil(lambda: isinstance(window.review_window, PackWindow), timeout=PATIENCE)
    assert [each.state for each in standings(window.pilot.study)] == ["out"]
    window.review_window.close()
    window.open_study(file)
    click(qtbot, window, "Merge its work")
    state_becomes(qtbot, visible(qtbot, window, PacksPanel), "all back")
