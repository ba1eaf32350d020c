"""The log, filtered, and the check of the study against it."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, frame, named, refill, row, say, text
from labelling.errors import Refusal
from labelling.names import counted, natural_order
from metrics.audit import PROVES, Audit, chain_fingerprint, verify_study
from metrics.trend.log import Entry, Sieve, parse_day

_TYPING_PAUSE_MS = 200


class LogTab(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._entries: Sequence[Entry] = ()
        self.person, self.action = named(QComboBox(), "Person"), named(QComboBox(), "Action")
        self.first_day = named(QLineEdit(placeholderText="YYYY-MM-DD"), "First day")
        self.last_day = named(QLineEdit(placeholderText="YYYY-MM-DD"), "Last day")
        self.search = named(QLineEdit(placeholderText="Search the log", clearButtonEnabled=True), "Search")
        self.count, self.rows = text("", "muted"), Rows("Log")
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(self._filter)
        for editor in (self.search, self.first_day, self.last_day):
            editor.textChanged.connect(lambda: pause.start())
        for box, width in ((self.person, 150), (self.action, 200)):
            box.currentIndexChanged.connect(self._filter)
            box.setFixedWidth(width)
        for editor in (self.first_day, self.last_day):
            editor.setFixedWidth(112)
        days = (text("From", "muted"), self.first_day, text("to", "muted"), self.last_day)
        filters = row(self.search, self.person, self.action, *days, grow=self.search)
        self.setLayout(column(filters, self.rows, self.count, self._make_card(), spacing=10, grow=self.rows))

    def _make_card(self) -> QWidget:
        self.fingerprint, self.finding = text(), text(wrap=True)
        self.finding.hide()
        self.noted = named(
            QLineEdit(placeholderText="An earlier fingerprint to look for"), "Earlier fingerprint"
        )
        self.noted.setFixedWidth(240)
        self.noted.returnPressed.connect(self._check)
        top = row(
            column(text("FINGERPRINT", "caption"), self.fingerprint, spacing=2),
            button("Copy", self._copy),
            STRETCH,
            self.noted,
            button("Check the study", self._check, "primary"),
        )
        return frame(column(top, self.finding, text(PROVES, "muted", wrap=True), margin=12), "card")

    @property
    def newest(self) -> int:
        return self._entries[0].number if self._entries else 0

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        refill(self.person, ["Anyone", *sorted({each.person for each in entries}, key=natural_order)])
        refill(self.action, ["Any action", *sorted({each.action for each in entries})])
        if (fingerprint := chain_fingerprint(self._pilot.study)) != self.fingerprint.text():
            self.fingerprint.setText(fingerprint)
            say(self.finding, "")
        self._filter()

    def _filter(self) -> None:
        person, action = (
            box.currentText() if box.currentIndex() else "" for box in (self.person, self.action)
        )
        zone = self._pilot.study.zone
        try:
            days = parse_day(self.first_day.text()), parse_day(self.last_day.text())
            shown = Sieve(person, action, *days, self.search.text()).apply(self._entries, zone)
        except Refusal as refusal:
            say(self.count, str(refusal), "warn")
            return
        self.rows.show_rows(
            shown,
            Column("Entry", lambda each: f"{each.number:,}", numeric=True),
            Column("When", lambda each: each.when(zone)),
            Column("Who", lambda each: each.person),
            Column("What", lambda each: each.action),
            Column("Details", lambda each: each.about),
        )
        part = f"{len(shown):,} of " * (len(shown) < len(self._entries))
        total = counted(len(self._entries), "entry", "entries")
        say(self.count, f"{part}{total}, the newest first. Times are in {zone.key}.", "muted")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.fingerprint.text())
        self._pilot.announced.emit("Copied. Send the fingerprint to someone who will keep it.")

    def _check(self) -> None:
        noted = self.noted.text()
        self._pilot.work(
            "Checking the study…",
            lambda study, _: verify_study(study, noted),
            self._show_audit,
            lambda refusal: say(self.finding, str(refusal), "bad"),
        )

    def _show_audit(self, audit: Audit) -> None:
        self.fingerprint.setText(audit.fingerprint)
        say(self.finding, audit.verdict, "good" if audit.sound else "bad")
