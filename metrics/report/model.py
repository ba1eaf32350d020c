"""What a report says, apart from how it is set. Issuing and verifying both get it here."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from labelling.clocks import HOUR, show_date
from labelling.names import counted
from metrics.report import setting
from metrics.report.blocks import Block, Heading, Part, Report, Text, pairs
from metrics.report.dossier import Dossier
from metrics.report.flows import flows
from metrics.report.lists import listed_errors, workbook_lists
from metrics.report.logged import LOG
from metrics.report.measures import section_blocks
from metrics.report.reading import CONTENTS
from metrics.report.record import PLAN, RECORD
from metrics.report.results import results, shown_figures
from metrics.report.review import review, review_figures
from metrics.report.rows import labels_word
from metrics.report.sensitivity import sensitivity
from metrics.report.summary import summary
from metrics.report.time_rows import hours_in
from metrics.trend.excerpt import TREND_FILE
from metrics.trend.records import EVALUATIONS_FILE
from metrics.trend.section import trend_section

_MOST_LABEL_FILES = 6
_CONTENTS = CONTENTS | {
    RECORD: "The rules, settings and statements",
    LOG: "Deviations, looks, imports and clock checks",
    TREND_FILE: "Earlier evaluations, with their daily counts, and the changes among them",
    PLAN: "The plan, as it was frozen",
    EVALUATIONS_FILE: "The results, for adding to a later trend",
}


def build_report(dossier: Dossier, digests: Mapping[str, str]) -> Report:
    """`digests` are those of the files that it rests on, by name."""
    record = dossier.record
    parts: dict[str, Iterable[Block]] = {"Summary": summary(dossier)}
    if dossier.evaluations:
        parts |= {
            "Scope and systems": setting.scope(dossier),
            "The plan": setting.plan(dossier),
            "The review": review(dossier),
            "Hours, alerts and events": flows(dossier),
            "Results": results(dossier),
            f"Would the {'verdict' if dossier.verdicts else 'results'} change?": sensitivity(dossier),
            **_trend(dossier),
            "Misses and false alarms": [*listed_errors(dossier), *record.stills],
        }
    parts["Sources and verification"] = _verification(dossier, digests)
    issued = f"issued {show_date(record.issued, dossier.zone)}"
    copy = [f"copy for {record.copy_for}"] if record.copy_for else []
    return Report(
        record.study,
        " · ".join([setting.extent(dossier), issued, *copy]),
        " · ".join([record.study[:50], issued]),
        [Part(title, blocks) for title, each in parts.items() if (blocks := list(each))],
        len(list(dossier.results())) > 1,
        _figures(dossier, digests),
        workbook_lists(dossier),
    )


def _trend(dossier: Dossier) -> dict[str, Iterable[Block]]:
    if not dossier.series:
        return {}
    section = trend_section(dossier.series)
    return {section.title: section_blocks(section, "Each evaluation, with its 95% intervals.", 4)}


def _verification(dossier: Dossier, digests: Mapping[str, str]) -> Iterator[Block]:
    record = dossier.record
    inputs = []
    for each in dossier.log.imports:
        size = "" if each.alerts is None else f"{counted(each.alerts, 'alert')}; "
        covers = each.coverage.describe(dossier.zone)
        inputs.append((each.file, f"{each.system}: {size}{covers}. {each.rule}\n{each.digest}"))
    labels = dossier.log.label_files
    inputs += labels[:_MOST_LABEL_FILES]
    if more := len(labels[_MOST_LABEL_FILES:]):
        inputs.append((f"{more:,} more", f"Labels or reviewed time, listed in {LOG}"))
    inputs += [(each.file, f"{each.name}\n{each.digest}") for each in record.measures]
    yield from pairs("What was imported, with its SHA-256", inputs)
    yield from pairs("The files in the folder, with their SHA-256", digests.items())
    yield Text(" ".join(f"{name}: {_CONTENTS[name]}." for name in digests if name in _CONTENTS), "note")
    yield Heading("How to check it")
    yield Text(
        f"Truthreel {record.software} wrote this report. The command 'truthreel verify FOLDER' works every "
        "figure and chart out again from the rows in the folder, with no study and no video, and names any "
        "file that was altered. It cannot show that the rows are true to the footage or the log, and only "
        "the hashes vouch for what someone typed."
    )
    yield Text(
        "Each entry of the study's log is chained to the one before, so a later change to the study breaks "
        "the chain. Whoever holds the study could forge a whole new one: a chain is evidence only once its "
        "fingerprint is in someone else's hands, and so is a report."
    )
    yield from pairs("", [(f"Log at entry {record.log_entry:,}", record.log_hash)])
    notes = ["People appear under pseudonyms. This report claims conformity with no standard."]
    if record.copy_for:
        notes.append("This copy leaves out any other system, and the clips that only their alerts chose.")
    yield Text(" ".join(notes), "note")


def _figures(dossier: Dossier, digests: Mapping[str, str]) -> dict[str, Any]:
    """Each result has the keys of `score --json`, and those of `figures --json`."""
    found = []
    for each in dossier.evaluations:
        figures = each.to_json()
        for name, of_type in figures["by_type"].items():
            for figure in shown_figures(dossier, each, name):
                of_type |= {
                    key: value for key, value in figure.to_json().items() if not key.endswith("_method")
                }
        hours = {
            name: {reason: length / HOUR for reason, length in hours_in(dossier.tables, each, name).flow()}
            for name in figures["by_type"]
        }
        found.append(
            {"system": each.system.title, "labels": labels_word(each.blind), **figures, "hours": hours}
        )
    return {
        "verdicts": [each.to_json() for each in dossier.verdicts.values()],
        "results": found,
        "measures": {each.name: dict(section.figures) for each, section in dossier.measures},
        "review": review_figures(dossier),
        # The record holds the time of issue, and the same study is to give the same figures.
        "rows": {name: digest for name, digest in digests.items() if name.endswith(".csv")},
    }
