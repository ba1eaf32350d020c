"""Commands for systems' alerts."""

import math
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import click
lazy import pandas as pd

from labelling.cli.terminal import (
    in_study_zone,
    json_option,
    pairs,
    print_rows,
    rejects_option,
    study_argument,
    table_options,
    warn,
)
from labelling.clocks import json_time
from labelling.errors import Refusal
from labelling.names import counted, listed
from metrics.cli.options import open_study, system_option
lazy from labelling.tables import OUTAGES, ReadOptions, read_table
lazy from metrics.alerts.choosing import Choice, choose_layout, guess_layout, with_answers
lazy from metrics.alerts.documents import open_export
lazy from metrics.alerts.doubts import Doubts, describe_extent, find_doubts
lazy from metrics.alerts.formats import presets, save_mapping, saved_mappings
lazy from metrics.alerts.mapping import KINDS, map_names, name_map
lazy from metrics.alerts.outages import set_outages
lazy from metrics.alerts.reading import read_export
lazy from metrics.alerts.store import Coverage, import_export, list_imports, withdraw_import
lazy from metrics.ground import Ground
lazy from metrics.plan.state import plan_state, sealed_days
lazy from metrics.systems import find_system, set_live_threshold


@click.group()
def alerts() -> None:
    """Import and manage the alerts of the systems under test."""


@alerts.command("import")
@study_argument
@click.argument("file", type=Path)
@click.option("--system", "name", required=True, metavar="NAME")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help="A preset, a saved mapping or a mapping file. See 'formats'.",
)
@click.option("--records", metavar="PATH", help="Which list or table to read, in place of a format.")
@click.option("--from", "start", metavar="TIME", help="The start of the period that the export covers.")
@click.option("--to", "end", metavar="TIME", help="Its end.")
@click.option("--cameras", metavar="NAME,...", multiple=True, help="The cameras that it covers, if not all.")
@click.option("--complete", is_flag=True, help="Vouch that nothing is missing, whatever the signs.")
@click.option("--save-as", metavar="NAME", help="Save how the file was read, as a mapping for --format.")
@click.option("--dry-run", is_flag=True, help="Only show how the first rows are read.")
@rejects_option
@table_options
def import_file(
    path: Path,
    file: Path,
    name: str,
    format_name: str | None,
    records: str | None,
    start: str | None,
    end: str | None,
    cameras: list[str],
    complete: bool,
    save_as: str | None,
    dry_run: bool,
    skip_bad_rows: bool,
    reading: ReadOptions,
) -> None:
    """Import alerts from CSV, TSV, XLSX, JSON, JSON Lines, XML or SQLite. Importing twice adds nothing."""
    if records and format_name:
        raise Refusal("A format says where its records are. Give --format or --records, not both.")
    with open_study(path) as study:
        coverage = Coverage.from_text(start, end, ",".join(cameras), in_study_zone(reading, study).zone)
        opened = open_export(file)
        choice = (
            Choice("plain", guess_layout(opened, records)) if records else choose_layout(opened, format_name)
        )
        export = read_export(opened, choice, reading, study.zone.key, coverage.camera)
        if not skip_bad_rows:
            export.require_clean()
        rows, sealed = export.table.rows, sealed_days(plan_state(study))
        extent = describe_extent(rows, study.zone, sealed)
        warn(f"{file.name}: {line}" for line in (*export.describe(), extent))
        warn(f"{file.name}: left out {line}" for line in export.left_out())
        if not complete:
            _put_doubts(file, find_doubts(study, name, export, coverage))
        if save_as:
            warn([f"Saved the mapping as {save_mapping(save_as, with_answers(choice.layout, reading))}."])
        if dry_run:
            print_rows(_alert_records(rows[~sealed.covers(rows["start"])].head(20), study.zone), False)
            return
        stored = import_export(study, name, export, coverage, complete=complete)
        covered = coverage.of(export).describe(study.zone)
        click.echo(f"{stored.summary()} The export is taken to cover {covered}.")
        for kind in KINDS:
            if undecided := name_map(study, stored.system, kind).undecided:
                warn([f"The study has no {kind} called {listed(undecided)}. Map it with 'alerts map'."])


def _alert_records(alerts: pd.DataFrame, zone: ZoneInfo) -> list[dict[str, Any]]:
    columns = (alerts[name].tolist() for name in ("camera", "type", "start", "end", "score"))
    return [
        {
            "camera": camera,
            "type": type_name,
            "start": (shown := json_time(start, zone)),
            "end": shown if end == start else json_time(end, zone),
            "score": None if math.isnan(score) else score,
        }
        for camera, type_name, start, end, score in zip(*columns, strict=True)
    ]


def _put_doubts(file: Path, doubts: Doubts) -> None:
    if doubts.cut_short:
        answer = (
            "Was it cut off? Events beyond it would count as missed. Export the rest, or import it again "
            "and say what it covers (--from, --to, --cameras) or that it is whole (--complete)."
        )
        warn([*(f"Warning: {file.name}: {each}" for each in doubts.cut_short), answer])
    if doubts.down:
        answer = "Is an export missing, or was the system down? Import the export, or 'alerts outages'."
        warn([*(f"Warning: {file.name}: {each}" for each in doubts.down), answer])


@alerts.command()
@json_option
def formats(as_json: bool) -> None:
    """List the presets and saved mappings that --format takes."""
    about = {name: each.title for name, each in presets().items()}
    about |= {name: str(path) for name, path in saved_mappings().items()}
    print_rows([{"format": name, "about": words} for name, words in about.items()], as_json)


@alerts.command("list")
@study_argument
@system_option
@json_option
def list_alerts(path: Path, name: str | None, as_json: bool) -> None:
    """List a system's alerts, under the study's names where they are mapped."""
    with open_study(path) as study:
        ground, system = Ground(study), find_system(study, name)
        ground.record_look_at_all("alerts list", system)
        if ground.sealed_time:
            warn(["The test period is sealed, so its alerts are left out."])
        in_order = ground.alerts(system).rows.sort_values("start", kind="stable")
        print_rows(_alert_records(in_order, study.zone), as_json)


@alerts.command("map")
@study_argument
@system_option
@click.option("--camera", "cameras", metavar="THEIRS=OURS", multiple=True, callback=pairs)
@click.option("--type", "types", metavar="THEIRS=OURS", multiple=True, callback=pairs)
@json_option
def map_them(
    path: Path, name: str | None, cameras: dict[str, str], types: dict[str, str], as_json: bool
) -> None:
    """Map a system's names to the study's, and list them. THEIRS= alone sets a name's alerts aside."""
    with open_study(path) as study:
        system = find_system(study, name)
        given = zip(KINDS, (cameras, types), strict=True)
        choices = {kind: {theirs: ours or None for theirs, ours in each.items()} for kind, each in given}
        map_names(study, system, choices)
        rows = [
            {
                "kind": kind,
                "theirs": each.name,
                "alerts": None if each.sealed else each.alerts,
                "ours": each.ours,
                "set_aside": each.set_aside,
            }
            for kind in KINDS
            for each in name_map(study, system, kind).theirs
        ]
    print_rows(rows, as_json)


@alerts.command()
@study_argument
@click.argument("score", type=float, required=False)
@system_option
def threshold(path: Path, score: float | None, name: str | None) -> None:
    """Record the score from which the system alerts in live use. With no SCORE, every alert counts."""
    with open_study(path) as study:
        set_live_threshold(study, find_system(study, name), score)


@alerts.command()
@study_argument
@click.argument("file", type=Path)
@system_option
@table_options
def outages(path: Path, file: Path, name: str | None, reading: ReadOptions) -> None:
    """Set the times when the system was down, by its own clock, from a table of camera, start and end."""
    with open_study(path) as study:
        system, table = find_system(study, name), read_table(file, OUTAGES, in_study_zone(reading, study))
        warn(table.notes)
        set_outages(study, system, table)
    click.echo(f"{system.name} has {counted(len(table.rows), 'outage')}.")


@alerts.command()
@study_argument
@click.argument("file", type=Path)
@system_option
def withdraw(path: Path, file: Path, name: str | None) -> None:
    """Take out the alerts that were imported from a file of this name."""
    with open_study(path) as study:
        system = find_system(study, name)
        imports = list_imports(study, system)
        named = [each for each in imports if each.file == file.name]
        if not named:
            raise Refusal(
                f"{system.name} has no import of {file.name}. It has {listed(each.file for each in imports)}."
            )
        withdraw_import(study, system, named[-1])
    click.echo(f"Withdrew {counted(named[-1].rows, 'alert')}.")
