"""Truthreel's entry point: opens the window, or runs a command."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

import labelling.cli
import metrics.cli
from labelling.errors import Refusal, as_refusal
from labelling.threads import SECONDS_TO_WAIT_FOR_PYTHON
lazy from gui.launch import obstacle_to_window, show_pilot, show_review
lazy from labelling.cli.terminal import progress_bar
lazy from labelling.faults import describe_fault, log_fault
lazy from labelling.study.backups import remedy
lazy from metrics.cli.printing import print_evaluations
lazy from metrics.demo import default_folder, demo_report, ensure_demo
lazy from metrics.ground import Ground
lazy from metrics.plan.state import plan_state
lazy from metrics.schema import open_as_manager


class Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and (Path(args[0]).suffix or Path(args[0]).exists()):
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with as_refusal():
                return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(f"{refusal}{remedy(refusal)}") from refusal


def _planned_margin(path: Path) -> int | None:
    """For `pack create`, which is on the reviewer's side of the code and so cannot read the plan."""
    with open_as_manager(path) as study:
        state = plan_state(study)
    return state.plan.sampling.margin if state else None


@click.group(
    cls=Commands,
    commands=[*labelling.cli.COMMANDS, *metrics.cli.COMMANDS],
    invoke_without_command=True,
    subcommand_metavar="[STUDY | PACK | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="truthreel")
@click.pass_context
def truthreel(ctx: click.Context) -> None:
    """Find out what your video analytics misses, and how often it cries wolf.

    With no command, this opens the window.
    """
    ctx.obj = _planned_margin
    if ctx.invoked_subcommand is None:
        ctx.invoke(open_window)


@truthreel.command("open")
@click.argument("study", type=Path, required=False)
def open_window(study: Path | None) -> None:
    """Open a study in the pilot manager's window, or a pack in the reviewer's."""
    show_pilot(study)


@truthreel.command()
@click.argument("study", type=Path)
@click.option("--reviewer", metavar="NAME", help="Who is reviewing. By default, whoever last did here.")
def review(study: Path, reviewer: str | None) -> None:
    """Open the reviewer's window alone."""
    show_review(study, reviewer)


@truthreel.command()
@click.argument("folder", type=Path, required=False)
@click.option("--no-window", is_flag=True, help="Only print the tallies and write the report.")
def demo(folder: Path | None, no_window: bool) -> None:
    """Make a synthetic pilot, score it, write its report and open it."""
    folder = folder or default_folder()
    with progress_bar("Drawing the demo's footage") as progress:
        path = ensure_demo(folder, progress)
    with open_as_manager(path) as study:
        evaluations = Ground(study).evaluate_all()
        report = demo_report(study, folder)
    click.echo("The demo is synthetic: its footage, labels and alerts are all generated.")
    print_evaluations(evaluations)
    click.echo(f"\nStudy:  {path}\nReport: {report}")
    if no_window:
        return
    if obstacle := obstacle_to_window():
        click.echo(obstacle, err=True)
    else:
        show_pilot(path)


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale, other letters in a path or an argument could be neither stored nor shown.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A camera's name must not crash a command on a console that cannot spell it.
            stream.reconfigure(errors="backslashreplace")
    # Importing pandas makes so many objects that collecting among them, then and at exit, takes 0.2 s.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # Our matrices are small, and the threads that numpy and scipy start for them spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own pool keeps what it frees from numpy, and fresh memory is a fifth of a large table's cost.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    sys.setswitchinterval(SECONDS_TO_WAIT_FOR_PYTHON)
    try:
        truthreel()
    except Exception as error:
        click.echo(description := describe_fault(error), err=True)
        log = log_fault(description)
        sys.exit(f"Truthreel has hit a fault of its own. Please send us {log or 'these details'}.")


if __name__ == "__main__":
    main()
