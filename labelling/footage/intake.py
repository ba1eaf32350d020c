"""Adding footage: find the files, propose a camera and a start for each, and then store what was proposed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from labelling.cameras import Camera, cameras_by_key, check_clock, ensure_cameras
from labelling.clocks import has_clock
from labelling.errors import Progress, Refusal, ignore_progress
from labelling.footage.catalogue import all_recordings, stored_path
from labelling.footage.naming import read_name
from labelling.footage.probe import VIDEO_SUFFIXES, Probe, probe
from labelling.footage.reel import Recording
from labelling.names import counted, listed, name_key, natural_order
from labelling.study import Study
from labelling.tables import parse_time

Probed = dict[Path, Probe | str]
"""For each file, what it holds, or why it cannot be read."""


@dataclass(frozen=True)
class IntakeOptions:
    camera: str | None = None
    start: str | None = None
    """When the first file starts. The others follow it with no gap, in the order of their names."""
    zone: str | None = None
    fps: float | None = None


@dataclass(frozen=True)
class Arrival:
    path: Path
    camera: str
    start: int
    video: Probe


@dataclass
class Proposal:
    fps: float | None
    new: list[Arrival] = field(default_factory=list)
    moved: dict[int, Path] = field(default_factory=dict)
    """Recordings whose file was missing, and where it has turned up."""
    known: list[Path] = field(default_factory=list)
    rejects: dict[Path, str] = field(default_factory=dict)

    def summary(self) -> str:
        cameras = {name_key(arrival.camera) for arrival in self.new}
        parts = [f"{counted(len(self.new), 'new recording')} on {counted(len(cameras), 'camera')}"]
        for files, what in (
            (self.moved, "found again"),
            (self.known, "already added"),
            (self.rejects, "left out"),
        ):
            if files:
                parts.append(f"{counted(len(files), 'file')} {what}")
        return ", ".join(parts)


def probe_files(
    paths: Sequence[Path], fps: float | None = None, progress: Progress = ignore_progress
) -> Probed:
    def attempt(path: Path) -> Probe | str:
        try:
            return probe(path, fps)
        except Refusal as refusal:
            return str(refusal)

    files = sorted(set(_video_files(paths)), key=lambda path: natural_order(str(path)))
    if not files:
        raise Refusal(f"There are no video files in {listed(map(str, paths))}.")
    probed: Probed = {}
    pool = ThreadPoolExecutor(max_workers=4)
    try:
        for path, result in zip(files, pool.map(attempt, files), strict=True):
            probed[path] = result
            progress(len(probed), len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    return probed


def _video_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = (each for each in path.resolve().rglob("[!.]*") if each.suffix.lower() in VIDEO_SUFFIXES)
            yield from filter(Path.is_file, found)
        elif path.is_file():
            yield path.parent.resolve() / path.name
        else:
            raise Refusal(f"{path} does not exist.")


def propose(study: Study, probed: Probed, options: IntakeOptions) -> Proposal:
    zone = options.zone or study.zone.key
    if options.start and len(probed) > 1 and not options.camera:
        raise Refusal("One start time fits several files only if they are one camera's. Name it (--camera).")
    next_start = parse_time(options.start, zone) if options.start else None
    placing = _Placing(study, probed)
    proposal = Proposal(options.fps)
    for path, video in probed.items():
        try:
            if isinstance(video, str):
                raise Refusal(video)
            named = read_name(path)
            if next_start is None:
                start = _start_from_name(path, named.start, zone)
            else:
                start, next_start = next_start, next_start + video.length
            twin = placing.twin(path, video, start)
            if twin is None:
                camera = options.camera or (named.camera if named.start else placing.clip_name(path))
                proposal.new.append(placing.place(path, video, camera, start))
            elif twin.id and not twin.path.exists():
                proposal.moved[twin.id] = path
            else:
                proposal.known.append(path)
        except Refusal as refusal:
            proposal.rejects[path] = str(refusal)
    return proposal


def _start_from_name(path: Path, text: str | None, zone: str) -> int | None:
    try:
        return parse_time(text, zone) if text else None
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal


class _Placing:
    """What is on each camera's timeline, including the files proposed so far."""

    def __init__(self, study: Study, probed: Probed) -> None:
        self._cameras = cameras_by_key(study)
        self._by_content: dict[str, list[Recording]] = defaultdict(list)
        self._ends: dict[str, int] = {}
        self._stems = Counter(name_key(path.stem) for path in probed)
        recordings = all_recordings(study)
        for key, camera in self._cameras.items():
            for recording in recordings[camera.id]:
                self._note(key, recording)

    def _note(self, camera_key: str, recording: Recording) -> None:
        self._by_content[recording.fingerprint].append(recording)
        self._ends[camera_key] = max(self._ends.get(camera_key, 0), recording.end)

    def twin(self, path: Path, video: Probe, start: int | None) -> Recording | None:
        """The recording that this file is a copy of, unless their names place them at different times."""
        same = self._by_content[video.fingerprint]
        return next((each for each in same if start in (None, each.start) or each.path == path), None)

    def clip_name(self, path: Path) -> str:
        if self._stems[name_key(path.stem)] == 1 and name_key(path.stem) not in self._ends:
            return path.stem.strip()
        for depth in range(2, len(path.parts)):
            name = "/".join([*path.parts[-depth:-1], path.stem])
            if name_key(name) not in self._ends:
                return name
        return path.as_posix()

    def place(self, path: Path, video: Probe, camera: str, start: int | None) -> Arrival:
        key = name_key(camera)
        if start is None:
            start = 0 if key in self._cameras and self._cameras[key].has_clock else self._ends.get(key, 0)
        try:
            check_clock(self._cameras.setdefault(key, Camera(0, camera, has_clock(start))), has_clock(start))
        except Refusal as refusal:
            raise Refusal(
                f"{path}: {refusal} Give another camera (--camera) or a start (--start)."
            ) from refusal
        self._note(key, Recording(0, path, video.fingerprint, start, video.length))
        return Arrival(path, self._cameras[key].name, start, video)


def accept(study: Study, proposal: Proposal) -> None:
    if not proposal.new and not proposal.moved:
        return
    with study.edit("add footage", files=len(proposal.new), found_again=len(proposal.moved)) as edit:
        cameras = ensure_cameras(study, edit, ((each.camera, has_clock(each.start)) for each in proposal.new))
        rows = (
            {
                "id": number,
                "camera": cameras[name_key(arrival.camera)].id,
                "path": stored_path(study, arrival.path),
                "fingerprint": arrival.video.fingerprint,
                "start": arrival.start,
                "length": arrival.video.length,
                "fps": proposal.fps if arrival.video.raw else None,
            }
            for number, arrival in enumerate(proposal.new, edit.next_id("recordings"))
        )
        edit.put("recordings", *rows)
        for recording, path in proposal.moved.items():
            edit.change("recordings", recording, path=stored_path(study, path))
