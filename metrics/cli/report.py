"""Commands for the report."""

from pathlib import Path

import click

from labelling.cli.terminal import study_argument, warn
from metrics.cli.results import rule_options


@click.command()
@study_argument
@click.option("--out", required=True, type=Path, metavar="FOLDER")
@click.option("--system", "name", metavar="NAME", help="By default, every system.")
@rule_options
def report(path: Path, out: Path, name: str | None, changes: dict[str, float]) -> None:
    """Write the report, with a CSV row for each event and each alert."""
    from metrics.report.folder import write_report
    from metrics.report.model import evaluations_to_report
    from metrics.schema import open_as_manager

    with open_as_manager(path) as study:
        evaluations = evaluations_to_report(study, name, changes)
        click.echo(write_report(study, evaluations, out))
    warn(f"{each.system.name}: {caution}" for each in evaluations for caution in each.cautions)


COMMANDS = [report]
