"""NIST's ActEV annotations: for each activity and file, the frames at which it goes on and off."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from labelling.errors import Refusal
from labelling.exchange.found import BadRecord, Choices, Found, Mark, Media, Viewing
from labelling.exchange.json_files import Frame, Record, frame_start, load_json
from labelling.names import counted, listed
from labelling.spans import Spans

_Signal = dict[Frame, bool]


class _Status(Record):
    status: str


class _Report(Record):
    statuses: dict[str, _Status] = Field({}, alias="fileStatuses")


class _Document(Record):
    activities: list[Any]
    files: list[str] = Field([], alias="filesProcessed")
    report: _Report = Field(_Report(fileStatuses={}), alias="processingReport")


class _Activity(Record):
    activity: str
    localization: dict[str, _Signal] = Field(min_length=1)
    confidence: float = Field(1, alias="presenceConf")


class _Indexed(Record):
    framerate: Annotated[float, Field(ge=0.001, le=10_000)]
    selected: _Signal = Field(default_factory=dict)


def read_actev(path: Path, document: object, choices: Choices) -> Found:
    top, index, found = _Document.model_validate(document), _file_index(path), Found()
    failed = [name for name, each in top.report.statuses.items() if each.status != "success"]
    viewings: dict[str, Viewing] = {}

    def rate(name: str) -> float:
        if fps := choices.fps or (index[name].framerate if name in index else None):
            return fps
        raise Refusal(
            f"it counts frames, and nothing gives the rate of '{name}'. "
            "Put its file-index.json beside it, or give the frame rate (--fps)."
        )

    def viewing(name: str) -> Viewing:
        if name not in viewings:
            selected = index[name].selected if name in index else {}
            # An index may select everything from one frame on, and never switch off.
            part = Spans(_stretches(selected | {10**9: False}, rate(name))) if selected else None
            viewings[name] = found.add(Viewing(name, (Media(name),), Spans() if name in failed else part))
        return viewings[name]

    for name in top.files:
        viewing(name)
    scored = divided = 0
    for number, record in enumerate(top.activities, 1):
        with found.record(place := f"activity {number}"):
            each = _Activity.model_validate(record)
            marks = [
                Mark(place, viewing(name), each.activity, *stretch)
                for name, signal in each.localization.items()
                for stretch in _stretches(signal, rate(name))
            ]
            found.marks += marks
            scored += each.confidence != 1
            divided += len(marks) > 1
    if scored:
        found.notes.append(
            "Its activities have confidence scores, as a system's output does. "
            "If no person made them, import them as alerts."
        )
    if divided:
        found.notes.append(f"Made a label for each part of {counted(divided, 'activity', 'activities')}.")
    if failed:
        found.notes.append(f"It says that {listed(failed)} failed, which is not the same as watched.")
    return found


def _file_index(path: Path) -> dict[str, _Indexed]:
    for name in (path.name.replace("activities", "file-index"), "file-index.json"):
        if name != path.name and (beside := path.with_name(name)).is_file():
            try:
                return TypeAdapter(dict[str, _Indexed]).validate_python(load_json(beside))
            except ValueError, Refusal:
                raise Refusal(f"{name}, beside it, is not a file index. Correct or remove it.") from None
    return {}


def _stretches(signal: _Signal, fps: float) -> list[tuple[int, int]]:
    stretches, since = [], None
    for frame, on in sorted(signal.items()):
        if on and since is None:
            since = frame
        elif not on and since is not None:
            stretches.append((frame_start(since, fps), frame_start(frame, fps)))
            since = None
    if since is not None or not stretches:
        raise BadRecord("it has no frame at which it starts, or none at which it ends.")
    return stretches
