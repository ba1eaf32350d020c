"""Changing where recordings lie on the timeline, so that all the work done on them stays on its frames."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from labelling.clock_checks import Clock
from labelling.errors import Refusal
from labelling.footage.catalogue import camera_clocks, recording_from
from labelling.footage.reel import Recording, Reel
from labelling.reviews.tasks import Kind
from labelling.study import Edit, Row, Study


def revise(study: Study, edit: Edit, cameras: Collection[int], changes: Mapping[int, Row]) -> None:
    """Change some recordings of these cameras, by id, and put all of them right by the clock checks."""
    clocks, tasks, backwards = (
        camera_clocks(study),
        _by_camera(study, "tasks", cameras),
        _backward_labels(study),
    )
    # Clock checks alone move no work, so each camera can be done, and its rows freed, before the next.
    for together in [cameras] if changes else [[camera] for camera in cameras]:
        files = _by_camera(study, "recordings", together)
        old = {row["id"]: row for rows in files.values() for row in rows}
        new = {key: row | changes.get(key, {}) for key, row in old.items()}
        _set_true_starts(new.values(), clocks)
        edit.put("recordings", *(row for key, row in new.items() if row != old[key]))
        revision = _Revision(study, edit, old, new)
        revision.carry_work()
        for camera in together:
            revision.carry_tasks(camera, (row["id"] for row in files[camera]), tasks.pop(camera))
        revision.check_cameras()
    if _backward_labels(study) > backwards:
        raise Refusal("A label runs from one file into another, and would end before it starts. Change both.")


def _set_true_starts(recordings: Iterable[Row], clocks: Mapping[int, Clock]) -> None:
    by_camera = defaultdict(list)
    for row in recordings:
        by_camera[row["camera"]].append(row)
    for camera, rows in by_camera.items():
        stated = [row["stated_start"] for row in rows]
        starts = clocks[camera].true_times(stated).tolist() if camera in clocks else stated
        for row, start in zip(rows, starts, strict=True):
            row["start"] = start


def anchored_tables(study: Study) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """Each table whose times are on footage, with each column of recordings and the times that it anchors."""
    for table in (*study.db.views, *study.db.tables):
        columns = table.columns_dict
        anchors: dict[str, list[str]] = {
            name: [name.removesuffix("_recording")]
            if name != "recording"
            else [time for time in ("start", "end", "time") if time in columns]
            for name in columns
            if name == "recording" or name.endswith("_recording")
        }
        if anchors and not table.name.endswith("_history"):
            yield table.name, anchors


def same_frame(time: int, was: Recording, now: Recording) -> int:
    """A media time after the recording's stretch has changed. It rounds as the index of frames does."""
    if was.stretch == now.stretch:
        return time
    own_times = range(round(was.length / was.stretch) + 1)
    own = bisect_right(own_times, time, key=lambda each: round(each * was.stretch)) - 1
    return round(max(own, 0) * now.stretch)


def _by_camera(study: Study, table: str, cameras: Collection[int]) -> dict[int, list[Row]]:
    """In one query, since each reads all the tasks."""
    grouped: dict[int, list[Row]] = {camera: [] for camera in cameras}
    for row in study.rows(f"SELECT * FROM {table} WHERE camera IN ({', '.join(map(str, grouped))})"):
        grouped[row["camera"]].append(row)
    return grouped


def _backward_labels(study: Study) -> int:
    (row,) = study.rows(
        """SELECT count(*) AS labels FROM labels l
        LEFT JOIN recordings a ON a.id = l.start_recording LEFT JOIN recordings b ON b.id = l.end_recording
        WHERE l.end + coalesce(b.start, 0) < l.start + coalesce(a.start, 0)"""
    )
    return int(row["labels"])


class _Revision:
    def __init__(self, study: Study, edit: Edit, old: Mapping[int, Row], new: Mapping[int, Row]) -> None:
        self._study, self._edit, self._old, self._new = study, edit, old, new
        self._was = cache(lambda key: recording_from(study, old[key]))
        self._now = cache(lambda key: recording_from(study, new[key]))
        self._stretched = {key for key, row in new.items() if row["length"] != old[key]["length"]}
        self._rehomed = {key for key, row in new.items() if row["camera"] != old[key]["camera"]}
        self._rewritten = self._stretched | self._rehomed
        """Those on which the work has to be rewritten. A new start alone changes no row but their own."""

    def carry_work(self) -> None:
        if not self._rewritten:
            return
        records, db = set(self._study.db.view_names()), self._study.db
        for table, anchors in anchored_tables(self._study):
            rows = self._study.rows(f"SELECT {'' if table in records else 'rowid AS place, '}* FROM {table}")
            touched = [row for row in rows if any(row[anchor] in self._rewritten for anchor in anchors)]
            for row in touched:
                self._carry_row(row, anchors)
            # Undoing an earlier step would bring back a row as it was.
            reviews = {(row.get("review"),) for row in touched}
            db.conn.executemany("DELETE FROM undo_steps WHERE review = ?", reviews)
            if table in records:
                self._edit.put(table, *touched)
            elif touched:
                settings = ", ".join(f'"{key}" = :{key}' for key in touched[0] if key != "place")
                db.conn.executemany(f"UPDATE {table} SET {settings} WHERE rowid = :place", touched)

    def _carry_row(self, row: Row, anchors: Mapping[str, list[str]]) -> None:
        for anchor, times in anchors.items():
            if (key := row[anchor]) in self._rewritten:
                was, now = self._was(key), self._now(key)
                row |= {name: same_frame(row[name], was, now) for name in times if row[name] is not None}
                if row.get("speed"):
                    row["speed"] *= now.stretch / was.stretch
                if "camera" in row:
                    row["camera"] = self._new[key]["camera"]

    def carry_tasks(self, camera: int, recordings: Iterable[int], tasks: list[Row]) -> None:
        """A sampled task is a stretch of true time, and stays. Any other was made to fit its footage."""
        if not self._rehomed and all(task["kind"] == Kind.ASSIGNED for task in tasks):
            return
        reel = Reel(map(self._was, recordings))
        out = {row["id"] for row in self._study.rows("SELECT id FROM tasks_out")}
        for task in tasks:
            pieces = list(reel.cut(task["start"], task["end"]))
            if task["id"] in out and any(piece.recording.id in self._rehomed for piece in pieces):
                raise Refusal("Some of this footage is out in a pack. Merge or recall the pack first.")
            if task["kind"] == Kind.ASSIGNED or not pieces:
                continue
            homes = [self._new[piece.recording.id]["camera"] for piece in pieces]
            home = camera if camera in homes else homes[0]
            kept = [piece for piece, each in zip(pieces, homes, strict=True) if each == home]
            start = min(self._moved(piece.recording, piece.start) for piece in kept)
            end = max(self._moved(piece.recording, piece.end) for piece in kept)
            if (home, start, end) != (camera, pieces[0].start, pieces[-1].end):
                self._edit.change("tasks", task["id"], camera=home, start=start, end=end)
            self._carry_bookmarks(task["id"], reel)

    def _moved(self, was: Recording, time: int) -> int:
        now = self._now(was.id)
        return now.start + same_frame(time - was.start, was, now)

    def _carry_bookmarks(self, task: int, reel: Reel) -> None:
        for mark in self._study.rows(
            "SELECT review, time FROM bookmarks JOIN reviews ON id = review WHERE task = ?", task
        ):
            if was := reel.at(mark["time"]) or reel.at(mark["time"] - 1):
                moved = self._moved(was, mark["time"]), mark["review"]
                self._study.db.execute("UPDATE bookmarks SET time = ? WHERE review = ?", moved)

    def check_cameras(self) -> None:
        """Reviewed time counts for its task's camera, so a task cannot be split between two."""
        if not self._rehomed:
            return
        for table, anchors in anchored_tables(self._study):
            columns = self._study.db[table].columns_dict
            for anchor in anchors:
                if "camera" in columns:
                    owner, joins = "w.camera", ""
                elif "review" in columns:
                    owner, joins = (
                        "t.camera",
                        "JOIN reviews v ON v.id = w.review JOIN tasks t ON t.id = v.task",
                    )
                else:
                    continue
                if self._study.rows(
                    f"""SELECT 1 FROM {table} w JOIN recordings r ON r.id = w.{anchor} {joins}
                    WHERE r.camera != {owner} LIMIT 1"""
                ):
                    raise Refusal(
                        "These files were reviewed in a sampled task, or together with others that would "
                        "stay behind, so they cannot go to another camera. Rename the camera instead."
                    )
