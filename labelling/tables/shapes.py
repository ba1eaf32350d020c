"""Which fields each kind of table has, and what people call them."""

from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["name", "time", "number", "score", "yes-no"]


@dataclass(frozen=True, slots=True)
class Field:
    """One column of a typed table. Times named `start` and `end` are read together, as a span."""

    name: str
    kind: Kind
    required: bool = True
    synonyms: tuple[str, ...] = ()
    """Other headers for it, the likeliest first. Case, spaces, punctuation and units do not matter."""
    opposite: str | None = None
    """For yes-no: the header of a column that answers the opposite question."""


@dataclass(frozen=True, slots=True)
class Shape:
    name: str
    fields: tuple[Field, ...]
    others: Literal["text", "number"] = "text"
    """How the columns that are no field are read."""

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    @property
    def stand_ins(self) -> tuple[Field, ...]:
        """Columns that complete or replace a field. They are mapped like fields, but are not in the rows."""
        found = [Field(each.opposite, "yes-no", False) for each in self.fields if each.opposite]
        if self.field("start"):
            found += [_START_DATE, _TIME_ZONE]
        if self.field("end"):
            found += [_END_DATE, _DURATION]
        return tuple(each for each in found if not self.field(each.name))


def _headers(text: str) -> tuple[str, ...]:
    return tuple(header.strip() for header in text.split(","))


CAMERA = Field(
    "camera",
    "name",
    synonyms=_headers(
        """camera name, cam, cam name, camera id, cam id, channel name, channel, device name, device,
        source name, monitor name, monitor, clip, clip name, clip id, video, video name, video id, video file,
        file name, file, source, stream, sensor, sensor id, camera number, camera no, kamera, camara"""
    ),
)
TYPE = Field(
    "type",
    "name",
    synonyms=_headers(
        """event type, alert type, alarm type, detection type, incident type, type name, event label, label,
        class name, class, event name, event, category, behaviour, behavior, activity, action, alert, alarm,
        rule name, rule, kind, typ, tipo"""
    ),
)
START = Field(
    "start",
    "time",
    synonyms=_headers(
        """start time, start date time, start timestamp, started at, starts at, started, start at, time start,
        begin, begin time, onset, from, time from, event start, timestamp, date time, date and time,
        event time, alert time, alarm time, detection time, time, detected at, occurred at, triggered at,
        trigger time, ts, when, beginn, debut, inicio, zeit, uhrzeit, heure, hora"""
    ),
)
END = Field(
    "end",
    "time",
    synonyms=_headers(
        """end time, end date time, end timestamp, ended at, ends at, ended, end at, time end, stop,
        stop time, stopped at, finish, finish time, finished, to, time to, until, event end, ende, fin"""
    ),
)
SCORE = Field(
    "score",
    "score",
    required=False,
    synonyms=_headers("confidence, confidence score, conf, probability, prob, top score, likelihood"),
)
CERTAIN = Field("certain", "yes-no", False, _headers("is certain, sure"), opposite="uncertain")

_START_DATE = Field("start_date", "time", False, _headers("date, event date, from date, datum, fecha"))
_END_DATE = Field("end_date", "time", False, _headers("stop date, to date"))
_DURATION = Field("duration", "time", False, _headers("event duration, dur, dauer, duree"))
_TIME_ZONE = Field("time_zone", "name", False, _headers("tz, utc offset"))

EVENTS = Shape("events", (CAMERA, TYPE, START, replace(END, required=False), CERTAIN))
ALERTS = Shape("alerts", (CAMERA, TYPE, START, replace(END, required=False), SCORE))
# Few synonyms here: a column such as "category", taken for the type, would narrow what counts as reviewed.
_TYPE_REVIEWED = Field("type", "name", False, _headers("event type, types, event, label, class, typ, tipo"))
REVIEWED = Shape("reviewed", (CAMERA, START, END, _TYPE_REVIEWED))
OUTAGES = Shape("outages", (CAMERA, START, END))
