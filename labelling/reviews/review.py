"""One person's review of one task. Each method that changes it has reached the disk when it returns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from typing import Any, Literal

from labelling import clocks
from labelling.clocks import show_duration
from labelling.errors import Refusal
from labelling.names import name_key
from labelling.reviews.anchors import anchored_rows, spans_on_timeline
from labelling.reviews.counts import Count, load_counts
from labelling.reviews.labels import Label
from labelling.reviews.lapses import Lapse, amendments
from labelling.reviews.recheck import Recheck
from labelling.reviews.shelves import Shelves
from labelling.reviews.tasks import Kind, Task
from labelling.reviews.watched import Watched
from labelling.spans import Spans
from labelling.standard import Change, EventType, current_standard, standard_version
from labelling.study import Edit, Study, new_id

_UNDOABLE = ("labels", "counts", "unviewable")


class Review:
    def __init__(self, study: Study, task: Task, shelves: Shelves | None = None) -> None:
        self.study, self.task = study, task
        self.standard = current_standard(study)
        self._standard_version = standard_version(study)
        self._shelf = (shelves or Shelves(study)).of(task.camera)
        self.reel = self._shelf.reel
        reviews = study.rows("SELECT * FROM reviews WHERE task = ? ORDER BY standard DESC", task.id)
        mine = next((row for row in reviews if name_key(row["person"]) == name_key(study.person)), None)
        if mine is None:
            mine = {"id": new_id(), "task": task.id, "person": study.person, "signed_at": None}
            with study.edit("start review") as edit:
                edit.put("reviews", mine)
        self.id: str = mine["id"]
        self._in_step_at = study.last_entry()
        amended = amendments(study)
        sent_back = bool(task.redo and amended.since(mine.get("standard")))
        self.signed = mine["signed_at"] is not None and not sent_back
        bookmark = next(iter(study.rows("SELECT * FROM bookmarks WHERE review = ?", self.id)), None)
        self.position: int = bookmark["time"] if bookmark else task.with_leads[0]
        self.active: int = bookmark["active"] if bookmark else 0
        self.recheck = Recheck(study, self.id, self.reel)
        self.watched = Watched(study, self.id, self.reel, self.standard, self.recheck)
        self._load()
        if bookmark and (lapse := amended.since(bookmark["standard"])):
            self._forget(lapse)

    def _forget(self, lapse: Lapse) -> None:
        """What was watched under the old words is to be watched again: all of it, or just the labels."""
        for name, change in lapse.items():
            labelled = Spans(
                (e.start, (e.end or e.start) + 1) for e in self.labels.values() if e.type == name
            )
            self.watched.forget(name, ~Spans() if change == Change.WIDENS else labelled)
        left = self.unwatched()
        self.position = int(left.starts[0]) if left else self.position
        with self.study.transaction():
            self.watched.save(compact=True)
            self.save_progress()

    def _load(self) -> None:
        # A person sees their own labels from neighbouring tasks, and so does not mark one event twice.
        near, self.labels_elsewhere = self._shelf.labels(
            self.study, self.standard, self.id, *self.task.with_leads
        )
        self.labels = {label.id: label for label in near}
        """Those that touch the task, and any that were made while it was open."""
        self._in_order: list[Label] | None = None
        me = name_key(self.study.person)
        counts = load_counts(self.study, self.task.camera.id)
        self.counts = [count for count in counts if name_key(count.person) == me]
        self._load_unviewable()

    def _load_unviewable(self) -> None:
        self._unviewable_rows = spans_on_timeline(self.study, "unviewable", self.id)
        self.marked_unviewable = Spans((row["since"], row["until"]) for row in self._unviewable_rows)

    def labels_in_task(self) -> list[Label]:
        """In order of time."""
        if self._in_order is None:
            self._in_order = sorted(self.labels.values(), key=lambda label: (label.start, label.id))
        return self._in_order

    def open_labels(self, event_type: EventType | None = None) -> list[Label]:
        unended = (label for label in self.labels_in_task() if label.end is None)
        return [label for label in unended if event_type is None or label.type == event_type.name]

    def unviewable(self) -> Spans:
        return self.marked_unviewable | self.watched.damaged()

    def to_watch(self) -> Spans:
        return self.reel.recorded.crop(*self.task.with_leads)

    def unwatched(self) -> Spans:
        return self.to_watch() - self.watched.for_every_type() - self.unviewable()

    def to_sweep(self) -> Spans:
        """What trail sheets could still clear. If no type allows them, they guide through the rest."""
        allowed = [each for each in self.standard.types if each.counts_in_trails] or self.standard.types
        return self.to_watch() - self.watched.for_all(allowed) - self.unviewable() - self.recheck.chosen

    def to_recheck(self) -> Spans:
        """What the random check has sent back, and has yet to be played at an ordinary speed."""
        return self.watched.awaiting_check() - self.marked_unviewable

    def start_label(self, event_type: EventType, time: int) -> Label:
        label = Label(self.id, self.study.person, self.task.camera.id, event_type.name, time)
        return self._put("start label", replace(label, after_draw=bool(self.recheck.chosen)))

    def end_label(self, label: Label, time: int) -> Label:
        """Playing in reverse, a reviewer meets the end first, so the two marks may come in either order."""
        return self._put(
            "end label", replace(label, start=min(label.start, time), end=max(label.start, time))
        )

    def move_edge(self, label: Label, edge: Literal["start", "end"], time: int) -> Label:
        start, end = (time, label.end) if edge == "start" else (label.start, time)
        if end is not None and end < start:
            raise Refusal("An event cannot end before it starts.")
        return self._put("trim label", replace(label, start=start, end=end))

    def describe(self, label: Label, **values: Any) -> Label:
        """Change any of `type`, `certain`, `zone`, `attributes` and `note`."""
        return self._put("describe label", replace(label, **values))

    def remove_label(self, label: Label) -> None:
        with self._step("remove label") as edit:
            edit.remove("labels", [label.id])
        del self.labels[label.id]
        self._in_order = None

    def set_count(self, time: int, what: str, value: int | None) -> None:
        """Record how many are in this frame, in place of any earlier count of them there. None removes it."""
        same = [each for each in self.counts if each.time == time and name_key(each.what) == name_key(what)]
        with self._step("count") as edit:
            edit.remove("counts", (each.id for each in same))
            if value is not None:
                count = Count(self.id, self.study.person, self.task.camera.id, time, what, value)
                edit.put("counts", count.to_row(self.reel))
        self._load()

    def set_unviewable(self, spans: Spans) -> None:
        with self._step("mark unviewable") as edit:
            edit.remove("unviewable", (row["id"] for row in self._unviewable_rows))
            self._put_unviewable(edit, spans)
        self._load_unviewable()

    def _put_unviewable(self, edit: Edit, spans: Spans) -> None:
        rows = anchored_rows(self.reel, self._recorded(spans), review=self.id)
        edit.put("unviewable", *({"id": new_id(), **row} for row in rows))

    def _recorded(self, spans: Spans) -> Spans:
        return spans and spans & self.reel.recorded.crop(int(spans.starts[0]), int(spans.ends[-1]))

    def _put(self, action: str, label: Label) -> Label:
        if label != self.labels.get(label.id):
            with self._step(action) as edit:
                edit.put("labels", label.to_row(self.reel))
            self.labels[label.id] = label
            self._in_order = None
        return label

    @contextmanager
    def _step(self, action: str) -> Iterator[Edit]:
        with self._edit(action) as edit:
            yield edit
            self.study.db.execute("DELETE FROM undo_steps WHERE review = ? AND undone", [self.id])
            self.study.db.execute("INSERT INTO undo_steps VALUES (NULL, ?, ?, 0)", [self.id, edit.entry])

    @contextmanager
    def _edit(self, action: str) -> Iterator[Edit]:
        with self.study.edit(action, review=self.id) as edit:
            self._catch_up()
            if self.signed:
                raise Refusal("This task is signed off. Reopen it to change it.")
            yield edit
            self.save_progress()
        self._in_step_at = edit.entry

    def _catch_up(self) -> None:
        """The task may be open in a second window, whose work an edit from stale records would overwrite."""
        since, self._in_step_at = self._in_step_at, self.study.last_entry()
        if since == self._in_step_at:
            return
        for row in self.study.rows(
            "SELECT * FROM reviews_history WHERE added > ? AND id = ?", since, self.id
        ):
            self.signed = row["signed_at"] is not None
        newer = "SELECT id, review FROM {}_history WHERE added > ?1 OR superseded > ?1"
        changes = self.study.rows(" UNION ALL ".join(map(newer.format, _UNDOABLE)), since)
        if any(row["review"] == self.id or row["id"] in self.labels for row in changes):
            self._load()
            raise Refusal("This task was changed in another window, and is now up to date. Try again.")

    def undo(self) -> str | None:
        """Take back the latest step. Gives the id of the label that it concerned, if any."""
        return self._turn("undo", "NOT undone ORDER BY id DESC")

    def redo(self) -> str | None:
        return self._turn("redo", "undone ORDER BY id")

    def _turn(self, action: str, which: str) -> str | None:
        with self._edit(action) as edit:
            steps = self.study.rows(f"SELECT * FROM undo_steps WHERE review = ? AND {which} LIMIT 1", self.id)
            if not steps:
                raise Refusal(f"There is nothing to {action}.")
            involved = edit.revert(steps[0]["entry"], _UNDOABLE)
            turn = "UPDATE undo_steps SET undone = NOT undone, entry = ? WHERE id = ?"
            self.study.db.execute(turn, [edit.entry, steps[0]["id"]])
        self._load()
        return next((row["id"] for row in involved if row["id"] in self.labels), None)

    def save_progress(self) -> None:
        """Store what has been watched, and where the reviewer is."""
        with self.study.transaction():
            self.watched.save()
            bookmark = [self.id, self.position, self.active, clocks.now(), self._standard_version]
            self.study.db.execute("INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?)", bookmark)

    def _countable(self) -> Spans:
        seen = self._recorded(self.watched.for_any_type()) - self.unviewable()
        return seen if self.task.kind == Kind.FREE else seen.crop(self.task.start, self.task.end)

    def labels_that_would_not_count(self) -> list[Label]:
        """Those that start in the task, but in time that has not been watched."""
        unwatched = self.unwatched()
        labels = self.labels_in_task()
        return list(compress(labels, unwatched.covers([label.start for label in labels])))

    def obstacle_to_sign_off(self) -> str | None:
        unwatched = self.unwatched()
        if still_open := self.open_labels():
            return f"An event is still open: {still_open[0].type}. End it or remove it first."
        if due := self.to_recheck():
            return f"The random check has sent back {show_duration(due.length)} for ordinary playback."
        if unwatched and self.task.kind != Kind.FREE:
            return f"{show_duration(unwatched.length)} of this task has not been watched."
        if self.to_watch() - self.marked_unviewable and not self.watched.for_any_type():
            # An unplugged drive must not turn a whole queue into unviewable time by a run of Enter.
            return "Nothing has been watched yet."
        return None

    def draw_check(self) -> None:
        """Once nothing else is in the way of signing off, draw from the time that was only cleared fast."""
        undrawn = (self.watched.only_fast() & self._countable()) - self.recheck.drawn_from
        if undrawn and not self.obstacle_to_sign_off():
            with self._edit("draw random check") as edit:
                self.recheck.draw(edit, undrawn)
            self.recheck.load()

    def sign_off(self) -> None:
        """Vouch that every event in the watched time has been labelled."""
        self.draw_check()
        if obstacle := self.obstacle_to_sign_off():
            raise Refusal(obstacle)
        with self._edit("sign off") as edit:
            self.watched.save(compact=True)
            self._withdraw_time(edit)
            edit.put(
                "reviewed", *({"id": new_id(), **row} for row in self.watched.rows_within(self._countable()))
            )
            self._put_unviewable(edit, self.watched.damaged() - self.marked_unviewable)
            edit.change(
                "reviews",
                self.id,
                signed_at=clocks.now(),
                active=self.active,
                standard=self._standard_version,
            )
        self.signed = True
        self._load_unviewable()

    def _withdraw_time(self, edit: Edit) -> None:
        rows = self.study.rows("SELECT id FROM reviewed WHERE review = ?", self.id)
        edit.remove("reviewed", (row["id"] for row in rows))

    def reopen(self) -> None:
        """Withdraw the sign-off. Labels and watched time stay, and count once it is given again."""
        with self.study.edit("reopen", review=self.id) as edit:
            self._withdraw_time(edit)
            edit.change("reviews", self.id, signed_at=None)
        self.signed = False
