"""From files of labels, in any format, to the two tables that an import takes."""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from labelling.cameras import cameras_by_key
from labelling.clocks import has_clock
from labelling.errors import Refusal, as_refusal
from labelling.exchange.actev import read_actev
from labelling.exchange.boris_project import read_boris_project
from labelling.exchange.boris_table import is_boris_table, read_boris_table
from labelling.exchange.elan import read_elan
from labelling.exchange.found import Choices, Found, Viewing, first_fault
from labelling.exchange.json_files import load_json
from labelling.exchange.label_studio import read_label_studio
from labelling.exchange.placing import Placer
from labelling.names import counted, listed, name_key, natural_order
from labelling.spans import Spans
from labelling.standard import Standard, current_standard
from labelling.study import Study
from labelling.tables import EVENTS, REVIEWED, Cells, ReadOptions, Reject, Shape, Table, to_table
from labelling.tables.cells import check_size, to_columns
from labelling.tables.headers import unique_headers

TITLES = {"csv": "Table", "boris": "BORIS", "elan": "ELAN", "actev": "ActEV", "label-studio": "Label Studio"}


@dataclass(frozen=True)
class ToolLabels:
    """The labels in some files of another tool, on the study's cameras."""

    events: Table
    """Its records are numbered through all the files, and each reject's cause begins with its place."""
    viewings: list[Viewing]
    types: list[str]
    placer: Placer
    cameras: frozenset[str]

    def watched_whole(self, *, every_type: bool) -> Table:
        """The reviewed time, on the user's word that all of each file or observation was watched."""
        if not (self.types or every_type):
            raise Refusal(
                f"{self.events.path.name} names no type. If the footage was watched for every type, "
                "say so (--every-type)."
            )
        rows = [
            (camera, str(start), str(end), name)
            for viewing in self.viewings
            for camera, start, end in self.placer.whole(viewing)
            for name in ([""] if every_type else self.types)
        ]
        return _table(self.events.path, REVIEWED, rows)

    def on_cameras(self, reviewed: Table) -> Table:
        """A table of reviewed time may name a media file, as the labels do, in place of its camera."""
        rows = reviewed.rows.astype({"camera": object})
        for name, group in reviewed.rows.groupby("camera", observed=True):
            spot = None if name_key(str(name)) in self.cameras else self.placer.spot_called(str(name))
            if spot and not has_clock(group["start"].min()):
                rows.loc[group.index, "camera"] = spot.camera
                rows.loc[group.index, ["start", "end"]] = group[["start", "end"]].map(spot.at)
        return replace(reviewed, rows=rows)


def label_files(paths: Iterable[Path]) -> list[Path]:
    """Each once. A folder stands for the ELAN files in it, since ELAN makes one for each video."""
    files: dict[Path, Path] = {}
    for path in paths:
        inside = (
            [each for each in path.iterdir() if each.suffix.lower() == ".eaf"] if path.is_dir() else [path]
        )
        if not inside:
            raise Refusal(f"{path} is a folder with no ELAN files. Choose the file of labels in it.")
        files |= {each.resolve(): each for each in sorted(inside, key=lambda each: natural_order(each.name))}
    return list(files.values())


def is_plain_table(files: Sequence[Path], kind: str | None) -> bool:
    """Such a file has cameras and times of its own, and `labelling.tables` reads it as it is."""
    return len(files) == 1 and (kind or recognise(files[0])) == "csv"


def recognise(path: Path) -> str:
    """The format, by what is in the file."""
    with _naming(path):
        if (first := _first_character(path)) == "<" or path.suffix.lower() in (".eaf", ".xml"):
            return "elan"
        if first not in ("{", "[") and path.suffix.lower() not in (".json", ".boris"):
            return "boris" if is_boris_table(path) else "csv"
        match load_json(path):
            case {"observations": _}:
                return "boris"
            case {"activities": _}:
                return "actev"
            case [] | [{"data": _} | {"annotation_id": _} | {"video": _}, *_] | {"annotations": _, "data": _}:
                return "label-studio"
        raise Refusal(
            "it is JSON, but not from BORIS, ActEV or Label Studio. If it is, say which (--format)."
        )


def _first_character(path: Path) -> str:
    if not path.is_file():
        raise Refusal(f"there is no such file in {path.parent}.")
    with path.open("rb") as file:
        top = file.read(4096).removeprefix(codecs.BOM_UTF8).lstrip(b"\xff\xfe\0 \t\r\n")
    return top[:1].decode("latin-1")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    with as_refusal():
        try:
            yield
        except ValidationError as error:
            raise Refusal(f"{path.name} is not laid out as its format is: {first_fault(error)}") from None
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {str(refusal).removeprefix(f'{path.name}: ')}") from None


def _read(path: Path, choices: Choices, standard: Standard) -> Found:
    kind = choices.format or recognise(path)
    with _naming(path):
        is_json = _first_character(path) == "{"
        match kind:
            case "elan":
                return read_elan(path, choices, standard)
            case "actev":
                return read_actev(path, load_json(path), choices)
            case "label-studio":
                return read_label_studio(load_json(path), choices)
            case "boris":
                return (
                    read_boris_project(load_json(path)) if is_json else read_boris_table(path, choices.table)
                )
        raise Refusal("it is a plain table. Import it by itself, with its reviewed time.")


def read_tool_labels(study: Study, paths: Sequence[Path], choices: Choices) -> ToolLabels:
    standard = current_standard(study)
    files = {path: _read(path, choices, standard) for path in paths}
    everything = [viewing for found in files.values() for viewing in found.viewings]
    viewings = _chosen(everything, choices.only)
    placer, wanted = Placer(study, viewings), set(viewings)
    if not choices.only:
        _refuse_double_viewing(viewings, placer)

    placed, places, details, faults = [], [], [], []
    for path, found in files.items():
        prefix = f"{path.name}, " if len(files) > 1 else ""
        for mark in found.marks:
            if mark.viewing in wanted:
                with found.record(mark.place):
                    camera, start, end = placer.place(mark)
                    placed.append((camera, mark.type, str(start), str(end), mark.details.get("certain", "")))
                    places.append(prefix + mark.place)
                    details.append({key: value for key, value in mark.details.items() if value})
        faults += [f"{prefix}{place}: {cause}" for place, cause in found.faults]
    others = list(dict.fromkeys(key for each in details for key in each if key != "certain"))
    check_size(len(placed), len(others))
    rows = [(*row, *(each.get(key, "") for key in others)) for row, each in zip(placed, details, strict=True)]
    name = paths[0] if len(paths) == 1 else paths[0].with_name(f"{paths[0].name} and {len(paths) - 1} more")
    table = _table(name, EVENTS, rows, others)
    rejects = [Reject(each.row, f"{places[each.row - 1]}: {each.cause}") for each in table.rejects]
    rejects += [Reject(number, fault) for number, fault in enumerate(faults, len(rows) + 1)]

    notes = list(dict.fromkeys(note for found in files.values() for note in found.notes))
    if len(viewings) < len(everything):
        notes.append(f"Took {len(viewings):,} of {counted(len(everything), 'viewing')}.")
    if clips := [spot.camera for spot in placer.spots.values() if spot.length is None]:
        notes.append(f"The study has no footage called {listed(clips, 4)}, so each is a clip with no clock.")
    if placer.cut_short:
        notes.append(f"Ended {counted(placer.cut_short, 'label')} with the clip in which each starts.")
    named = [*(name for found in files.values() for name in found.types), *table.rows["type"].unique()]
    return ToolLabels(
        replace(table, rejects=rejects, notes=notes, made_from=paths),
        viewings,
        list(dict.fromkeys(filter(str.strip, named))),
        placer,
        frozenset(cameras_by_key(study)),
    )


def _chosen(viewings: list[Viewing], only: Sequence[str]) -> list[Viewing]:
    def fits(viewing: Viewing, pattern: str) -> bool:
        return fnmatchcase(name_key(viewing.name), name_key(pattern).replace("[", "[[]"))

    for pattern in only:
        if not any(fits(viewing, pattern) for viewing in viewings):
            names = listed(dict.fromkeys(viewing.name for viewing in viewings))
            raise Refusal(f"Nothing is called '{pattern}'. Choose from {names} (--only).")
    return [each for each in viewings if not only or any(fits(each, pattern) for pattern in only)]


def _refuse_double_viewing(viewings: list[Viewing], placer: Placer) -> None:
    """Two people's labels of one video, imported as one person's, would count each event twice."""
    seen = defaultdict[object, list[tuple[Viewing, Spans]]](list)
    for viewing in viewings:
        part = ~Spans() if viewing.part is None else viewing.part
        for spot, path in {placer.spots[media.path]: media.path for media in viewing.media}.items():
            for other, other_part in seen[spot]:
                if part & other_part:
                    raise Refusal(
                        f"'{other.name}' and '{viewing.name}' both label '{path}', so its events could count "
                        "twice. Import each person's work under their own name, by naming what to take, "
                        "or take everything with * (--only)."
                    )
            seen[spot].append((viewing, part))


def _table(path: Path, shape: Shape, rows: Sequence[Sequence[str]], others: Sequence[str] = ()) -> Table:
    """`rows` hold the shape's fields, with times in microseconds, and then the others."""
    own = {each.name: f"{each.name} (us)" if each.kind == "time" else each.name for each in shape.fields}
    headers = [*own.values(), *unique_headers(others, own.values())]
    columns = dict(zip(headers, to_columns(rows, len(headers)), strict=True))
    options = ReadOptions(columns=own | {each.name: "" for each in shape.stand_ins})
    return to_table(Cells(path, columns, np.arange(1, len(rows) + 1)), shape, options)
