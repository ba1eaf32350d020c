"""Label Studio's timeline labels, exported as JSON or JSON-MIN."""

import re
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import unquote

from pydantic import Field

from labelling.errors import Refusal
from labelling.exchange.found import BadRecord, Choices, Found, Mark, Media, Viewing
from labelling.exchange.json_files import Frame, Record, frame_start
from labelling.names import counted, listed

_VIDEO = re.compile(r"\.(mp4|m4v|mov|mkv|webm|avi|ogv)($|\?)", re.IGNORECASE)
_UPLOAD_PREFIX = re.compile(r"^.*\bupload/(?:\d+/)?[0-9a-f]{8}-")


class _Range(Record):
    start: Frame
    end: Frame


class _Region(Record):
    ranges: list[_Range] = Field(min_length=1)
    timelinelabels: list[str] = Field(min_length=1)


class _Meta(Record):
    text: list[str] = Field(default_factory=list)


class _Result(Record):
    id: str = ""
    type: str = "timelinelabels"
    from_name: str = ""
    value: dict[str, Any]
    meta: _Meta = _Meta()


class _Annotation(Record):
    result: list[Any]
    was_cancelled: bool = False
    completed_by: Any = None


class _Task(Record):
    data: dict[str, Any]
    annotations: list[_Annotation] = Field(default_factory=list)


def read_label_studio(document: object, choices: Choices) -> Found:
    tasks = [document] if isinstance(document, dict) else document
    if not isinstance(tasks, list):
        raise Refusal("it is not a list of Label Studio's tasks. Export the project as JSON.")
    if choices.fps is None:
        raise Refusal(
            "it counts frames, and does not say at what rate. Give the frame rate of the project's "
            "Video tag, which is 24 unless it was set (--fps)."
        )
    found, unread, unlabelled = Found(), Counter[str](), 0
    for number, record in enumerate(tasks, 1):
        with found.record(f"task {number}"):
            task = _Task.model_validate(_in_full(record))
            done = [each for each in task.annotations if not each.was_cancelled]
            unlabelled += not done
            for annotation in done:
                viewing = found.add(Viewing(_annotator(annotation.completed_by), (_video(task.data),)))
                unread.update(_read_results(found, f"task {number}", viewing, annotation.result, choices.fps))
    if unlabelled:
        found.notes.append(f"Left out {counted(unlabelled, 'task')} that nobody finished.")
    if unread:
        found.notes.append(f"Left out {counted(unread.total(), 'result')} of other kinds: {listed(unread)}.")
    return found


def _in_full(task: Any) -> Any:
    """JSON-MIN has one flat record for each annotation."""
    if not isinstance(task, dict) or "data" in task:
        return task
    lists = (value for value in task.values() if isinstance(value, list))
    results = [
        {"value": each} | ({} if "ranges" in each else {"type": "not on the timeline"})
        for values in lists
        for each in values
        if isinstance(each, dict)
    ]
    annotation = {"result": results, "completed_by": task.get("annotator")}
    return {"data": task, "annotations": [annotation] if results or task.get("annotation_id") else []}


def _annotator(who: Any) -> str:
    return f"annotator {who.get('email') or who.get('id') if isinstance(who, dict) else who or 1}"


def _video(data: dict[str, Any]) -> Media:
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    videos = [texts["video"]] if "video" in texts else list(filter(_VIDEO.search, texts.values()))
    if len(videos) != 1:
        raise BadRecord("its data does not name one video.")
    address, _, query = videos[0].partition("?")
    return Media(_UPLOAD_PREFIX.sub("", unquote(query[2:] if query.startswith("d=") else address)))


def _read_results(found: Found, task: str, viewing: Viewing, results: list[Any], fps: float) -> list[str]:
    """Gives the kind of each result that says nothing of a timeline's region."""
    details: dict[str, dict[str, str]] = defaultdict(dict)
    others = []
    for number, record in enumerate(results, 1):
        with found.record(place := f"{task}, result {number}"):
            result = _Result.model_validate(record)
            if result.type != "timelinelabels" and "timelinelabels" not in result.value:
                others.append(result)
                continue
            region = _Region.model_validate(result.value)
            if any(each.end < each.start for each in region.ranges):
                raise BadRecord("it ends before it starts.")
            own = details[result.id] if result.id else {}
            own["note"] = " ".join(result.meta.text)
            found.marks += [
                Mark(place, viewing, name, frame_start(each.start, fps), frame_start(each.end + 1, fps), own)
                for name in region.timelinelabels
                for each in region.ranges
            ]
    unread = []
    for result in others:
        # What was said of a region is a result of its own, with the region's id.
        said = result.value.get("choices") or result.value.get("text")
        if result.id in details and isinstance(said, list):
            details[result.id][result.from_name] = ", ".join(map(str, said))
        else:
            unread.append(result.type)
    return unread
