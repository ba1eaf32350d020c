"""Which layout a file is read by: the user's, a preset that it plainly is, or its own field names."""

from dataclasses import dataclass
from typing import Any, get_args

from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.tables import ALERTS, ReadOptions
from labelling.tables.headers import match_columns
from metrics.alerts.documents import ExportFile
from metrics.alerts.fields import passes
from metrics.alerts.formats import PLAIN, FieldName, Layout, Source, find_format, presets
from metrics.alerts.paths import KEY, NestedRecords, holds, joined, steps

_MOST_KEPT = 20


@dataclass(frozen=True)
class Choice:
    name: str
    """Of the format, or `plain`."""
    layout: Layout
    note: str = ""
    rivals: tuple[str, ...] = ()
    """Paths that could equally be the records. To guess would drop the others' alerts."""


def choose_layout(file: ExportFile, name: str | None = None) -> Choice:
    documents = file.sample
    if name and name_key(name) not in PLAIN:

        def fit(layout: Layout) -> tuple[float, bool]:
            found = [holds(documents, path) for path in layout.has]
            return sum(found) / max(len(found), 1), holds(documents, layout.records)

        return Choice(name, max(find_format(name).layout, key=fit))
    if not name and file.kind != "table":
        for key, preset in presets().items():
            for layout in preset.layout:
                if _plainly_is(documents, layout):
                    return Choice(key, layout, f"Recognised as {preset.title}.")
    return _by_own_names(file)


def _by_own_names(file: ExportFile) -> Choice:
    layouts = [guess_layout(file, path) for path in file.record_paths or [""]]
    best = max(layouts, key=lambda layout: _merit(file, layout))
    rivals = [
        each.records
        for each in layouts
        if _merit(file, each)[0]
        and {"type", "start"} <= each.fields.keys()
        and not (_is_within(each.records, best.records) or _is_within(best.records, each.records))
    ]
    if not rivals:
        return Choice("plain", best)
    above = steps(best.records)[:-1]
    if file.kind == "sqlite" or "camera" in best.fields or any(steps(each)[:-1] != above for each in rivals):
        return Choice("plain", best, rivals=(best.records, *rivals))
    # Lists side by side whose records name no camera: there is one for each camera.
    records = joined([*above, "*"])

    def moved(path: str) -> str:
        return records + path.removeprefix(best.records) if _is_within(path, best.records) else path

    fields = {name: moved(sources[0].path or "") for name, sources in best.fields.items()}
    fields["camera"] = f"{records}.{KEY}"
    layout = Layout.model_validate({"records": records, "fields": fields, "keep": [*map(moved, best.keep)]})
    return Choice("plain", layout, "Took the name of each list for its camera.")


def _is_within(path: str, outer: str) -> bool:
    return not outer or f"{path}.".startswith(f"{outer}.")


def _plainly_is(documents: list[Any], layout: Layout) -> bool:
    """Makers that share a protocol differ in the topics that they match."""
    return all(holds(documents, path) for path in layout.has) and all(
        passes(NestedRecords(documents, layout.records), each).any() for each in layout.only if each.matches
    )


def _merit(file: ExportFile, layout: Layout) -> tuple[int, int]:
    """The records are where the time is: higher up, one record would hold many times."""
    start = layout.fields["start"][0].path if "start" in layout.fields else None
    below = len(steps(start)) - len(steps(layout.records)) if start and file.kind != "table" else 1
    return (len(layout.fields) if start and below == 1 else 0), len(layout.fields)


def guess_layout(file: ExportFile, records: str) -> Layout:
    """By the names that a table's columns would be known by, from the records or what they lie within."""
    titles = {path: path for path in file.examples} if file.kind == "table" else _titles(file, records)
    found = match_columns(list(titles), ALERTS, ReadOptions())
    fields: dict[Any, Any] = {name: (Source(path=titles[title]),) for name, title in found.items()}
    used = {titles[title] for title in found.values()}
    inside = [
        path for path in file.examples if path != records and _is_within(path, records) and path not in used
    ]
    return Layout(
        records=records, fields=fields, keep=() if file.kind == "table" else (*inside[:_MOST_KEPT],)
    )


def _titles(file: ExportFile, records: str) -> dict[str, str]:
    """`camera.name` goes by `camera name`, and `data.score` by `score` as well. The nearest comes first."""
    base = steps(records)
    ranked = []
    for path in file.examples:
        keys = steps(path)
        if keys[: len(base)] == base and len(keys) > len(base):
            ranked.append((len(keys) - len(base), keys[len(base) :], path))
        elif keys and keys[:-1] == base[: len(keys) - 1]:
            ranked.append((100 - len(keys), keys[-2:], path))
    titles: dict[str, str] = {}
    for _, keys, path in sorted(ranked, key=lambda each: each[0]):
        for title in (" ".join(keys[-2:]), keys[-1]):
            titles.setdefault(title, path)
    return titles


def with_answers(layout: Layout, options: ReadOptions) -> Layout:
    """The layout with what the user gave in place of its own."""
    fields: dict[Any, tuple[Source, ...]] = dict(layout.fields.items())
    given = {name: (Source(path=path),) if path else () for name, path in options.columns.items()}
    given |= {name: (Source(value=value),) for name, value in options.fixed.items()}
    for name in given:
        if name not in get_args(FieldName):
            raise Refusal(
                f"'{name}' is not a field of alerts. Choose from {listed(get_args(FieldName), 20)}."
            )
    conventions = {"zone": options.zone, "day_first": options.day_first, "decimal": options.decimal}
    return layout.changed(
        fields={name: sources for name, sources in (fields | given).items() if sources},
        **{name: answer for name, answer in conventions.items() if answer is not None},
    )
