"""Commands for the trend across evaluations, and for reading the log."""

from pathlib import Path

import click

from labelling.cli.terminal import json_option, print_json, print_rows, study_argument, warn, zone_option
from labelling.names import counted, name_key
from metrics.cli.options import open_study
from metrics.trend.notes import KINDS
lazy from labelling.errors import Refusal
lazy from labelling.names import listed
lazy from metrics.trend.history import NOTHING_YET, look_at_history
lazy from metrics.trend.log import Sieve, parse_day, read_log
lazy from metrics.trend.notes import note_change, set_interval, typed_moment, withdraw_change
lazy from metrics.trend.records import add_report_folder, added_words, withdraw_report
lazy from metrics.trend.section import columns

_SHORT_ID = 8


@click.group()
def trend() -> None:
    """Follow recall and false alarms from one evaluation to the next."""


@trend.command()
@study_argument
@click.option("--system", metavar="NAME", help="By default, all of them.")
@json_option
def show(path: Path, system: str | None, as_json: bool) -> None:
    """List the evaluations, the changes among them, what is flagged, and when the next is due."""
    with open_study(path) as study:
        history = look_at_history(study)
    series = [
        each for each in history.series if not system or name_key(each.latest.system) == name_key(system)
    ]
    if system and not series:
        names = listed(dict.fromkeys(each.latest.system for each in history.series))
        raise Refusal(f"The trend has no system called '{system}'. It has {names}.")
    if as_json:
        every = [each.to_json() for each in series]
        print_json({"interval_days": history.days, "sealed": history.sealed, "series": every})
        return
    for each in series:
        click.secho(f"\n{each.title}", bold=True)
        cells = {"Id": lambda record: record.id[:_SHORT_ID], **columns(each)}
        print_rows([{title: cell(record) for title, cell in cells.items()} for record in each.records], False)
        for change in each.changes:
            number = f" (change {change.id})" if change.id else ""
            click.echo(f"  {change.when(each.zone)}. {change.words}{number}")
        for flag in each.flags:
            click.echo(f"  ! {flag.words}")
        click.echo(f"  The next evaluation {each.due_words}.")
    warn(filter(None, [history.held_back or ("" if series else NOTHING_YET)]))


@trend.command()
@study_argument
@click.argument("folders", metavar="FOLDER...", type=Path, nargs=-1, required=True)
def add(path: Path, folders: list[Path]) -> None:
    """Add the evaluations of earlier reports. If one folder is refused, none is added."""
    with open_study(path) as study, study.transaction():
        new = sum(add_report_folder(study, each) for each in folders)
    click.echo(added_words(new))


@trend.command()
@study_argument
@click.argument("evaluation", metavar="ID")
def remove(path: Path, evaluation: str) -> None:
    """Take out an earlier report that was added by mistake, given the id of one of its evaluations."""
    with open_study(path) as study:
        click.echo(f"Removed {counted(withdraw_report(study, evaluation), 'evaluation')}.")


@trend.command()
@study_argument
@click.argument("kind", type=click.Choice(KINDS))
@click.argument("what")
@click.option("--at", required=True, metavar="DAY", help="When it took effect. A time may follow the day.")
@click.option("--system", default="", metavar="NAME", help="By default, it bears on all of them.")
@zone_option
def note(path: Path, kind: str, what: str, at: str, system: str, zone: str | None) -> None:
    """Note a change that may move the results."""
    with open_study(path) as study:
        note_change(study, typed_moment(at, zone or study.zone.key), kind, what, system)
    click.echo("Noted.")


@trend.command()
@study_argument
@click.argument("number", type=int)
def withdraw(path: Path, number: int) -> None:
    """Withdraw a change that was noted, by its number."""
    with open_study(path) as study:
        withdraw_change(study, number)
    click.echo("Withdrawn.")


@trend.command()
@study_argument
@click.argument("days", type=int)
def every(path: Path, days: int) -> None:
    """Set how many days may pass between evaluations."""
    with open_study(path) as study:
        set_interval(study, days)
    click.echo(f"An evaluation is due every {counted(days, 'day')}.")


@click.command()
@study_argument
@click.option("--person", default="", metavar="NAME")
@click.option("--action", default="", metavar="WORDS", help="As it is listed, such as 'signed off'.")
@click.option("--from", "first", default="", metavar="DAY", help="Such as 2026-06-14.")
@click.option("--to", "last", default="", metavar="DAY", help="The last day to include.")
@click.option("--text", default="", metavar="WORDS", help="Only entries that hold all of these.")
@click.option("--last", "most", type=click.IntRange(1), metavar="COUNT", help="Only so many of the newest.")
@json_option
def log(
    path: Path, person: str, action: str, first: str, last: str, text: str, most: int | None, as_json: bool
) -> None:
    """Show who did what and when. 'verify' checks the log and gives its fingerprint."""
    sieve = Sieve(person, action, parse_day(first), parse_day(last), text)
    with open_study(path) as study:
        entries = sieve.apply(read_log(study), study.zone)[:most][::-1]
    rows = [
        each.to_json(study.zone) if as_json else each._asdict() | {"at": each.when(study.zone)}
        for each in entries
    ]
    print_rows(rows, as_json)
    warn([] if entries else ["No entry matches."])


COMMANDS: list[click.Command] = [trend, log]
