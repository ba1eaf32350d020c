"""Commands for the labelling standard."""

from pathlib import Path
from typing import BinaryIO

import click

from labelling.cli.terminal import json_option, print_rows, study_argument, warn
from labelling.errors import Refusal
from labelling.names import counted, listed
lazy from labelling.cameras import find_camera
lazy from labelling.illustrations import (
    add_example,
    list_examples,
    list_zones,
    picture_at,
    picture_from_file,
    picture_of,
    put_zone,
    remove_example,
    remove_zone,
)
lazy from labelling.reviews.labels import find_label
lazy from labelling.reviews.tasks import list_tasks
lazy from labelling.standard import (
    Change,
    Unexplained,
    current_standard,
    read_standard,
    save_standard,
    standard_at,
    standard_history,
    starter_standard,
)
lazy from labelling.standard_page import printable_standard
lazy from labelling.study import Study
lazy from labelling.tables import parse_time

_version_option = click.option("--version", type=int, metavar="N", help="An earlier version.")


@click.group()
def standard() -> None:
    """Set, illustrate or export the labelling standard."""


@standard.command("add")
@study_argument
@click.argument("starters", metavar="STARTER...", nargs=-1, required=True)
def add_starters(path: Path, starters: list[str]) -> None:
    """Add bundled types: intrusion, violence, fall, fire-and-smoke or loitering."""
    with Study(path) as study:
        extended = current_standard(study)
        for name in starters:
            extended = extended.with_types(starter_standard(name).types)
        save_standard(study, extended)
    click.echo(f"The standard has {listed(each.name for each in extended.types)}.")


@standard.command("import")
@study_argument
@click.argument("file", type=Path)
@click.option("--rewords", multiple=True, metavar="TYPE", help="The same events count as before.")
@click.option("--narrows", multiple=True, metavar="TYPE", help="Fewer count: its labels are checked.")
@click.option("--widens", multiple=True, metavar="TYPE", help="More count: its time is watched again.")
def import_standard(path: Path, file: Path, **said: list[str]) -> None:
    """Make a TOML file the standard's next version."""
    with Study(path) as study:
        imported = read_standard(file)
        # A type that both narrows and widens is widened, which comes last.
        changes = {imported.require(name).name: change for change in Change for name in said[change]}
        try:
            save_standard(study, imported, changes)
        except Unexplained as refusal:
            raise Refusal(f"{refusal} Use --rewords TYPE, --narrows TYPE or --widens TYPE.") from refusal
        if back := sum(bool(task.redo) for task in list_tasks(study)):
            warn([f"{counted(back, 'task')} must be gone over again. 'tasks list' says what for."])
    click.echo(f"The standard has {listed(each.name for each in imported.types)}.")


@standard.command("export")
@study_argument
@_version_option
@click.option("--html", is_flag=True, help="A page to print, with the stills and zones.")
@click.option(
    "--out", type=click.File("xb", lazy=True), default="-", metavar="FILE", help="By default it is printed."
)
def export_standard(path: Path, version: int | None, html: bool, out: BinaryIO) -> None:
    """Write the standard as TOML, or as a page to print."""
    with Study(path) as study:
        html = html or Path(str(getattr(out, "name", ""))).suffix.lower() == ".html"
        written = printable_standard(study, version) if html else standard_at(study, version).to_toml()
    out.write(written.encode())


@standard.command("list")
@study_argument
@json_option
def list_parts(path: Path, as_json: bool) -> None:
    """List the versions, example stills and zones."""
    with Study(path) as study:
        parts = [("version", number, "", words) for number, words in standard_history(study).items()]
        parts += [("still", each.id, each.type, each.title) for each in list_examples(study)]
        parts += [("zone", each.id, each.camera.name, each.name) for each in list_zones(study)]
    print_rows([dict(zip(("kind", "id", "of", "words"), each, strict=True)) for each in parts], as_json)


@standard.command("add-still")
@study_argument
@click.argument("type_name", metavar="TYPE")
@click.option("--image", type=Path, metavar="FILE")
@click.option("--label", metavar="ID", help="The middle of this label.")
@click.option("--frame", nargs=2, metavar="CAMERA TIME")
@click.option("--caption", default="")
@click.option("--counts/--does-not-count", default=True)
def add_still(
    path: Path,
    type_name: str,
    image: Path | None,
    label: str | None,
    frame: tuple[str, str] | None,
    caption: str,
    counts: bool,
) -> None:
    """Give a type an example still."""
    with Study(path) as study:
        if image and not (label or frame):
            picture = picture_from_file(image)
        elif label and not (image or frame):
            picture = picture_of(study, find_label(study, label))
        elif frame and not (image or label):
            picture = picture_at(study, find_camera(study, frame[0]), parse_time(frame[1], study.zone.key))
        else:
            raise click.UsageError("Give one of --image, --label and --frame.")
        add_example(study, type_name, picture, caption, counts=counts)


@standard.command("remove-still")
@study_argument
@click.argument("number", metavar="ID", type=int)
def remove_still(path: Path, number: int) -> None:
    """Remove an example still."""
    with Study(path) as study:
        remove_example(study, number)


@standard.command("add-zone")
@study_argument
@click.argument("camera")
@click.argument("name")
@click.option(
    "--corner",
    "corners",
    type=(float, float),
    multiple=True,
    metavar="X Y",
    help="From 0 to 1, from the top left.",
)
def add_zone(path: Path, camera: str, name: str, corners: list[tuple[float, float]]) -> None:
    """Outline a zone on a camera's picture."""
    with Study(path) as study:
        found = find_camera(study, camera)
        put_zone(study, found, name, corners, picture_at(study, found))


@standard.command("remove-zone")
@study_argument
@click.argument("camera")
@click.argument("name")
def drop_zone(path: Path, camera: str, name: str) -> None:
    """Remove a zone. Labels keep its name."""
    with Study(path) as study:
        remove_zone(study, find_camera(study, camera), name)
