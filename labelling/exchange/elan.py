"""ELAN's annotation files, read and written."""

import mimetypes
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from pympi.Elan import Eaf

from labelling.errors import Refusal
from labelling.exchange.by_file import FileLabels
from labelling.exchange.found import DEEPEST, BadRecord, Choices, Found, Mark, Media, Viewing, check_size
from labelling.spans import Spans
from labelling.standard import Standard

_MILLISECOND = 1000
_OUR_EVENTS, _OUR_DETAILS = "truthreel event", "truthreel detail"
_LANE = re.compile(r" #\d+$")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_elan(path: Path, choices: Choices, standard: Standard) -> Found:
    root, found = _parse(path), Found()
    media, origin = _media(root, path)
    viewing = found.add(Viewing(path.stem, (media,), ~Spans([(0, origin)])))
    slots = {each.get("TIME_SLOT_ID"): each.get("TIME_VALUE", "") for each in root.iterfind("*/TIME_SLOT")}
    details: dict[str | None, dict[str, str]] = {}
    for tier in root.iterfind("TIER"):
        name, ours = tier.get("TIER_ID", ""), tier.get("LINGUISTIC_TYPE_REF") == _OUR_EVENTS
        name = _LANE.sub("", name) if ours else name
        by_tier = choices.type_from == "tier" if choices.type_from else ours or bool(standard.find(name))
        if by_tier and not tier.get("PARENT_REF"):
            found.types.append(name)
        for each in tier.iterfind("*/ALIGNABLE_ANNOTATION"):
            with found.record(place := _place(tier, each)):
                times = [slots.get(each.get(f"TIME_SLOT_REF{edge}"), "") for edge in (1, 2)]
                start, end = (origin + _time(text) for text in times)
                text = each.findtext("ANNOTATION_VALUE", "").strip()
                type_name, own = (name, {"note": text}) if by_tier or not text else (text, {"tier": name})
                found.marks.append(Mark(place, viewing, type_name, start, end, own))
                details[each.get("ANNOTATION_ID")] = own
    if not choices.type_from and any("tier" in each for each in details.values()):
        found.notes.append(
            "Took each annotation's text for its type. Its tier's name can be used instead (--type-from)."
        )
    _read_dependants(root, details, found)
    return found


def _parse(path: Path) -> Element:
    check_size(path)
    depth = 0
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, ("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > DEEPEST:
                    raise Refusal(f"it is nested more than {DEEPEST} deep, which no file of labels is.")
                root: Element = element
    except DefusedXmlException:
        raise Refusal(
            "it declares XML entities, which ELAN never writes and Truthreel never reads."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise Refusal(f"it is not valid XML ({error}). Save it again from ELAN.") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise Refusal("it is XML, but not an ELAN annotation file.")
    if any(header.get("TIME_UNITS", "milliseconds") != "milliseconds" for header in root.iterfind("HEADER")):
        raise Refusal("its times are not in milliseconds. Save it again from ELAN.")
    return root


def _media(root: Element, path: Path) -> tuple[Media, int]:
    """The first video, and how far into it the annotations' time begins."""
    linked = root.findall("HEADER/MEDIA_DESCRIPTOR")
    if not linked:
        return Media(path.name), 0
    video = min(linked, key=lambda each: each.get("MIME_TYPE", "").startswith("audio"))
    try:
        origin = _time(video.get("TIME_ORIGIN", "0"))
    except BadRecord:
        raise Refusal("its media file's offset is not a number of milliseconds.") from None
    return Media(unquote(video.get("MEDIA_URL") or video.get("RELATIVE_MEDIA_URL") or path.name)), origin


def _time(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,11}", text.strip()):
        raise BadRecord("it is not aligned with a time. Give it a start and an end in ELAN.")
    return int(text) * _MILLISECOND


def _place(tier: Element, annotation: Element) -> str:
    return f"tier '{tier.get('TIER_ID')}', annotation {annotation.get('ANNOTATION_ID')}"


def _read_dependants(root: Element, details: dict[str | None, dict[str, str]], found: Found) -> None:
    """An annotation that refers to another, at any remove, is an attribute of the one that has the times."""
    referring: dict[str | None, list[tuple[Element, Element]]] = {}
    for tier in root.iterfind("TIER"):
        for each in tier.iterfind("*/REF_ANNOTATION"):
            referring.setdefault(each.get("ANNOTATION_REF"), []).append((tier, each))
    waiting = list(details.items())
    for parent, own in waiting:
        for tier, each in referring.pop(parent, ()):
            name = tier.get("TIER_ID", "")
            name = name.removesuffix(f"@{tier.get('PARENT_REF')}")
            said = (own.get(name), each.findtext("ANNOTATION_VALUE", "").strip())
            own[name] = " ".join(filter(None, said))
            waiting.append((each.get("ANNOTATION_ID"), own))
    for orphans in referring.values():
        found.faults += [(_place(*each), "it refers to no annotation that has a time.") for each in orphans]


def write_elan(file: FileLabels, types: Iterable[str], folder: Path) -> None:
    """A tier for each type, and more where its events overlap, which those of one tier may not."""
    eaf, media = Eaf(author="Truthreel"), _xml(file.media or "").replace("%", "%25")
    eaf.remove_tier("default")
    eaf.add_linguistic_type(_OUR_EVENTS)
    eaf.add_linguistic_type(_OUR_DETAILS, "Symbolic_Association", timealignable=False)
    address = f"file:///{media.lstrip('/')}" if file.length else media
    eaf.add_linked_file(address, mimetype=mimetypes.guess_type(media)[0] or "video/*")

    def tier_for(name: str, lane: int) -> str:
        tier = _xml(f"{name} #{lane + 1}" if lane or _LANE.search(name) else name)
        if tier not in eaf.tiers:
            eaf.add_tier(tier, _OUR_EVENTS)
        return tier

    busy_until: dict[str, list[int]] = {name: [-1] for name in types}
    for name in busy_until:
        tier_for(name, 0)
    for event in file.events:
        # Rounding up keeps a mark on its own frame, and not on the one before.
        start = -(-event.start // _MILLISECOND)
        end = max(-(-event.end // _MILLISECOND), start + 1)
        lanes = busy_until[event.type]
        lane = next((at for at, until in enumerate(lanes) if until < start), len(lanes))
        lanes[lane : lane + 1] = [end]
        tier = tier_for(event.type, lane)
        eaf.add_annotation(tier, start, end, _xml(event.details.get("note", "")))
        for name in sorted(event.details.keys() - {"note"}):
            if (dependant := _xml(f"{name}@{tier}")) not in eaf.tiers:
                eaf.add_tier(dependant, _OUR_DETAILS, parent=tier)
            eaf.add_ref_annotation(dependant, tier, start, _xml(event.details[name]))
    eaf.to_file(str(folder / (re.sub(r"[^\w .-]", "_", file.name)[:60] + ".eaf")))


def _xml(text: str) -> str:
    return _NOT_XML.sub(" ", text)
