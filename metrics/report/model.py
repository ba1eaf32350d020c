"""What a report says, apart from how it is set. Issuing and verifying both get it here."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from labelling.clocks import show_date
from metrics.report import setting
from metrics.report.blocks import Block, Heading, Part, Report, Text, pairs
from metrics.report.dossier import Dossier
from metrics.report.flows import flows
from metrics.report.lists import listed_errors, workbook_lists
from metrics.report.record import PLAN, RECORD
from metrics.report.results import results, shown_figures
from metrics.report.rows import CONTENTS, labels_word
from metrics.report.sensitivity import sensitivity
from metrics.report.summary import summary
from metrics.trend.records import EVALUATIONS_FILE

_CONTENTS = CONTENTS | {
    RECORD: "The rules, settings and statements",
    PLAN: "The plan, as it was frozen",
    EVALUATIONS_FILE: "The results, for adding to a later trend",
}


def build_report(dossier: Dossier, digests: Mapping[str, str]) -> Report:
    """`digests` are those of the files that it rests on, by name."""
    record, stated = dossier.record, dossier.record.stated
    parts: dict[str, Iterable[Block]] = {"Summary": summary(dossier)}
    if dossier.evaluations:
        parts |= {
            "Scope and systems": setting.scope(dossier),
            "The plan": setting.plan(dossier),
            "The review": stated.get("review", ()),
            "Hours, alerts and events": flows(dossier),
            "Results": results(dossier),
            "Would the verdict change?": sensitivity(dossier),
            "Earlier evaluations": stated.get("trend", ()),
            "Misses and false alarms": [*listed_errors(dossier), *stated.get("stills", ())],
        }
    parts["Sources and verification"] = _verification(dossier, digests)
    issued = f"issued {show_date(record.issued, dossier.zone)}"
    copy = [f"copy for {record.copy_for}"] if record.copy_for else []
    return Report(
        record.study,
        " · ".join([setting.extent(dossier), issued, *copy]),
        " · ".join([record.study[:50], issued]),
        [Part(title, blocks) for title, each in parts.items() if (blocks := list(each))],
        _figures(dossier, digests),
        workbook_lists(dossier),
    )


def _verification(dossier: Dossier, digests: Mapping[str, str]) -> Iterator[Block]:
    record = dossier.record
    yield from record.stated.get("inputs", ())
    files = ((name, "\n".join(filter(None, [_CONTENTS.get(name), each]))) for name, each in digests.items())
    yield from pairs("What this report rests on, with its SHA-256", files)
    yield Heading("How to check it")
    yield Text(
        f"Truthreel {record.software} wrote this report. The command 'truthreel verify FOLDER' works its "
        "results out again from the rows in the folder, with no study and no video, and names any file that "
        "was altered. It cannot show that the labels are true to the footage, and takes the account of the "
        "review and of the log as stated."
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
        found.append({"system": each.system.title, "labels": labels_word(each.blind), **figures})
    return {
        "verdicts": [each.to_json() for each in dossier.verdicts.values()],
        "results": found,
        "measures": {each.name: each.figures for each in dossier.record.measures},
        # The record holds the time of issue, and the same study is to give the same figures.
        "rows": {name: digest for name, digest in digests.items() if name.endswith(".csv")},
    }
