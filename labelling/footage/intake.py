"""Adding footage: propose a camera and a start for each file, and then store what was proposed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from labelling.cameras import ensure_cameras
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
from labelling.footage.timelines import Arrival, Timelines
from labelling.names import counted, name_key
from labelling.study import Row, Study
lazy from labelling.tables import parse_time

__all__ = ["Arrival", "IntakeOptions", "Probed", "Proposal", "accept", "probe_files", "propose"]

_STREAM = re.compile(r"[-_ .](?:main|sub)(?:[-_ ]?stream)?$", re.IGNORECASE)
_SAME_TIME = Query(
    "the same time as another file of the camera, which counts once. "
    "If they are different cameras, add each under its own name."
)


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
    proposal, timelines = Proposal(), Timelines(study, probed)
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
    _check_lengths(proposal, timelines.with_neighbours(), options)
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
    if len({name_key(each.camera) for each in findings}) > 1:
        raise Refusal("One start time fits several files only if they are one camera's. Name the camera.")
    zone = options.zone or study.zone.key
    start, starts = parse_time(typed, zone), dict[str, int]()
    for each in findings:
        if each.video.fingerprint not in starts:  # A copy takes no time of its own.
            starts[each.video.fingerprint], start = start, start + each.video.length
        each.starts, each.zone = [starts[each.video.fingerprint]], zone
        each.how = "Given" if each is findings[0] else "Follows the file before"


def _check_lengths(proposal: Proposal, rows: Iterable[Row], options: IntakeOptions) -> None:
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
