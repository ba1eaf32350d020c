"""Other cameras beside the one under review, to follow an event across views."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.player.grid import MOST_OTHERS, Grid
from gui.player.player import Player
from gui.review.keys import Bindings
from gui.review.prompt import Field, Prompt
from gui.work import Job
from labelling.cameras import list_cameras
from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.reviews.review import Review
from labelling.scan.plan import reels_within


class Views(QObject):
    said = Signal(str, str)

    def __init__(self, window: QWidget, player: Player, prompt: Prompt, bindings: Bindings) -> None:
        super().__init__(window)
        self._window, self._player, self._prompt, self._key = window, player, prompt, bindings.hint
        self.grid = Grid(player)
        self.shown: list[str] = []
        self._chosen: dict[int, list[str]] = {}
        self._job: Job | None = None

    def open(self, review: Review) -> None:
        self._review = review
        self._show({})

    def toggle(self) -> None:
        if self.shown or self._job:
            self._show({})
        else:
            self._find(self._show_usual)

    def choose(self) -> None:
        self._player.pause()
        self._find(self._ask)

    def _find(self, then: Callable[[dict[str, Reel]], None]) -> None:
        """Call back with the other cameras that have footage at this moment."""
        task, study, now = self._review.task, self._review.study, self._player.time
        if not task.camera.has_clock:
            raise Refusal("A clip has no clock, so no other view can be lined up with it.")
        start, end = task.with_leads

        def load(_: object) -> dict[str, Reel]:
            with study.again().blindfold() as own:
                reels = reels_within(own, min(start, now), max(end, now + 1))
                others = (
                    each for each in list_cameras(own) if each.id in reels and each.id != task.camera.id
                )
                return {each.name: reels[each.id] for each in others if reels[each.id].at(now)}

        def found(reels: dict[str, Reel]) -> None:
            self._job = None
            then(reels) if reels else self.said.emit("No other camera has footage at this moment.", "warn")

        if self._job:
            self._job.abandon()
        self._job = Job(self._window, load, found)

    def _usual(self, reels: dict[str, Reel]) -> list[str]:
        chosen = [name for name in self._chosen.get(self._review.task.camera.id, ()) if name in reels]
        return chosen or list(reels)[:MOST_OTHERS]

    def _show_usual(self, reels: dict[str, Reel]) -> None:
        self._show({name: reels[name] for name in self._usual(reels)})
        words = f"Only {self._review.task.blind_name} counts as watched."
        if len(reels) > len(self.shown):
            words += (
                f" Showing {len(self.shown)} of {len(reels)} others: {self._key('choose_views')} chooses."
            )
        self.said.emit(words, "")

    def _ask(self, reels: dict[str, Reel]) -> None:
        def keep(names: list[str]) -> None:
            self._chosen[self._review.task.camera.id] = list(dict.fromkeys(filter(None, names)))
            self._show_usual(reels)

        names = [*self._usual(reels), *[""] * MOST_OTHERS][: min(len(reels), MOST_OTHERS)]
        titles = ["Cameras", *[""] * MOST_OTHERS]
        self._prompt.ask(
            [Field(title, name, ["", *reels]) for title, name in zip(titles, names, strict=False)], keep
        )

    def _show(self, reels: dict[str, Reel]) -> None:
        if self._job:
            self._job.abandon()
        self._job, self.shown = None, list(reels)
        self.grid.show_others(list(reels.items()))
