"""Commands that list labels, and take them into and out of a study."""

from pathlib import Path
from typing import Literal

import click

from labelling.cli.terminal import (
    for_other_tables,
    in_study_zone,
    json_option,
    print_json,
    print_rows,
    read,
    rejects_option,
    study_argument,
    table_options,
    warn,
)
from labelling.errors import Refusal
from labelling.names import counted
lazy from labelling.cameras import list_cameras
lazy from labelling.clocks import HOUR, json_time
lazy from labelling.exchange.found import Choices
lazy from labelling.exchange.reading import is_plain_table, label_files, read_tool_labels
lazy from labelling.exchange.splits import Split, doubts, export_split
lazy from labelling.exchange.writing import export_labels
lazy from labelling.reviews.imports import import_labels
lazy from labelling.reviews.labels import load_labels
lazy from labelling.standard import current_standard
lazy from labelling.study import Study
lazy from labelling.tables import EVENTS, REVIEWED, ReadOptions, Table

_FAULTS_SHOWN = 8

out_option = click.option("--out", required=True, type=Path, metavar="FOLDER", help="A new or empty folder.")


@click.group()
def labels() -> None:
    """Import, list, export or split labels."""


@labels.command("import")
@study_argument
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@click.option("--reviewed", type=Path, metavar="FILE", help="The time that was reviewed for them.")
@click.option(
    "--watched-whole",
    is_flag=True,
    help="Or: all of each media file was watched, for the types that FILE names.",
)
@click.option("--every-type", is_flag=True, help="With --watched-whole: it was watched for every type.")
@click.option("--reviewer", required=True, metavar="NAME", help="Who made them.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["csv", "boris", "elan", "actev", "label-studio"], case_sensitive=False),
    help="By default it is recognised.",
)
@click.option("--fps", type=float, metavar="N", help="The frame rate, for Label Studio and ActEV.")
@click.option(
    "--type-from", type=click.Choice(["tier", "text"]), help="What names an ELAN annotation's type."
)
@click.option(
    "--only", multiple=True, metavar="NAME", help="Take this observation or annotator. * stands for any text."
)
@click.option(
    "--earlier",
    type=click.Choice(["keep", "replace"]),
    help="What to do with their earlier labels in that time.",
)
@rejects_option
@table_options
def import_files(
    path: Path,
    files: list[Path],
    reviewed: Path | None,
    watched_whole: bool,
    every_type: bool,
    reviewer: str,
    kind: str | None,
    fps: float | None,
    type_from: Literal["tier", "text"] | None,
    only: tuple[str, ...],
    earlier: Literal["keep", "replace"] | None,
    skip_bad_rows: bool,
    reading: ReadOptions,
) -> None:
    """Import labels from a table, BORIS, ELAN, ActEV or Label Studio."""
    if bool(reviewed) == watched_whole or (every_type and reviewed):
        raise Refusal(
            "Labels count only in time that was watched. Give either a table of that time (--reviewed FILE), "
            "or your word that all of each media file was watched (--watched-whole)."
        )
    with Study(path) as study:
        reading, files = in_study_zone(reading, study), label_files(files)
        time = read(reviewed, REVIEWED, for_other_tables(reading), skip_bad_rows) if reviewed else None
        if is_plain_table(files, kind):
            if time is None:
                raise Refusal(
                    f"{files[0].name} is a plain table, which does not list the footage that was watched. "
                    "Give a table of the reviewed time (--reviewed FILE)."
                )
            events = read(files[0], EVENTS, reading, skip_bad_rows)
        else:
            found = read_tool_labels(study, files, Choices(kind, fps, type_from, only, reading))
            events = _accepted(found.events, skip_bad_rows)
            time = found.on_cameras(time) if time else found.watched_whole(every_type=every_type)
        click.echo(import_labels(study, events, time, reviewer, earlier).summary())


def _accepted(events: Table, skip_bad_rows: bool) -> Table:
    name, causes = events.path.name, [reject.cause for reject in events.rejects]
    warn(f"{name}: {note}" for note in events.notes)
    if causes and not skip_bad_rows:
        lines = [f"{name}: {counted(len(causes), 'record')} cannot be read.", *causes[:_FAULTS_SHOWN]]
        raise Refusal("\n  ".join(lines) + "\nCorrect the file, or go on without them (--skip-bad-rows).")
    warn(f"{name}: left out {cause}" for cause in causes)
    return events


@labels.command("export")
@study_argument
@out_option
@click.option(
    "--format", "kind", type=click.Choice(["csv", "boris", "elan"], case_sensitive=False), default="csv"
)
@click.option("--reviewer", metavar="NAME", help="This person's own work, in place of the reference.")
def export(path: Path, out: Path, kind: str, reviewer: str | None) -> None:
    """Write the labels and their reviewed time."""
    with Study(path) as study:
        click.echo(export_labels(study, out, kind, reviewer))


@labels.command("split")
@study_argument
@out_option
@click.option("--by", type=click.Choice(["day", "camera"]), default="day", show_default=True)
@click.option(
    "--shares", type=float, nargs=3, default=(70, 15, 15), metavar="TRAIN TUNE TEST", show_default=True
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@json_option
def split(
    path: Path, out: Path, by: Literal["day", "camera"], shares: tuple[float, ...], seed: int, as_json: bool
) -> None:
    """Write the reference as train, tune and test sets."""
    wanted = Split(by, shares, seed)
    with Study(path) as study:
        parts = export_split(study, out, wanted)
    warn(doubts(parts, wanted))
    if as_json:
        print_json(
            {
                part.name: {"days": part.days, "cameras": part.cameras, "clips": part.clips}
                | {"reviewed_hours": part.reviewed / HOUR, "events": part.by_type}
                for part in parts
            }
        )
    else:
        click.echo("\n".join(part.summary() for part in parts))


@labels.command("list")
@study_argument
@json_option
def list_labels(path: Path, as_json: bool) -> None:
    """List everyone's labels."""
    with Study(path) as study:
        cameras = {camera.id: camera.name for camera in list_cameras(study)}
        rows = [
            {
                "id": label.id if as_json else label.id[:8],
                "camera": cameras[label.camera],
                "type": label.type,
                "start": json_time(label.start, study.zone),
                "end": None if label.end is None else json_time(label.end, study.zone),
                "certain": label.certain,
                "reviewer": label.person,
                "zone": label.zone,
                "attributes": label.attributes if as_json else ", ".join(label.attributes.values()),
                "note": label.note,
            }
            for label in load_labels(study, current_standard(study))
        ]
    print_rows(rows, as_json)
