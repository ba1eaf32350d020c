"""Returned work that disagrees with the study. It waits, whole, until a person says which side stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from labelling.clocks import show_time
from labelling.errors import Refusal
from labelling.names import counted
from labelling.packs.register import Pack, list_packs, note_return
from labelling.packs.work import Records, Work, is_signed, of_kind, records_in_study, replace_work, substance
from labelling.study import Edit, Row, Study


class Cause(StrEnum):
    TWO_COPIES = "two copies of the pack were worked in"
    BOTH_SIDES = "the study holds other work on it"
    WITHDRAWN = "the task has been withdrawn"


@dataclass(frozen=True)
class Side:
    summary: str
    differences: list[str]
    """The labels that the other side lacks, or has otherwise."""


@dataclass(frozen=True)
class Conflict:
    id: int
    pack: Pack
    task: int
    place: str
    cause: Cause
    in_study: Side
    returned: Side


def hold(edit: Edit, pack: Pack, head: str, task: int, cause: Cause, work: Work) -> None:
    row = {"pack": pack.id, "head": head, "task": task, "cause": cause.name.lower(), "work": work.to_json()}
    edit.put("pack_conflicts", {"id": edit.next_id("pack_conflicts"), **row})


def list_conflicts(study: Study) -> list[Conflict]:
    waiting = defaultdict(list)
    for row in study.rows("SELECT * FROM pack_conflicts WHERE outcome IS NULL"):
        waiting[row["pack"]].append(row)
    conflicts = []
    for pack in (pack for pack in list_packs(study) if pack.id in waiting):
        in_study = records_in_study(study, pack.reviewer, pack.tasks)
        for row in waiting[pack.id]:
            task = _last_version(study, "tasks", row["task"])
            camera = _last_version(study, "cameras", task["camera"])
            place = f"{camera['name']}, {show_time(task['start'], study.zone)}"
            ours, theirs = substance(in_study[row["task"]]), Work.from_json(row["work"]).records
            sides = _side(study, ours, theirs), _side(study, theirs, ours)
            conflicts.append(
                Conflict(row["id"], pack, row["task"], place, Cause[row["cause"].upper()], *sides)
            )
    return sorted(conflicts, key=lambda conflict: conflict.id)


def settle(study: Study, conflicts: Sequence[Conflict], *, take_returned: bool) -> None:
    """The side that loses stays in the study's history."""
    outcome = "returned" if take_returned else "study"
    with study.transaction():
        for conflict in conflicts:
            rows = study.rows("SELECT * FROM pack_conflicts WHERE id = ? AND outcome IS NULL", conflict.id)
            if not rows:
                raise Refusal(f"Conflict {conflict.id} has been settled already.")
            pack, task, by = conflict.pack, conflict.task, conflict.pack.reviewer if take_returned else None
            with study.edit(
                "settle conflict", by=by, pack=pack.number, head=rows[0]["head"], use=outcome
            ) as edit:
                edit.change("pack_conflicts", conflict.id, outcome=outcome)
                if take_returned:
                    if not study.rows("SELECT id FROM tasks WHERE id = ?", task):
                        edit.put("tasks", _last_version(study, "tasks", task))
                    present = records_in_study(study, pack.reviewer, [task])[task]
                    replace_work(study, edit, present, work := Work.from_json(rows[0]["work"]))
                    note_return(study, edit, pack, task, signed=is_signed(work.records))


def _last_version(study: Study, kind: str, record: int) -> Row:
    row = study.rows(f"SELECT * FROM {kind}_history WHERE id = ? ORDER BY rowid DESC LIMIT 1", record)[0]
    del row["added"], row["superseded"]
    return row


def _side(study: Study, records: Records, other: Records) -> Side:
    if not records:
        return Side("No work", [])
    own, others = (_labels_in_words(study, each) for each in (records, other))
    summary = f"{counted(len(own), 'label')}, {'signed off' if is_signed(records) else 'not signed off'}"
    return Side(summary, [words for words in own if words not in others])


def _labels_in_words(study: Study, records: Records) -> list[str]:
    def moment(label: Row, edge: str) -> int | None:
        rows = study.rows("SELECT start FROM recordings WHERE id = ?", label[f"{edge}_recording"])
        return None if label[edge] is None else int(label[edge] + (rows[0]["start"] if rows else 0))

    lines = []
    for label in of_kind(records, "labels").values():
        start, end = moment(label, "start") or 0, moment(label, "end")
        length = "not ended" if end is None else f"for {(end - start) / 1e6:g} s"
        parts = [
            label["type"],
            show_time(start, study.zone, exact=True),
            length,
            label["zone"],
            label["note"],
        ]
        parts += ["uncertain" * (not label["certain"]), label["attributes"].strip("{}").replace('"', "")]
        lines.append((start, ", ".join(filter(None, parts))))
    return [words for _, words in sorted(lines)]
