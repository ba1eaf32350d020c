"""Adding footage: propose a camera and a start for each file, and then store what was proposed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from labelling.cameras import Camera, cameras_by_key, check_clock, ensure_cameras
from labelling.clocks import SECOND, has_clock
from labelling.errors import Refusal
from labelling.footage.catalogue import camera_clocks, stored_path
from labelling.footage.finding import Probed, probe_files
from labelling.footage.layouts import users_layout
from labelling.footage.lengths import find_misfits, streams
from labelling.footage.naming import Named, read_name
from labelling.footage.options import STRETCH, IntakeOptions, Query
from labelling.footage.repeated_hour import settle_repeats
from labelling.footage.starts import Finding, find_starts
from labelling.names import counted, name_key
from labelling.study import Row, Study
from labelling.video.probe import Probe

__all__ = ["Arrival", "IntakeOptions", "Probed", "Proposal", "accept", "probe_files", "propose"]

_STREAM = re.compile(r"[-_ .](?:main|sub)(?:[-_ ]?stream)?$", re.IGNORECASE)
_SAME_TIME = Query(
    "the same time as another file of the camera, which counts once. "
    "If they are different cameras, add each under its own name."
)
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


@dataclass
class Proposal:
    new: list[Arrival] = field(default_factory=list)
    moved: dict[int, Path] = field(default_factory=dict)
    """Recordings whose file was missing, and where it has turned up."""
    known: list[Path] = field(default_factory=list)
    rejects: dict[Path, str] = field(default_factory=dict)
    questions: dict[Query, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """These files are left out until the user has answered."""
    notes: dict[Query, list[Path]] = field(default_factory=lambda: defaultdict(list))

    def summary(self) -> str:
        cameras = {name_key(arrival.camera) for arrival in self.new}
        parts = [f"{counted(len(self.new), 'new recording')} on {counted(len(cameras), 'camera')}"]
        for count, what in (
            (len(self.moved), "found again"),
            (len(self.known), "already added"),
            (sum(map(len, self.questions.values())), "waiting for an answer"),
            (len(self.rejects), "left out"),
        ):
            if count:
                parts.append(f"{counted(count, 'file')} {what}")
        return ", ".join(parts)


def propose(study: Study, probed: Probed, options: IntakeOptions) -> Proposal:
    proposal, timelines = Proposal(), _Timelines(study, probed)
    findings = _read_names(probed, options, proposal)
    _name_cameras(findings, options, timelines.cameras)
    if options.start:
        _follow_on(findings, options.start, options, study)
    else:
        find_starts(findings, options, study.zone)
        for key in {name_key(each.camera) for each in findings if len(each.starts) == 2}:
            of_camera = [each for each in findings if name_key(each.camera) == key]
            settle_repeats(of_camera, timelines.spans(key), options)
    for each in findings:
        twin = timelines.twin(each)
        if twin and twin["id"] and not (study.path.parent / twin["path"]).exists():
            proposal.moved.setdefault(twin["id"], each.path)
        elif twin:
            proposal.known.append(each.path)
        elif each.question:
            proposal.questions[each.question].append(each.path)
        else:
            try:
                proposal.new.append(timelines.place(each, options))
            except Refusal as refusal:
                proposal.rejects[each.path] = f"{each.path}: {refusal} Give another camera or a start."
                continue
            for note in each.notes:
                proposal.notes[note].append(each.path)
    _check_lengths(proposal, timelines.rows, options)
    return proposal


def _read_names(probed: Probed, options: IntakeOptions, proposal: Proposal) -> list[Finding]:
    pattern, findings = users_layout(options.pattern) if options.pattern else None, []
    for path, video in probed.items():
        if isinstance(video, str):
            proposal.rejects[path] = video
        elif named := read_name(path, pattern):
            findings.append(Finding(path, video, named))
        else:
            proposal.rejects[path] = f"{path} does not fit the pattern."
    return findings


def _name_cameras(findings: Sequence[Finding], options: IntakeOptions, known: Iterable[str]) -> None:
    """Two recorders' `ch1` are two cameras, and `gate_main` and `gate_sub` are one."""
    names = {*known, *(name_key(each.named.camera) for each in findings)}
    streams_of = Counter(_STREAM.sub("", name) for name in names)
    recorders = Counter(camera for camera, _ in {(f.named.camera, f.named.recorder) for f in findings})

    def camera(named: Named) -> str:
        in_full, plain = f"{named.recorder} {named.camera}".strip(), _STREAM.sub("", named.camera)
        if named.recorder and (recorders[named.camera] > 1 or name_key(in_full) in names):
            return in_full
        return plain if streams_of[name_key(plain)] > 1 else named.camera

    for each in findings:
        each.camera = (options.camera or "").strip() or camera(each.named)


def _follow_on(findings: Sequence[Finding], typed: str, options: IntakeOptions, study: Study) -> None:
    from labelling.tables import parse_time  # It loads pandas, which names do not need.

    if len({name_key(each.camera) for each in findings}) > 1:
        raise Refusal("One start time fits several files only if they are one camera's. Name the camera.")
    zone = options.zone or study.zone.key
    start, starts = parse_time(typed, zone), dict[str, int]()
    for each in findings:
        if each.video.fingerprint not in starts:  # A copy takes no time of its own.
            starts[each.video.fingerprint], start = start, start + each.video.length
        each.starts, each.zone = [starts[each.video.fingerprint]], zone
        each.how = "Given" if each is findings[0] else "Follows the file before"


def _check_lengths(proposal: Proposal, rows: Sequence[Row], options: IntakeOptions) -> None:
    paths = {id(arrival.row): arrival.path for arrival in proposal.new}
    rows = [row for row in rows if has_clock(row["stated_start"])]
    misfits = [each for each in find_misfits(rows) if id(each.row) in paths]
    if options.stretch:
        for each in misfits:
            each.row.update(length=each.expected, length_settled=True)
    elif misfits:
        query = Query(f"{misfits[0].words}. It may play at the wrong speed, or be cut short.", (STRETCH,))
        proposal.notes[query] = [paths[id(each.row)] for each in misfits]
    for one, other in (pair for stream in streams(rows) for pair in pairwise(stream)):
        shared = one["stated_start"] + min(one["length"], 3 * SECOND) - other["stated_start"]
        if shared > min(one["length"], 3 * SECOND) / 2 and (
            path := paths.get(id(other)) or paths.get(id(one))
        ):
            proposal.notes[_SAME_TIME].append(path)


class _Timelines:
    """What each camera has, including the files proposed so far."""

    def __init__(self, study: Study, probed: Probed) -> None:
        self.cameras = cameras_by_key(study)
        self.rows: list[Row] = []
        self._study = study
        self._copies: dict[tuple[str, object], Row] = {}
        self._ends: dict[str, int] = {}
        self._stems = Counter(name_key(path.stem) for path in probed)
        keys = {camera.id: key for key, camera in self.cameras.items()}
        for row in study.rows("SELECT * FROM recordings"):
            self._note(row | {"camera": keys[row["camera"]]})

    def _note(self, row: Row) -> None:
        self.rows.append(row)
        for sign in (None, row["stated_start"], row["path"]):
            self._copies.setdefault((row["fingerprint"], sign), row)
        self._ends[row["camera"]] = max(self._ends.get(row["camera"], 0), row["stated_start"] + row["length"])

    def spans(self, camera_key: str) -> list[tuple[int, int]]:
        rows = (row for row in self.rows if row["camera"] == camera_key)
        return [(row["stated_start"], row["stated_start"] + row["length"]) for row in rows]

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
        self._note(row)
        return Arrival(file.path, self.cameras[key].name, file.how or "Plain clip", video, row)


def accept(study: Study, proposal: Proposal) -> None:
    if not proposal.new and not proposal.moved:
        return
    with study.edit("add footage", files=len(proposal.new), found_again=len(proposal.moved)) as edit:
        cameras = ensure_cameras(study, edit, ((each.camera, has_clock(each.start)) for each in proposal.new))
        clocks, rows = camera_clocks(study), []
        for number, arrival in enumerate(proposal.new, edit.next_id("recordings")):
            camera = cameras[arrival.row["camera"]].id
            start = int(clocks[camera].true_times(arrival.start)) if camera in clocks else arrival.start
            rows.append(arrival.row | {"id": number, "camera": camera, "start": start})
        edit.put("recordings", *rows)
        for recording, path in proposal.moved.items():
            edit.change("recordings", recording, path=stored_path(study, path))
