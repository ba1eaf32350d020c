"""Finding records and their values in nested documents, a whole column at a time.

A path is keys with dots between them, always from the top of a document: `videos.labels.name`. Lists are
passed through. `*` is every key, `**` is any depth, and `#key` is the key that led here. A path that leaves
the records' path part of the way down reads from that ancestor, which JMESPath and its kin cannot do.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from labelling.names import name_key
from labelling.tables.cells import Cells, Texts, check_size
from labelling.tables.column import filled

BETWEEN_VALUES = "\x1f"
"""Joins the values of a path that has several."""

TEXT, KEY = "#text", "#key"
_MOST_PATHS = 500
_SAMPLED = 1000


class Records(Protocol):
    places: NDArray[np.int64]
    """The number by which the user finds each record."""
    strays: int
    """How many things lie where records should, and hold none."""

    def texts(self, path: str) -> Texts: ...


def steps(path: str) -> list[str]:
    """A dot that is part of a key has a backslash before it."""
    return [step.replace("\\.", ".") for step in re.split(r"(?<!\\)\.", path)] if path else []


def joined(keys: Sequence[str]) -> str:
    return ".".join(key.replace(".", "\\.") for key in keys)


@dataclass(frozen=True)
class _Level:
    nodes: list[Any]
    keys: list[str]
    parents: NDArray[np.intp]


class NestedRecords:
    def __init__(self, documents: list[Any], path: str, lines: Sequence[int] | None = None) -> None:
        self._steps = steps(path)
        self._levels = [_Level(documents, [""] * len(documents), np.arange(len(documents)))]
        self.strays = 0
        for number, step in enumerate(self._steps):
            self._descend(step, self._steps[number + 1 : number + 2])
        self.nodes = self._levels[-1].nodes
        check_size(len(self.nodes), 1)
        numbered = np.arange(1, len(self.nodes) + 1)
        self.places = numbered if lines is None else np.asarray(lines, np.int64)[self._ancestors(0)]

    def _descend(self, step: str, following: list[str]) -> None:
        nodes, keys, parents = [], [], []
        for position, node in enumerate(self._levels[-1].nodes):
            found = _children(node, step, following)
            if not found and node not in ("", {}):
                self.strays += 1
            for key, child in found:
                for each in _flat(child) if type(child) is list else (child,):
                    nodes.append(each)
                    keys.append(key)
                    parents.append(position)
        self._levels.append(_Level(nodes, keys, np.array(parents, np.intp)))

    def _ancestors(self, depth: int) -> NDArray[np.intp]:
        positions = np.arange(len(self.nodes))
        for level in reversed(self._levels[depth + 1 :]):
            positions = level.parents[positions]
        return positions

    def texts(self, path: str) -> Texts:
        wanted = steps(path)
        depth = 0
        while depth < min(len(wanted), len(self._steps)) and wanted[depth] == self._steps[depth]:
            depth += 1
        level, rest = self._levels[depth], wanted[depth:]
        values = level.keys if rest == [KEY] else _pluck(level.nodes, rest)
        texts = pa.array([each if type(each) is str else _text(each) for each in values], pa.string())
        return texts if depth == len(self._steps) else texts.take(self._ancestors(depth))


class TableRecords:
    """A table's rows, whose paths are its headers."""

    def __init__(self, cells: Cells) -> None:
        self._columns = {name_key(header): texts for header, texts in cells.columns.items()}
        self._given = np.zeros(len(cells.rows), dtype=bool)
        for texts in cells.columns.values():
            self._given |= filled(pc.utf8_trim_whitespace(texts))
        self.places, self.strays = cells.rows[self._given], 0

    def texts(self, path: str) -> Texts:
        if (texts := self._columns.get(name_key(path))) is None:
            return pa.repeat("", len(self.places))
        return pa.chunked_array(texts.filter(self._given)).combine_chunks()


def _flat(value: Any) -> Iterator[Any]:
    if type(value) is list:
        for each in value:
            yield from _flat(each)
    else:
        yield value


def _children(node: Any, step: str, following: list[str]) -> list[tuple[str, Any]]:
    if type(node) is list:
        return [found for each in node for found in _children(each, step, following)]
    if type(node) is not dict:
        return []
    if step == "*":
        return list(node.items())
    if step == "**":
        if not following or following[0] in node:
            return [("", node)]
        return _children(list(node.values()), step, following)
    return [(step, node[step])] if step in node else []


def _pluck(nodes: list[Any], path: list[str]) -> list[Any]:
    for number, step in enumerate(path):
        if step in ("*", "**"):
            return [_gather(node, path[number:]) for node in nodes]
        nodes = [node.get(step) if type(node) is dict else _gather(node, [step]) for node in nodes]
    return nodes


def _gather(node: Any, path: list[str]) -> list[Any]:
    if not path:
        return [node]
    found = _children(node, path[0], path[1:2])
    if path[1:] == [KEY]:
        return [key for key, _ in found]
    return [value for _, child in found for value in _gather(child, path[1:])]


def _text(value: Any) -> str:
    if value is None:
        return ""
    if type(value) is list:
        return BETWEEN_VALUES.join(filter(None, map(_text, value)))
    if type(value) is dict:
        return _text(value.get(TEXT))
    return str(value).lower() if type(value) is bool else str(value)


def beginning(node: Any) -> Any:
    """With every list cut short, to judge a file by."""
    if type(node) is list:
        return list(map(beginning, node[:_SAMPLED]))
    return {key: beginning(child) for key, child in node.items()} if type(node) is dict else node


def holds(documents: list[Any], path: str) -> bool:
    """Whether any document has the path, even with nothing in it."""
    wanted = steps(path)
    return any(_gather(document, wanted) for document in documents)


def survey(documents: list[Any]) -> tuple[dict[str, str], list[str]]:
    """Each path to a value with an example, and the paths that could be records."""
    examples: dict[str, str] = {}
    containers: dict[str, None] = {}

    def visit(node: Any, keys: tuple[str, ...]) -> None:
        if type(node) is list:
            for each in node:
                visit(each, keys)
        elif len(examples) + len(containers) >= _MOST_PATHS:
            return
        elif type(node) is dict:
            containers[joined(keys)] = None
            for key, child in node.items():
                visit(child, keys if key == TEXT else (*keys, key))
        elif not examples.get(path := joined(keys)):
            examples[path] = _text(node)

    visit(documents, ())
    return examples, list(containers)
