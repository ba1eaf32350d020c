"""The pilot manager's window: the pages down the side, in the order of the work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import qtawesome
from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QStackedWidget

from gui import settings
from gui.keeper import Keeper
from gui.pilot.backups import RestoreForm
from gui.pilot.page import PAGES, Page, Pilot
from gui.pilot.welcome import NewStudyForm, Welcome, choose_study, make_demo
from gui.theme import apply_theme, chosen_theme, offer_themes
from gui.widgets import ask, column, frame, named, row, tell, text
from gui.work import finish_jobs
from labelling.errors import Refusal
from labelling.packs.opening import is_pack, is_pack_of, open_pack
from labelling.standard import current_standard
from labelling.study import SUFFIX, Study
from labelling.study.backups import list_backups
from labelling.study.storage import Lost
from metrics.alerts.suffixes import ALERT_SUFFIXES
from metrics.schema import open_as_manager
from metrics.systems import list_systems

if TYPE_CHECKING:
    from gui.review.window import ReviewWindow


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
        menu = self.menuBar().addMenu("&Study")
        menu.addAction(
            "&New…", QKeySequence.StandardKey.New, lambda: NewStudyForm(self, self.open_study).open()
        )
        menu.addAction("&Open…", QKeySequence.StandardKey.Open, lambda: choose_study(self, self.open_study))
        menu.addAction("Try the &demo", lambda: make_demo(self, self.open_study))
        menu.addAction("&Restore a backup…", lambda: self._choose_backup(None))
        menu.addSeparator()
        menu.addAction("&Close", QKeySequence.StandardKey.Close, self._show_welcome)
        menu.addAction("&Quit", QKeySequence.StandardKey.Quit, self.close)
        offer_themes(self.menuBar().addMenu("&View"), self._change_theme)
        self._show_study(study) if study else self._show_welcome()
        if refusal:
            QTimer.singleShot(0, self, lambda: self.explain_refusal(refusal))

    def open_study(self, path: Path) -> None:
        if is_pack(path):
            self._take_packs([path])
            return
        try:
            study = open_as_manager(path)
        except Refusal as refusal:
            self.explain_refusal(refusal)
        else:
            self._show_study(study)

    def explain_refusal(self, refusal: Exception) -> None:
        if isinstance(refusal, Lost) and list_backups(refusal.path):
            ask(self, str(refusal), {"Restore a backup…": partial(self._choose_backup, refusal.path)})
        else:
            tell(self, str(refusal))

    def _choose_backup(self, study: Path | None) -> None:
        RestoreForm(self, study, self.open_study).open()

    def _backup_refused(self, refusal: Exception) -> None:
        if isinstance(refusal, Lost):
            self.explain_refusal(refusal)
        elif self.pilot:
            self.pilot.announced.emit(f"No backup was made. {refusal}")

    def _change_theme(self) -> None:
        """Pages draw with the colours that they were made with, so they are made again."""
        self._theme = chosen_theme()
        apply_theme(self, self._theme)
        self.open_study(self.pilot.study.path) if self.pilot else self._show_welcome()

    def _show_welcome(self) -> None:
        self._close_study()
        welcome = Welcome()
        welcome.study_chosen.connect(self.open_study)
        self.setCentralWidget(welcome)
        self.setWindowTitle("Truthreel")

    def _show_study(self, study: Study) -> None:
        self._close_study()
        study.person = settings.recall("reviewer") or study.person
        settings.note_recent(study.path)
        self.setWindowTitle(f"{study.name} – Truthreel")
        self.pilot = Pilot(study, self, self._theme)
        self._keeper = Keeper(self, study.path, self._backup_refused)
        self.pilot.page_wanted.connect(self.go_to)
        self.pilot.review_wanted.connect(self._review)
        self._navigation, self._stack = named(QListWidget(), "Pages"), QStackedWidget()
        self._navigation.setIconSize(QSize(20, 20))
        self._navigation.setSpacing(1)
        self._navigation.setProperty("role", "plain")
        for number, (title, (icon, _)) in enumerate(PAGES.items(), 1):
            picture = qtawesome.icon(icon, color=self._theme.muted, color_selected=self._theme.accent)
            QListWidgetItem(picture, f" {title}", self._navigation).setToolTip(f"Ctrl+{number}")
            QShortcut(QKeySequence(f"Ctrl+{number}"), self._stack).activated.connect(
                partial(self.go_to, title)
            )
        self._navigation.currentRowChanged.connect(self._show_page)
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
        self.setCentralWidget(frame(row(side, self._stack, spacing=0)))
        self._navigation.setFocus()

    def go_to(self, title: str) -> None:
        self._navigation.setFocus()
        self._navigation.setCurrentRow(list(PAGES).index(title))

    def _show_page(self, position: int) -> None:
        title = list(PAGES)[position]
        if title not in self.pages:
            page: Page[Any] = resolve_name(PAGES[title][1])(self.pilot)
            self.pages[title] = page
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self.pages[title])
        if self.pilot:
            settings.remember("page", f"{title} {self.pilot.study.path}")

    def _review(self, task_id: int | None) -> None:
        from gui.review.window import ReviewWindow

        if self.pilot is None:
            return
        if not current_standard(self.pilot.study).types:
            self.go_to("Standard")
            self.pilot.announced.emit(
                "First say what to look for. Then start reviewing from the Review page."
            )
            return
        self._show_review(partial(ReviewWindow, self.pilot.study.path, self.pilot.study.person, task_id))

    def _show_review(self, make: Callable[[], "ReviewWindow"]) -> None:
        if self.review_window:
            self.review_window.close()
        self.review_window = make()
        self.review_window.closed.connect(self._review_closed)
        self.review_window.show()
        self.review_window.activateWindow()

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
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # The program that the files came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self._take(paths))

    def _take(self, paths: list[Path]) -> None:
        first, suffix = paths[0], paths[0].suffix.lower()
        if all(map(is_pack, paths)):
            self._take_packs(paths)
        elif suffix == SUFFIX:
            self.open_study(first)
        elif self.pilot is None:

            def carry_on(study: Path) -> None:
                self.open_study(study)
                self._take(paths)

            NewStudyForm(self, carry_on).open()
        elif suffix == ".toml":
            self._hand_to("Standard", first)
        elif suffix in (".boris", ".eaf"):
            from gui.pilot.exchange.import_form import LabelsForm

            self.go_to("Review")
            LabelsForm(self.pilot, *paths).open()
        elif all(path.suffix.lower() in ALERT_SUFFIXES for path in paths):
            if len(paths) > 1:
                tell(self, "Drop one table at a time, so that each gets its own preview.")
            elif (current := list(PAGES)[self._navigation.currentRow()]) in ("Alerts", "Measures"):
                self._hand_to(current, first)
            else:
                answers = {
                    "Alerts": lambda: self._hand_to("Alerts", first),
                    "Labels": lambda: self._hand_to("Review", first),
                    "Items, counts or identities": lambda: self._hand_to("Measures", first),
                }
                ask(
                    self,
                    f"Does {first.name} hold a system's alerts, a person's labels, or something else?",
                    answers,
                )
        else:
            self._hand_to("Footage", paths)

    def _take_packs(self, paths: list[Path]) -> None:
        """Returned work of the open study is merged. Any other pack is for reviewing."""
        from gui.pack_window import PackWindow

        if self.pilot and any(is_pack_of(self.pilot.study, path) for path in paths):
            self.go_to("Review")
            self.pages["Review"].take_packs(paths)
        else:
            self._show_review(lambda: PackWindow(open_pack(paths[0])))

    def _hand_to(self, title: str, dropped: Path | list[Path]) -> None:
        self.go_to(title)
        self.pages[title].take(dropped)

    def _close_study(self) -> None:
        if self.review_window:
            self.review_window.close()
        for page in self.pages.values():
            page.shutdown()
        finish_jobs(self)
        if self.pilot:
            self._keeper.stop()
            self._keeper.deleteLater()
            self.pilot.blockSignals(True)
            self.pilot.study.close()
            self.pilot.deleteLater()
        self.pilot, self.pages = None, {}

    def closeEvent(self, event: QCloseEvent) -> None:
        self._close_study()
        settings.save_geometry(self, "pilot")
