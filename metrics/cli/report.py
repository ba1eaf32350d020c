"""Commands for the report."""

from pathlib import Path

import click

from labelling.cli.terminal import json_option, print_json, progress_bar, study_argument, warn
from labelling.errors import Refusal
from metrics.cli.options import open_study, rule_options, system_option
lazy from labelling.standard import current_standard
lazy from metrics.audit import Audit, verify_study
lazy from metrics.report.claims import Claim, Cost, load_claims, save_claims, save_cost
lazy from metrics.report.folder import issue_report
lazy from metrics.report.gather import Choices
lazy from metrics.report.manifest import HTML
lazy from metrics.report.verify import Verification, verify_folder
lazy from metrics.systems import find_system


@click.command()
@study_argument
@click.option("--out", required=True, type=Path, metavar="FOLDER", help="A new or empty folder.")
@click.option(
    "--system", "name", metavar="NAME", help="Write that vendor's copy, with no trace of its rivals."
)
@click.option("--stills", is_flag=True, help="Show misses and false alarms. They may show people.")
@rule_options
def report(path: Path, out: Path, name: str | None, stills: bool, changes: dict[str, float]) -> None:
    """Issue the report: HTML, PDF, a workbook, and the rows behind every figure."""
    with open_study(path) as study, progress_bar("Writing the report") as progress:
        fingerprint, cautions, unprinted = issue_report(study, out, Choices(name, stills, changes), progress)
    click.echo(out / HTML)
    warn(filter(None, [*cautions, unprinted]))
    warn([f"Its fingerprint is {fingerprint}. Send that separately from the folder."])


@click.command()
@click.argument("path", metavar="FOLDER_OR_STUDY", type=Path)
@click.option(
    "--fingerprint", default="", metavar="SHA256", help="One that you were given, or noted earlier."
)
@json_option
def verify(path: Path, fingerprint: str, as_json: bool) -> None:
    """Work a report out again from its rows, or check a study against its log."""
    if path.is_file():
        with open_study(path) as study:
            found: Audit | Verification = verify_study(study, fingerprint)
    else:
        found = verify_folder(path, fingerprint)
    if as_json:
        print_json(found.to_json())
    if not found.sound:
        raise Refusal("\n".join(found.sentences()))
    if not as_json:
        click.echo("\n".join(found.sentences()))


@click.command()
@study_argument
@system_option
@click.option("--type", "type_name", metavar="TYPE", help="The event type that the figures are claimed for.")
@click.option("--recall", type=float, metavar="SHARE", help="Such as 0.95.")
@click.option("--precision", type=float, metavar="SHARE")
@click.option("--false-alarms-per-camera-day", type=float, metavar="N")
@click.option("--source", metavar="WORDS", help="Where the vendor said so.")
@click.option(
    "--trained/--not-trained", default=None, help="Whether it was trained to the labelling standard."
)
def claims(
    path: Path,
    name: str | None,
    type_name: str | None,
    source: str | None,
    trained: bool | None,
    **figures: float | None,
) -> None:
    """Record what a vendor claims, for the report. A type with no figure withdraws its claim."""
    if type_name is None and any(each is not None for each in figures.values()):
        raise Refusal("Say which event type the claim is for (--type).")
    with open_study(path) as study:
        system = find_system(study, name)
        said = {"source": source, "trained_to_standard": trained}
        made = load_claims(study, system).model_copy(update={k: v for k, v in said.items() if v is not None})
        if type_name is not None:
            kind = current_standard(study).require(type_name)
            made = made.with_claim(Claim.checked({"type": kind.name, **figures}, "The claim"))
        save_claims(study, system, made)
        click.echo(load_claims(study, system).to_toml() or f"{system.name} has no claims on record.")


@click.command("review-cost")
@study_argument
@click.argument("hourly", type=float)
@click.option("--currency", default="", metavar="CODE", help="Such as EUR.")
def review_cost(path: Path, hourly: float, currency: str) -> None:
    """Record what an hour of a reviewer's work costs, for the report. 0 leaves the cost out."""
    with open_study(path) as study:
        save_cost(study, Cost(hourly, currency.strip()) if hourly else None)


COMMANDS = [report, verify, claims, review_cost]
