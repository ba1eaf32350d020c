"""What each camera has already, and the place on it for a new file."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labelling.cameras import Camera, cameras_by_key, check_clock
from labelling.clocks import has_clock
from labelling.footage.catalogue import stored_path
from labelling.footage.finding import Probed
from labelling.footage.options import IntakeOptions, Query
from labelling.footage.starts import Finding
from labelling.names import name_key
from labelling.study import Row, Study
from labelling.video.probe import Probe

_NEIGHBOURS = 20
"""On each side of the new files: enough to show the pace of each of a camera's streams."""
_SAME_CONTENT = Query(
    "the same content as another file, but named for another time. Check that it is no copy."
)


@dataclass(frozen=True)
class Arrival:
    path: Path
    camera: str
    how: str
    """Where its start came from."""
    video: Probe
    row: Row
    """For the recordings table, with the camera's key in place of its id."""

    @property
    def start(self) -> int:
        return int(self.row["stated_start"])

    @property
    def length(self) -> int:
        return int(self.row["length"])


class Timelines:
    """Files that have been placed count from then on. A site has too many recordings to read them all."""

    def __init__(self, study: Study, probed: Probed) -> None:
        self.cameras = cameras_by_key(study)
        self._study = study
        self._placed: dict[str, list[Row]] = defaultdict(list)
        self._stems = Counter(name_key(path.stem) for path in probed)
        keys = {camera.id: key for key, camera in self.cameras.items()}
        ends = study.tuples("SELECT camera, max(stated_start + length) FROM recordings GROUP BY 1")
        self._ends = {keys[camera]: end for camera, end in ends}
        self._copies: dict[tuple[str, object], Row] = {}
        contents = json.dumps([each.fingerprint for each in probed.values() if isinstance(each, Probe)])
        for row in study.rows(
            "SELECT * FROM recordings WHERE fingerprint IN (SELECT value FROM json_each(?))", contents
        ):
            self._note_copy(row)

    def _note_copy(self, row: Row) -> None:
        for sign in (None, row["stated_start"], row["path"]):
            self._copies.setdefault((row["fingerprint"], sign), row)

    def spans(self, camera_key: str) -> list[tuple[int, int]]:
        """Of the files that the study has."""
        query = "SELECT stated_start, stated_start + length FROM recordings WHERE camera = ?"
        return self._study.tuples(query, self.cameras[camera_key].id) if camera_key in self.cameras else []

    def with_neighbours(self) -> Iterator[Row]:
        """The rows that have been placed, and the study's among and around them."""
        for key, placed in self._placed.items():
            starts = [row["stated_start"] for row in placed]
            for which, *values in (
                ("BETWEEN ? AND ?", min(starts), max(starts)),
                ("< ? ORDER BY stated_start DESC LIMIT ?", min(starts), _NEIGHBOURS),
                ("> ? ORDER BY stated_start LIMIT ?", max(starts), _NEIGHBOURS),
            ):
                query = f"SELECT * FROM recordings WHERE camera = ? AND stated_start {which}"
                for row in self._study.rows(query, self.cameras[key].id, *values):
                    yield row | {"camera": key}
            yield from placed

    def twin(self, file: Finding) -> Row | None:
        """The recording that this file is a copy of, unless their names place them at different times."""
        content = file.video.fingerprint
        if not (first := self._copies.get((content, None))):
            return None
        signs = (stored_path(self._study, file.path), *(file.starts or (None,)))
        twin = next(filter(None, (self._copies.get((content, sign)) for sign in signs)), None)
        if not twin and first["id"] and first["path"].rpartition("/")[2] == file.path.name:
            # It was added in another zone, or has been corrected since.
            gone = not (self._study.path.parent / first["path"]).exists()
            return first if gone or file.named.source == "Name" else None
        return twin

    def _clip_name(self, path: Path) -> str:
        if self._stems[name_key(path.stem)] == 1 and name_key(path.stem) not in self._ends:
            return path.stem.strip()
        for depth in range(2, len(path.parts)):
            name = "/".join([*path.parts[-depth:-1], path.stem])
            if name_key(name) not in self._ends:
                return name
        return path.as_posix()

    def place(self, file: Finding, options: IntakeOptions) -> Arrival:
        video = file.video
        camera = file.camera if file.starts or options.camera else self._clip_name(file.path)
        key = name_key(camera)
        if file.starts:
            [start] = file.starts
        else:
            start = 0 if key in self.cameras and self.cameras[key].has_clock else self._ends.get(key, 0)
        check_clock(self.cameras.setdefault(key, Camera(0, camera, has_clock(start))), has_clock(start))
        if (video.fingerprint, None) in self._copies:
            file.notes.append(_SAME_CONTENT)
        row = {
            "id": 0,
            "camera": key,
            "path": stored_path(self._study, file.path),
            "fingerprint": video.fingerprint,
            "length": video.length,
            "fps": options.fps if video.raw else None,
            "pixels": video.width * video.height,
            "overlay": options.overlay,
            "stated_start": start,
            "zone": file.zone,
            "own_length": video.length,
            "named_length": file.named_length,
            "length_settled": False,
        }
        self._note_copy(row)
        self._placed[key].append(row)
        self._ends[key] = max(self._ends.get(key, 0), start + video.length)
        return Arrival(file.path, self.cameras[key].name, file.how or "Plain clip", video, row)
