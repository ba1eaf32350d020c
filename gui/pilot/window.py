"""The pilot manager's window: the pages down the side, in the order of the work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
lazy from importlib.metadata import version

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QStackedWidget, QWidget

from gui import settings
from gui.icons import icon
from gui.keeper import Keeper
from gui.pilot.backups import RestoreForm
from gui.pilot.drops import accept_files, take_files, take_packs
from gui.pilot.page import PAGES, Page, Pilot
from gui.pilot.welcome import NewStudyForm, Welcome, choose_study, make_demo
from gui.theme import apply_theme, chosen_theme, offer_themes
from gui.widgets import (
    STRETCH,
    ask,
    bring_forward,
    column,
    frame,
    keep_drops_out_of_text,
    named,
    row,
    tell,
    text,
)
from gui.work import abandon_jobs, after_a_breath, discard_in_turn, once_imported, with_progress
from labelling.errors import Progress, Refusal
from labelling.folders import data_folder
from labelling.packs.opening import is_pack
from labelling.study import Study
from labelling.study.backups import back_up, list_backups
from labelling.study.storage import Lost
from metrics.schema import open_as_manager
from metrics.systems import list_systems
lazy from gui.review.queue import find_opening
lazy from gui.review.window import ReviewWindow
lazy from labelling.standard import current_standard


def _about() -> str:
    return (
        f"Truthreel {version('truthreel')}\n\nWork down the pages at the side, in order. The review window's "
        f"? key lists its keys.\n\nBackups and the log of faults are in {data_folder()}"
    )


class PilotWindow(QMainWindow):
    def __init__(self, study: Study | None = None, refusal: Refusal | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._theme = chosen_theme()
        apply_theme(self, self._theme)
        settings.restore_geometry(self, "pilot")
        self.pilot: Pilot | None = None
        self.pages: dict[str, Any] = {}
        """Those that have been visited. A page is made, and its libraries loaded, only then."""
        self.review_window: ReviewWindow | None = None
        self._faces = QStackedWidget()
        self.setCentralWidget(self._faces)
        menu = self.menuBar().addMenu("&Study")
        menu.addAction(
            "&New…", QKeySequence.StandardKey.New, lambda: NewStudyForm(self, self.open_study).open()
        )
        menu.addAction("&Open…", QKeySequence.StandardKey.Open, lambda: choose_study(self, self.open_study))
        menu.addAction("Try the &demo", lambda: make_demo(self, self.open_study))
        back_up_action = menu.addAction("Make a &backup", self._back_up)
        menu.addAction("&Restore a backup…", lambda: self._choose_backup(None))
        menu.addSeparator()
        menu.addAction("&Close", QKeySequence.StandardKey.Close, self._leave_study)
        menu.addAction("&Quit", QKeySequence.StandardKey.Quit, self.close)
        view = self.menuBar().addMenu("&View")
        self._need_a_study = QActionGroup(self, exclusionPolicy=QActionGroup.ExclusionPolicy.None_)
        self._need_a_study.addAction(back_up_action)
        for number, title in enumerate(PAGES, 1):
            action = view.addAction(title, QKeySequence(f"Ctrl+{number}"), partial(self.go_to, title))
            self._need_a_study.addAction(action)
        view.addSeparator()
        offer_themes(view, self._change_theme)
        self.menuBar().addMenu("&Help").addAction("&About Truthreel", lambda: tell(self, _about()))
        self._show_study(study) if study else self._show_welcome()
        if refusal:
            QTimer.singleShot(0, self, lambda: self.explain_refusal(refusal))

    def open_study(self, path: Path) -> None:
        if is_pack(path):
            take_packs(self, [path], dropped=False)
            return
        try:
            study = open_as_manager(path)
        except Refusal as refusal:
            self.explain_refusal(refusal)
            return
        self._show_study(study)

    def explain_refusal(self, refusal: Exception) -> None:
        if isinstance(refusal, Lost) and list_backups(refusal.path):
            ask(self, str(refusal), {"Restore a backup…": partial(self._choose_backup, refusal.path)})
        else:
            tell(self, str(refusal))

    def _choose_backup(self, study: Path | None) -> None:
        RestoreForm(self, study, self.open_study).open()

    def _back_up(self) -> None:
        if pilot := self.pilot:
            pilot.work(
                "Backing up…",
                lambda study, progress: back_up(study.path, progress),
                lambda backup: pilot.announced.emit(f"Backed up in {backup.file}"),
            )

    def _backup_refused(self, refusal: Exception) -> None:
        if isinstance(refusal, Lost):
            self.explain_refusal(refusal)
        elif self.pilot:
            self.pilot.announced.emit(f"No backup was made. {refusal}")

    def _change_theme(self) -> None:
        """Pages draw with the colours that they were made with, so they are made again."""
        if not self._faces.count():
            return  # One change is under way, and will take the latest choice.
        path = self.pilot.study.path if self.pilot else None

        def restyle() -> None:
            self._theme = chosen_theme()
            apply_theme(self, self._theme)
            self._show_welcome()
            if path:
                self.open_study(path)

        self._clear()
        self._once_cleared(restyle)

    def _show_face(self, face: QWidget) -> None:
        self._faces.setCurrentIndex(self._faces.addWidget(face))

    def _clear(self) -> None:
        """Taking down every page at once would hold the window up."""
        pages = list(self.pages.values())
        self._close_study()
        if face := self._faces.currentWidget():
            self._faces.removeWidget(face)
            for timer in face.findChildren(QTimer):
                timer.stop()
            discard_in_turn([*pages, face])

    def _once_cleared(self, then: Callable[[], object]) -> None:
        """After a breath, and after the last study's pages have gone."""

        def look() -> None:
            leaving = set(self.findChildren(Page)).difference(self.pages.values())
            self._once_cleared(then) if leaving else then()

        after_a_breath(self, look)

    def _leave_study(self) -> None:
        self._close_review()
        self._show_welcome()

    def _show_welcome(self) -> None:
        self._clear()
        welcome = Welcome()
        welcome.study_chosen.connect(self.open_study)
        self._show_face(welcome)
        self.setWindowTitle("Truthreel")
        self._need_a_study.setEnabled(False)

    def _show_study(self, study: Study) -> None:
        if self.review_window and self.review_window.study.path != study.path:
            self._close_review()
        self._clear()
        study.person = settings.recall("reviewer") or study.person
        settings.note_recent(study.path)
        # A restored backup or a copy has the name of its original, and only its file tells them apart.
        self.setWindowTitle(f"{study.path.stem} – Truthreel")
        self._need_a_study.setEnabled(True)
        self.pilot = Pilot(study, self, self._theme)
        self._keeper = Keeper(self, study.path, self._backup_refused)
        self.pilot.page_wanted.connect(self.go_to)
        self.pilot.review_wanted.connect(self._review)
        self._navigation, self._stack = named(QListWidget(), "Pages"), QStackedWidget()
        self._stack.addWidget(frame(row(STRETCH, text("Loading…", "muted"), STRETCH)))
        self._navigation.setIconSize(QSize(20, 20))
        self._navigation.setSpacing(1)
        self._navigation.setProperty("role", "plain")
        for number, (title, (name, _)) in enumerate(PAGES.items(), 1):
            picture = icon(name, self._theme.muted, selected=self._theme.accent)
            QListWidgetItem(picture, f" {title}", self._navigation).setToolTip(f"Ctrl+{number}")
        self._navigation.currentRowChanged.connect(lambda position: self._show_page(list(PAGES)[position]))
        about = column(
            text(study.name, "heading", wrap=True), text(study.zone.key, "muted"), spacing=2, margin=8
        )
        if study.synthetic:
            about.addWidget(text("Synthetic data", "warn"))
        side = frame(column(about, self._navigation, margin=10), "side")
        side.setFixedWidth(168)
        last, _, of_study = settings.recall("page").partition(" ")
        usual = "Results" if list_systems(study) else "Footage"
        self.go_to(last if last in PAGES and of_study == str(study.path) else usual)
        self._show_face(frame(row(side, self._stack, spacing=0)))
        self._navigation.setFocus()

    def go_to(self, title: str, then: Callable[[Any], object] | None = None) -> None:
        """`then` is given the page, once there is one."""
        self._navigation.setFocus()
        with QSignalBlocker(self._navigation):
            self._navigation.setCurrentRow(list(PAGES).index(title))
        self._show_page(title, then)

    def _show_page(self, title: str, then: Callable[[Any], object] | None = None) -> None:
        def make(kind: Callable[[Pilot | None], Page[Any]]) -> None:
            if title not in self.pages:
                self.pages[title] = kind(self.pilot)
                keep_drops_out_of_text(self.pages[title])
            after_a_breath(self, show)

        def show() -> None:
            page = self.pages[title]
            if self._stack.indexOf(page) < 0:
                self._stack.addWidget(page)
            if title == self.chosen_page:
                self._stack.setCurrentWidget(page)
            if then:
                after_a_breath(self, lambda: then(page))

        if title in self.pages:
            show()
        else:
            self._stack.setCurrentIndex(0)
            once_imported(self, PAGES[title][1], lambda kind: self._once_cleared(partial(make, kind)))
        if self.pilot:
            settings.remember("page", f"{title} {self.pilot.study.path}")

    @property
    def chosen_page(self) -> str:
        return list(PAGES)[self._navigation.currentRow()]

    def _review(self, task_id: int | None) -> None:
        if (pilot := self.pilot) is None:
            return
        path, person = pilot.study.path, pilot.study.person

        def prepare(_: Progress) -> Callable[[], ReviewWindow] | None:
            with Study(path, person).blindfold() as study:
                if not current_standard(study).types:
                    return None
                return partial(ReviewWindow, path, person, find_opening(study, task_id))

        def show(make: Callable[[], ReviewWindow] | None) -> None:
            if make:
                self.show_review(make)
            else:
                advice = "First say what to look for. Then start reviewing from the Review page."
                self.go_to("Standard", lambda _: pilot.announced.emit(advice))

        self._close_review()  # It saves where it had got to.
        with_progress(self, "Opening the review window…", prepare, show)

    def show_review(self, make: Callable[[], ReviewWindow]) -> None:
        self._close_review()
        self.review_window = window = make()
        window.closed.connect(self._review_closed)
        after_a_breath(window, lambda: bring_forward(window))

    def _close_review(self) -> None:
        if self.review_window:
            self.review_window.close()

    def _review_closed(self) -> None:
        if self.review_window:
            self.review_window.deleteLater()
            self.review_window = None
        if self.pilot:
            self.pilot.edited.emit()

    def changeEvent(self, event: QEvent) -> None:
        # The review window or a command may have changed the study meanwhile.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.pilot:
            try:
                self.pilot.study.last_change()
            except Refusal as refusal:
                # Closing a message box would bring us back here, for ever.
                self.pilot.announced.emit(str(refusal))
            else:
                self.pilot.edited.emit()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := accept_files(event):
            # The program that the files came from waits until this returns.
            QTimer.singleShot(0, self, lambda: take_files(self, paths))

    def _close_study(self) -> None:
        for page in self.pages.values():
            page.shutdown()
        abandon_jobs(self)
        if self.pilot:
            self._keeper.finish()
            self._keeper.deleteLater()
            self.pilot.blockSignals(True)
            self.pilot.study.close()
            self.pilot.deleteLater()
        self.pilot, self.pages = None, {}

    def closeEvent(self, event: QCloseEvent) -> None:
        self._close_review()
        self._clear()
        settings.save_geometry(self, "pilot")
