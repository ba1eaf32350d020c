"""A pack's SQLite file. It is built from nothing, so it holds only what is put in here."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from sqlite_utils import Database

from labelling.footage.reel import Recording
from labelling.packs.opening import PACK_MARK
from labelling.packs.register import Pack, Source
from labelling.study import Edit, Row, Study, schema


@dataclass(frozen=True)
class PackClip:
    camera: int
    source: Source
    recording: Recording
    """The clip's file, at its place on the camera's timeline."""


def pack_file(study: Study, pack: Pack, clips: Sequence[PackClip]) -> tuple[bytes, str]:
    """The file, and the hash of its first log entry. That vouches for all that the reviewer is given."""
    cameras = {camera: number for number, camera in enumerate(pack.cameras, 1)}
    about = {"id": pack.id, "name": pack.title, "zone": study.zone.key, "synthetic": study.synthetic}
    with closing(Database(memory=True, execute_plugins=False)) as db:
        db.execute(f"PRAGMA application_id = {study.rows('PRAGMA application_id')[0]['application_id']}")
        db.execute(f"PRAGMA user_version = {PACK_MARK}")
        schema.MIGRATIONS.apply(db)
        with db.atomic():
            edit = Edit(db)
            edit.put("study", about)
            edit.put("packs", {"id": pack.id, "number": pack.number, "reviewer": pack.reviewer})
            edit.put("standards", *study.rows("SELECT * FROM standards ORDER BY id DESC LIMIT 1"))
            edit.put("cameras", *map(_camera, _numbered(study, "cameras", pack.cameras)))
            edit.put("recordings", *_recordings(pack, clips, cameras))
            edit.put("examples", *study.rows("SELECT * FROM examples"))
            zones = [zone for zone in study.rows("SELECT * FROM zones") if zone["camera"] in cameras]
            # The picture that a zone was drawn on is footage from outside the pack.
            edit.put(
                "zones", *(zone | {"camera": cameras[zone["camera"]], "picture": None} for zone in zones)
            )
            for task in _numbered(study, "tasks", pack.tasks):
                # A reviewer is not told that a task is a second opinion.
                edit.put("tasks", task | {"camera": cameras[task["camera"]], "second_of": None})
            edit.write_log(pack.reviewer, "make pack", {})
        return db.conn.serialize(), db.execute("SELECT hash FROM log").fetchone()[0]


def _numbered(study: Study, table: str, ids: Sequence[int]) -> list[Row]:
    """A study's own numbers follow the order of its files and its sampling, so they stay behind."""
    rows = {row["id"]: row for row in study.rows(f"SELECT * FROM {table}")}
    return [rows[each] | {"id": number} for number, each in enumerate(ids, 1)]


def _without_words(row: Row) -> Row:
    return {key: value for key, value in row.items() if not isinstance(value, str | bytes)}


def _camera(row: Row) -> Row:
    # A camera with no clock is named after its file.
    return _without_words(row) | {"name": row["name"] if row["has_clock"] else f"Clip {row['id']}"}


def _recordings(pack: Pack, clips: Sequence[PackClip], cameras: dict[int, int]) -> list[Row]:
    """A clip's own times are already right, so it takes none of its source's rate, stretch or clock."""
    return [
        {
            "id": number,
            "camera": cameras[clip.camera],
            "path": clip.recording.path.relative_to(pack.folder).as_posix(),
            **{name: getattr(clip.recording, name) for name in ("fingerprint", "pixels", "overlay")},
            **dict.fromkeys(("start", "stated_start"), clip.recording.start),
            **dict.fromkeys(("length", "own_length"), clip.recording.length),
        }
        for number, clip in enumerate(clips, 1)
    ]
