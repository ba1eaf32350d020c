"""A BORIS project: observations, each a list of key presses on one or more media files."""

from collections import defaultdict
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter

from labelling.clocks import from_seconds, has_clock
from labelling.exchange.found import BadRecord, Found, Mark, Media, Viewing
from labelling.exchange.json_files import Record, Seconds
from labelling.spans import Spans


class _Behaviour(Record):
    code: str
    type: str = Field(pattern="(?i)state|point")


class _Project(Record):
    observations: dict[str, Any]
    behaviors_conf: dict[str, _Behaviour]


class _MediaInfo(Record):
    length: dict[str, Annotated[Seconds, Field(ge=0)]] = Field(default_factory=dict)
    media_creation_time: dict[str, Seconds] = Field(default_factory=dict)


class _Observation(Record):
    type: str
    events: list[Any]
    file: dict[str, list[str]] | Annotated[list[str], Field(max_length=0)] = Field(default_factory=dict)
    media_info: _MediaInfo = _MediaInfo()
    offset: Seconds = Field(0, alias="time offset")
    interval: tuple[Seconds, Seconds] = Field((0, 0), alias="observation time interval")
    media_creation_date_as_offset: bool = False


class _Press(NamedTuple):
    time: Seconds
    subject: str
    code: str
    modifiers: str
    comment: str


_PRESS = TypeAdapter(_Press)


def read_boris_project(document: object) -> Found:
    project = _Project.model_validate(document)
    is_state = {each.code: "state" in each.type.lower() for each in project.behaviors_conf.values()}
    found = Found(types=list(is_state))
    for name, record in project.observations.items():
        with found.record(f"observation '{name}'"):
            _read_observation(found, name, _Observation.model_validate(record), is_state)
    return found


def details_of(subject: str, modifiers: list[str], comments: list[str]) -> dict[str, str]:
    """Without the words that BORIS writes for "none"."""
    return {
        "subject": "" if subject.casefold() == "no focal subject" else subject,
        **{f"modifier {at}": each for at, each in enumerate(modifiers, 1) if each != "None"},
        "note": " ".join(filter(None, comments)),
    }


def _read_observation(found: Found, name: str, observation: _Observation, is_state: dict[str, bool]) -> None:
    viewing = found.add(_viewing(name, observation))
    presses = defaultdict(list)
    for number, record in enumerate(observation.events, 1):
        with found.record(place := f"observation '{name}', event {number}"):
            press = _PRESS.validate_python(record[:5] if isinstance(record, list) else record)
            if press.code not in is_state:
                raise BadRecord(f"'{press.code}' is not in the ethogram, so it may be a state or a point.")
            time = _played_time(from_seconds(press.time), observation, viewing)
            presses[press.subject, press.code, press.modifiers].append((time, place, press.comment))
    for (subject, code, modifiers), each in presses.items():
        each.sort(key=lambda press: press[0])
        step = 2 if is_state[code] else 1
        if len(each) % step:
            # The missing press may be any of them, and every pair after it would be inside out.
            cause = f"the starts and stops of '{code}' do not pair up. Fix unpaired events in BORIS."
            found.faults += [(place, cause) for _, place, _ in each]
            continue
        for at in range(0, len(each), step):
            times, places, comments = zip(*each[at : at + step], strict=True)
            details = details_of(subject, modifiers.split("|"), list(comments))
            found.marks.append(Mark(places[0], viewing, code, times[0], times[-1], details))


def _viewing(name: str, observation: _Observation) -> Viewing:
    if observation.type == "LIVE":
        return Viewing(name, ())
    # Any other player shows the same time from another side, and the first one keeps the time.
    paths = observation.file.get("1") if isinstance(observation.file, dict) else None
    if observation.type != "MEDIA" or not paths:
        raise BadRecord("it is neither live nor of a media file.")
    lengths = {path: from_seconds(length) for path, length in observation.media_info.length.items()}
    start, end = map(from_seconds, observation.interval)
    part = (Spans([(start, end)]) if end else ~Spans([(0, start)])) if start or end else None
    return Viewing(name, tuple(Media(path, lengths.get(path)) for path in paths), part)


def _played_time(time: int, observation: _Observation, viewing: Viewing) -> int:
    """BORIS stores the player's time plus the offset, and if asked plus the file's creation date."""
    if not viewing.media:
        return time
    time -= from_seconds(observation.offset)
    if not (observation.media_creation_date_as_offset and has_clock(time)):
        return time
    before = 0
    for media in viewing.media:
        played = time - from_seconds(observation.media_info.media_creation_time.get(media.path, 0))
        if before <= played <= before + (media.length or 0):
            return played
        before += media.length or 0
    raise BadRecord("its date lies in none of the observation's files.")
