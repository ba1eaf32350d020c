"""Commands for blind packs."""

from contextlib import suppress
from pathlib import Path

import click

from labelling.cli.terminal import json_option, print_json, print_rows, progress_bar, study_argument, warn
from labelling.clocks import MINUTE, json_time
from labelling.errors import Refusal
from labelling.names import counted, name_key
lazy from labelling.packs.building import build_pack, check_folder, file_of, start_pack, unfinished_pack_in
lazy from labelling.packs.choosing import MARGIN, order_pack, show_size
lazy from labelling.packs.conflicts import list_conflicts, settle
lazy from labelling.packs.merging import merge_packs
lazy from labelling.packs.register import find_pack, recall_pack, standings
lazy from labelling.study import Study


@click.group()
def pack() -> None:
    """Send tasks to a reviewer's own computer, and merge what comes back."""


def _share(context: click.Context, option: click.Parameter, typed: str) -> float:
    with suppress(ValueError):
        if 0 < (share := float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)) <= 1:
            return share
    raise click.BadParameter("write it as 0.25 or 25%.")


@pack.command("create")
@study_argument
@click.option("--reviewer", required=True, metavar="NAME")
@click.option("--out", "folder", required=True, type=Path, metavar="FOLDER", help="A new or empty folder.")
@click.option(
    "--share", default="1", metavar="SHARE", callback=_share, help="Of the open tasks, as 0.25 or 25%."
)
@click.option("--tasks", "count", type=click.IntRange(1), metavar="N", help="So many, in place of a share.")
@click.option(
    "--margin",
    type=click.FloatRange(0, 24 * 60),
    metavar="MINUTES",
    help="Footage on each side of a task, for following an event. By default the plan's, or else 5.",
)
@click.option("--dry-run", is_flag=True, help="Only say how large it would be.")
def create_pack(
    path: Path,
    reviewer: str,
    folder: Path,
    share: float,
    count: int | None,
    margin: float | None,
    dry_run: bool,
) -> None:
    """Make a pack of the open tasks. If it is interrupted, the same command carries on."""
    with Study(path) as study:
        begun = unfinished_pack_in(study, folder)
        if begun and name_key(begun.reviewer) == name_key(" ".join(reviewer.split())) and not dry_run:
            warn([f"Carrying on with {begun.title}: about {show_size(begun.size)}."])
        else:
            if not begun:
                check_folder(folder)
            planned_margin = click.get_current_context().obj
            each_side = (planned_margin(path) or MARGIN) if margin is None else round(margin * MINUTE)
            order = order_pack(study, reviewer, share=share, count=count, margin=each_side)
            click.echo(order.describe(), err=not dry_run)
            if dry_run:
                return
            begun = start_pack(study, order, folder)
        with progress_bar("Cutting clips") as progress:
            made, warnings = build_pack(study, begun, progress)
    warn(warnings)
    click.echo(f"{made.title} is in {folder}: {counted(len(made.tasks), 'task')}, {show_size(made.size)}.")
    click.echo(f"Send the whole folder. Only {file_of(made).name} needs to come back.")


@pack.command("merge")
@study_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
def merge(path: Path, files: list[Path]) -> None:
    """Merge returned files, or packs' folders. If one is refused, none is merged."""
    with Study(path) as study:
        for merged in merge_packs(study, files):
            click.echo(merged.describe())
        if waiting := len(list_conflicts(study)):
            warn([f"Waiting for you: {counted(waiting, 'conflict')}. See: truthreel pack conflicts"])


@pack.command("list")
@study_argument
@json_option
def list_all(path: Path, as_json: bool) -> None:
    """List the packs, and how much of each has come back."""
    with Study(path) as study:
        rows = [
            {
                "pack": each.pack.number,
                "reviewer": each.pack.reviewer,
                "made": json_time(each.pack.made_at // MINUTE * MINUTE, study.zone),
                "tasks": len(each.pack.tasks),
                "signed_off": each.signed,
                "conflicts": each.conflicts,
                "state": each.state,
                "folder": str(each.pack.folder),
            }
            for each in standings(study)
        ]
    print_rows(rows, as_json)


@pack.command("recall")
@study_argument
@click.argument("number", type=click.IntRange(1, 10**9))
def recall(path: Path, number: int) -> None:
    """Give a pack's unfinished tasks back to the study. Work that comes back later still merges."""
    with Study(path) as study:
        found = find_pack(study, number)
        recall_pack(study, found)
    click.echo(f"Recalled {found.title}. Tell {found.reviewer} to stop, and to send back what is done.")


@pack.command("conflicts")
@study_argument
@json_option
def conflicts(path: Path, as_json: bool) -> None:
    """Show returned work that waits for a decision."""
    with Study(path) as study:
        found = list_conflicts(study)
    if as_json:
        plain = (vars(each) | {"pack": each.pack.number} for each in found)
        print_json([each | {side: vars(each[side]) for side in ("in_study", "returned")} for each in plain])
        return
    for each in found:
        click.echo(f"{each.id}. {each.pack.title}, {each.place}: {each.cause}.")
        for title, side in (("In the study", each.in_study), ("Returned", each.returned)):
            click.echo("\n      ".join([f"   {title}: {side.summary}", *side.differences]))
    advice = "Settle each with: truthreel pack settle STUDY NUMBER --use study (or --use returned)"
    click.echo(advice if found else "There are no conflicts.")


@pack.command("settle")
@study_argument
@click.argument("numbers", metavar="NUMBER...", nargs=-1, required=True, type=int)
@click.option("--use", required=True, type=click.Choice(["study", "returned"]), help="Whose version stands.")
def settle_conflicts(path: Path, numbers: list[int], use: str) -> None:
    """Say which side of a conflict stands. The other stays in the study's history."""
    with Study(path) as study:
        waiting = {each.id: each for each in list_conflicts(study)}
        if unknown := [number for number in numbers if number not in waiting]:
            raise Refusal(f"No conflict {unknown[0]} is waiting. See: truthreel pack conflicts")
        settle(study, [waiting[number] for number in dict.fromkeys(numbers)], take_returned=use == "returned")
    click.echo(f"Settled {counted(len(set(numbers)), 'conflict')}.")
