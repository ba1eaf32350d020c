"""When each file starts, from its path, its tag and the files around it. What stays in doubt is asked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from labelling.clocks import HOUR, MINUTE, SECOND, find_zone, from_datetime, has_clock
from labelling.footage.naming import Named
from labelling.footage.options import (
    AS_CLIPS,
    GIVE_PATTERN,
    GIVE_START,
    GIVE_ZONE,
    USE_TAGS,
    Answer,
    IntakeOptions,
    Query,
)
from labelling.video.probe import Probe

_QUARTER_HOUR = 15 * MINUTE
_TAG_ERROR = 4 * SECOND
_WIDEST_OFFSET = 14 * HOUR

_WHICH_ORDER = Query(
    "the day and the month cannot be told apart.",
    (
        Answer("Day first", "--day-first", {"day_first": True}),
        Answer("Month first", "--month-first", {"day_first": False}),
    ),
)
_TAG_OFFERED = Query(
    "no time in the name, so a plain clip. There is a date tag, but that is often the day of an edit.",
    (USE_TAGS,),
)


@dataclass
class Finding:
    """One file, and what is known so far of when it starts."""

    path: Path
    video: Probe
    named: Named
    camera: str = ""
    starts: list[int] = field(default_factory=list)
    """Empty for a plain clip, and two in the hour that a clock change repeats."""
    how: str = ""
    zone: str | None = None
    """In which a local time was read."""
    named_length: int | None = None
    question: Query | None = None
    """While there is one, the file is not added."""
    notes: list[Query] = field(default_factory=list)

    def settle(self, start: int, evidence: str) -> None:
        self.starts, self.how = [start], f"{self.how}, {evidence}"


def readings(shown: datetime, zone: ZoneInfo) -> list[int]:
    """The moments at which the zone's clocks showed that time: one, or on two nights a year two or none."""
    if shown.tzinfo:
        return [from_datetime(shown)]
    first, second = (from_datetime(shown.replace(tzinfo=zone, fold=fold)) for fold in (0, 1))
    return [first] if first == second else [first, second] if first < second else []


def find_starts(findings: Sequence[Finding], options: IntakeOptions, study_zone: ZoneInfo) -> None:
    zone = find_zone(options.zone) if options.zone else study_zone
    orders = {each.named.day_first for each in findings} - {None}
    day_first = orders.pop() if options.day_first is None and len(orders) == 1 else options.day_first
    timed_cameras = {each.camera for each in findings if each.named.starts and not each.named.may_be_counter}
    neighbours = Counter(each.path.parent for each in findings if each.named.of_folder)
    trusted = _cameras_with_true_tags(findings)
    for each in findings:
        named = each.named
        counter = named.may_be_counter and each.camera not in timed_cameras
        if not named.starts or counter or (named.of_folder and neighbours[each.path.parent] > 1):
            _without_time(each, options)
        elif len(named.starts) > 1 and day_first is None:
            each.question = _WHICH_ORDER
        else:
            _from_name(each, 0 if day_first else -1, zone, bool(options.zone), each.camera in trusted)


def _cameras_with_true_tags(findings: Sequence[Finding]) -> set[str]:
    """Tags that give the time of an export fit a name only now and then, by chance."""
    fits: Counter[str] = Counter()
    for each in findings:
        if each.named.starts and each.video.tagged_start:
            offsets = (_offset_by_tag(shown, each) for shown in each.named.starts)
            fits[each.camera] += 1 if any(offset is not None for offset in offsets) else -1
    return {camera for camera, lead in fits.items() if lead > 0}


def _without_time(each: Finding, options: IntakeOptions) -> None:
    named, tag = each.named, each.video.tagged_start
    if tag and options.use_tags:
        each.starts, each.how = [tag], "Date tag"
    elif named.dated and not options.as_clips:
        words = f"the path has a date, but no time for the file. {named.advice}".strip()
        each.question = Query(words, (*[USE_TAGS][: bool(tag)], GIVE_START, GIVE_PATTERN, AS_CLIPS))
    elif not named.dated:
        each.notes += [Query(named.advice, (GIVE_START,))] if named.advice else []
        each.notes += [_TAG_OFFERED] if tag else []


def _from_name(each: Finding, order: int, zone: ZoneInfo, zone_given: bool, true_tag: bool) -> None:
    named, shown = each.named, each.named.starts[order]
    if named.clock == "utc":
        zone = ZoneInfo("UTC")
    starts = readings(shown, zone)
    each.how = f"{named.source}, {'with its own zone' if shown.tzinfo else zone.key}"
    each.zone = None if shown.tzinfo else zone.key
    each.starts = starts
    if named.advice and named.clock != "unknown":
        each.notes.append(Query(named.advice))
    if not shown.tzinfo and named.clock != "utc":
        _weigh_local_time(each, shown, zone, zone_given, _offset_by_tag(shown, each) if true_tag else None)
    if named.ends:
        end = named.ends[order].replace(tzinfo=named.ends[order].tzinfo or shown.tzinfo)
        lengths = [later - start for later in readings(end, zone) for start in starts if later > start]
        each.named_length = min(lengths, default=None)
    if named.names_end:
        each.starts = [end - each.video.length for end in each.starts]
        each.how += ", less its length"
    if each.starts and not has_clock(each.starts[0]):
        each.question = Query("the name's date is before any recorder.", (GIVE_START,))


def _weigh_local_time(
    each: Finding, shown: datetime, zone: ZoneInfo, zone_given: bool, offset: int | None
) -> None:
    as_utc, named = from_datetime(shown.replace(tzinfo=UTC)), each.named
    # Many cameras write local time into the tag and call it UTC, so equal times prove nothing.
    if offset and as_utc - offset in each.starts:
        each.settle(as_utc - offset, "confirmed by its tag")
    elif offset and not zone_given:
        each.starts, each.zone = [as_utc - offset], None
        each.how = f"{named.source}, {_show_offset(offset)} by its tag"
        keep = Answer(
            f"Read as {zone.key}", f"--tz {zone.key}", {"zone": zone.key}, "footage correct --start"
        )
        words = f"the UTC tag shows that the name is in {_show_offset(offset)}, not {zone.key}."
        each.notes.append(Query(words, (keep,)))
    elif not each.starts:
        words = f"the time never happened in {zone.key}, as the clocks went forward. Is the recorder on "
        winter = (shown - timedelta(days=1)).replace(tzinfo=zone).utcoffset() or timedelta()
        hours, rest = divmod(winter, timedelta(hours=1))
        fixed = f"Etc/GMT{-hours:+}" if hours else "UTC"  # These zones' signs are the other way round.
        all_year = [Answer("Winter time all year", f"--tz {fixed}", {"zone": fixed})][: not rest]
        each.question = Query(f"{words}winter time all year, or in another zone?", (*all_year, GIVE_ZONE))
    elif offset:
        words = f"read as {zone.key}, though the UTC tag suggests that the name is in {_show_offset(offset)}."
        each.notes.append(Query(words))
    elif named.clock == "unknown" and not zone_given and each.starts != [as_utc]:
        choices = (Answer(f"Read as {key}", f"--tz {key}", {"zone": key}) for key in (zone.key, "UTC"))
        each.question = Query(f"the name may be in local time or UTC. {named.advice}", tuple(choices))
    elif len(each.starts) == 2 and named.summer is not None:
        each.settle(each.starts[not named.summer], "by its DST mark")


def _offset_by_tag(shown: datetime, each: Finding) -> int | None:
    """How far the name is ahead of UTC, if it and the tag differ by a zone's offset and nothing more."""
    video = each.video
    if video.tagged_start is None:
        return None
    ahead = (
        from_datetime(shown.replace(tzinfo=UTC)) - video.tagged_start - video.length * each.named.names_end
    )
    # Some recorders tag a file as they close it, and a length of whole quarter-hours passes for an offset.
    closed = (video.length + _TAG_ERROR) % _QUARTER_HOUR <= 2 * _TAG_ERROR < video.length
    offset = round(ahead / _QUARTER_HOUR) * _QUARTER_HOUR
    fits = abs(ahead - offset) <= _TAG_ERROR and abs(offset) <= _WIDEST_OFFSET
    return offset if fits and not closed else None


def _show_offset(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // MINUTE, 60)
    return f"UTC{'+' if offset > 0 else '-'}{hours:02}:{minutes:02}"
