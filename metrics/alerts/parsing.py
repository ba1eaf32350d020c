"""JSON and XML as plain dictionaries, from one document or from a log of many."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from pydantic_core import from_json

from labelling.errors import Refusal
from labelling.tables import Reject
from labelling.tables.cells import check_size
from metrics.alerts.paths import TEXT

MOST_NESTING = 200
"""The JSON parser's own limit, to which XML is held too."""

_MOST_BROKEN = 100_000
_TOO_DEEP = f"it is nested more than {MOST_NESTING} deep. Export the alerts alone."
_NAME = rb"[A-Za-z_][\w.:-]{0,200}"


@dataclass
class Parsed:
    documents: list[Any] = field(default_factory=list)
    lines: list[int] | None = None
    """In a log, the line on which each document begins."""
    rejects: list[Reject] = field(default_factory=list)


def as_utf8(data: bytes) -> bytes:
    """PowerShell saves what it fetches as UTF-16."""
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" else data.decode(encoding, errors="replace").encode()


def _parse_log(pieces: Iterable[tuple[int, bytes]], parse: Callable[[bytes], Any], fault: str) -> Parsed:
    """One broken document does not stop the rest. If all are broken, `fault` is the whole file's."""
    lines: list[int] = []
    log = Parsed(lines=lines)
    for line, piece in pieces:
        try:
            found = parse(piece)
        except ValueError as error:
            log.rejects.append(Reject(line, f"{error}."))
            if len(log.rejects) > _MOST_BROKEN:
                raise Refusal(f"more than {_MOST_BROKEN:,} of its records are broken: {error}.") from None
        else:
            if type(found) is list:
                log.documents += found
                lines += [line] * len(found)
            else:
                log.documents.append(found)
                lines.append(line)
    if log.rejects and not log.documents:
        raise Refusal(f"{fault}. Export it again, or correct it.")
    return log


def _cut_at(data: bytes, starts: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    line, begin = 1, 0
    for end in (*starts, len(data)):
        piece = data[begin:end]
        if piece.strip():
            yield line, piece
        line, begin = line + piece.count(b"\n"), end


def parse_json(data: bytes) -> Parsed:
    try:
        whole = _json(data, where=True)
    except ValueError as error:
        fault = str(error)
    else:
        return Parsed(whole if type(whole) is list else [whole])
    # In documents that are laid out over many lines, only the outer brackets begin a line.
    if re.match(rb"\s*[\[{][ \t]*[\r\n]", data):
        starts = (found.end() for found in re.finditer(rb"[\r\n][\]}]\s*(?=[\[{])", data))
        return _parse_log(_cut_at(data, starts), _json, fault)
    check_size(data.count(b"\n"), 1)
    lines = ((number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip())
    return _parse_log(lines, _json_line, fault)


def _json(data: bytes, *, where: bool = False) -> Any:
    try:
        return from_json(data, cache_strings="keys")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise Refusal(_TOO_DEEP) from None
        if str(error).startswith("EOF"):
            raise ValueError("it is cut off before its end") from None
        cause = str(error) if where else str(error).partition(" at line")[0]
        raise ValueError(f"it is not JSON in UTF-8 ({cause})") from None


def _json_line(line: bytes) -> Any:
    # A logger may put a time or an MQTT topic first. With a quotation mark, that is the tail of a record.
    if line[:1] != b"{" and (prefix := re.match(rb'[^"{]*[^"{\[\s]\s*(?=\{)', line[:300])):
        line = line[prefix.end() :]
    if type(found := _json(line)) not in (dict, list):
        raise ValueError("it is a lone value, not a record")
    return found


def parse_xml(data: bytes) -> Parsed:
    if b"<!ENTITY" in data:
        raise Refusal("it declares XML entities, which are never expanded. Export it without them.")
    declared = re.search(rb"<\?xml[^>]{0,40}encoding=[\"']([\w-]+)", data[:200])
    # A file that was UTF-16 still says so.
    encoding = declared[1].decode() if declared and not declared[1].lower().startswith(b"utf") else "utf-8"
    reader = _XmlReader(encoding)
    try:
        return Parsed([reader.read(data.lstrip(), alone=True)])
    except ValueError as error:
        fault = str(error)
    top = data[: 1 << 20]
    roots = {*re.findall(rb"\?>\s*<(" + _NAME + rb")", top), *re.findall(rb"<(" + _NAME + rb")", top)[:1]}
    opening = rb"<(?:" + b"|".join(map(re.escape, sorted(roots)[:20])) + rb")[\s>/]"
    starts = [found.start() for found in re.finditer(opening, data)]
    check_size(len(starts), 1)
    # Before the first document there may be a declaration or a stream's headers.
    lead = starts[0] if starts and b"</" not in data[: starts[0]] else 0
    pieces = _cut_at(re.sub(rb"[^\n]", b" ", data[:lead]) + data[lead:] if lead else data, starts)
    return _parse_log(pieces, reader.read, fault)


class _XmlReader:
    """With no handler for external entities, expat fetches nothing."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._open: list[dict[str, Any]] = []
        self._handlers = _builders(self._open)

    def read(self, data: bytes, *, alone: bool = False) -> dict[str, Any]:
        document: dict[str, Any] = {}
        self._open[:] = [document]
        try:
            parser = expat.ParserCreate(self._encoding)
            parser.buffer_text = True
            parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = self._handlers
            parser.Parse(data, True)
        except expat.ExpatError as error:
            # In a live stream, boundaries and pictures follow a document. Only markup could be a record.
            if document and not alone and not re.search(rb"</\w{3}[\w:]*>", data[parser.ErrorByteIndex :]):
                return document
            if not document and len(self._open) > 1 and re.match("no element|unclosed", str(error)):
                raise ValueError("it is cut off before its end") from None
            cause = str(error) if alone else expat.ErrorString(error.code)
            raise ValueError(f"it is not well-formed XML ({cause})") from None
        except LookupError, ValueError:
            raise Refusal(f"its encoding, {self._encoding}, cannot be read. Save it as UTF-8.") from None
        return document


def _builders(unclosed: list[dict[str, Any]]) -> tuple[Any, Any, Any]:
    """Prefixes are dropped, attributes are `@name`, and `<Item Name="a" Value="1"/>` is `a`.

    These run for every element, and closures are quicker than methods.
    """
    names: dict[str, str] = {}
    texts: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if texts:
            texts.clear()
        if attributes:
            attributes = {
                "@" + name.rpartition(":")[2]: value
                for name, value in attributes.items()
                if not name.startswith("xmlns")
            }
        unclosed.append(attributes)
        if len(unclosed) > MOST_NESTING:
            raise Refusal(_TOO_DEEP)

    def end(tag: str) -> None:
        value: Any = unclosed.pop()
        name = names[tag] if tag in names else names.setdefault(tag, tag.rpartition(":")[2])
        text = ("".join(texts) if len(texts) > 1 else texts[0]).strip() if texts else ""
        texts.clear()
        if not value:
            value = text
        elif text:
            value[TEXT] = text
        elif len(value) == 2 and "@Name" in value and "@Value" in value:
            name, value = value["@Name"], value["@Value"]
        parent = unclosed[-1]
        if name not in parent:
            parent[name] = value
        elif type(parent[name]) is list:
            parent[name].append(value)
        else:
            parent[name] = [parent[name], value]

    return start, texts.append, end


def json_or_text(cell: Any) -> Any:
    """A database keeps nested values as JSON text."""
    if type(cell) is str and cell[:1] in ("{", "["):
        with suppress(ValueError):
            return from_json(cell, cache_strings="keys")
    return None if type(cell) is bytes else cell
