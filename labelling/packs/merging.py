"""Merging returned work.

A pack's log tells how a return stands to those before it. One that is already known changes nothing. One that
carries on from a known one brings only its difference from that. One that branches off is a second copy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from labelling import clocks
from labelling.errors import Progress, as_refusal, ignore_progress
from labelling.names import counted
from labelling.packs.conflicts import Cause, hold
from labelling.packs.opening import copy_in_memory, pack_files
from labelling.packs.register import Pack, note_return
from labelling.packs.returned import Returned
from labelling.packs.work import Records, Work, is_signed, of_kind, records_in_study, replace_work, substance
from labelling.study import Study

_LINK = 16
"""How much of each hash a study keeps, to know the entry again."""


@dataclass(frozen=True)
class Merged:
    file: Path
    pack: Pack
    tasks: int = 0
    """How many tasks' work changed in the study."""
    signed: int = 0
    """How many of those are signed off."""
    labels: int = 0
    """How many labels they have."""
    conflicts: int = 0

    def describe(self) -> str:
        parts = [
            f"merged {counted(self.tasks, 'task')} ({self.signed:,} signed off) "
            f"with {counted(self.labels, 'label')}" * bool(self.tasks),
            f"{counted(self.conflicts, 'conflict')} to settle" * bool(self.conflicts),
        ]
        return f"{self.pack.title}: {'; '.join(filter(None, parts)) or 'nothing new'}."


def merge_packs(study: Study, paths: Sequence[Path], progress: Progress = ignore_progress) -> list[Merged]:
    """Each is a pack's file or its folder. If one is refused, none is merged."""
    with as_refusal(), study.transaction():
        files = [file for path in paths for file in pack_files(path)]
        merged: list[Merged] = []
        for file in files:
            progress(len(merged), len(files))
            with copy_in_memory(file) as db:
                merged.append(_merge(study, file, Returned(study, file, db)))
        return merged


def _merge(study: Study, file: Path, returned: Returned) -> Merged:
    pack, chain = returned.pack, [each[:_LINK] for each in returned.chain]
    known, followed = {chain[0]}, set()
    for row in study.rows("SELECT chain FROM pack_returns WHERE pack = ?", pack.id):
        links = row["chain"].split()
        known.update(links)
        followed.update(links[:-1])
    seen = sum(link in known for link in chain)
    before, after = returned.work(seen), returned.work(len(chain))
    # A copy that was only opened is no rival to the one in which the work is done.
    if set(returned.actions[seen:]) <= {"start review"}:
        return Merged(file, pack)

    in_study = records_in_study(study, pack.reviewer, pack.tasks)
    in_force = {row["id"] for row in study.rows("SELECT id FROM tasks")}
    disputed = {row["task"] for row in study.rows("SELECT task FROM pack_conflicts WHERE pack = ?", pack.id)}
    applied, conflicts, head = [], 0, returned.chain[-1]
    with study.edit("merge pack", by=pack.reviewer, pack=pack.number, head=head) as edit:
        links = " ".join(chain[seen - 1 :])
        edit.put("pack_returns", {"id": head, "pack": pack.id, "merged_at": clocks.now(), "chain": links})
        for task in sorted(pack.tasks):
            base, theirs, ours = before[task].records, after[task].records, substance(in_study[task])
            if theirs == base:
                continue
            # What this copy said of the task before no longer awaits a decision.
            waiting = "SELECT id, head FROM pack_conflicts WHERE task = ? AND outcome IS NULL"
            stale = (row["id"] for row in study.rows(waiting, task) if row["head"][:_LINK] in chain)
            edit.remove("pack_conflicts", stale)
            if theirs == ours:
                continue
            if _was_sent_back(ours, returned.standard):
                if not is_signed(theirs):
                    continue
                base = ours
            joined = theirs if ours == base else None if task in disputed else _join(base, ours, theirs)
            if task not in in_force:
                cause = Cause.WITHDRAWN
            elif chain[seen - 1] in followed:
                cause = Cause.TWO_COPIES
            elif joined is None:
                cause = Cause.BOTH_SIDES
            else:
                replace_work(study, edit, in_study[task], Work(joined, after[task].progress))
                note_return(study, edit, pack, task, signed=is_signed(joined))
                applied.append(joined)
                continue
            hold(edit, pack, head, task, cause, after[task])
            conflicts += 1
    labels = sum(len(of_kind(each, "labels")) for each in applied)
    return Merged(file, pack, len(applied), sum(map(is_signed, applied)), labels, conflicts)


def _was_sent_back(ours: Records, standard: int) -> bool:
    """Signed off under an earlier standard than the pack's. It stands until the new review is signed off."""
    reviews = of_kind(ours, "reviews").values()
    return bool(reviews) and all(each["signed_at"] and each["standard"] < standard for each in reviews)


def _join(base: Records, ours: Records, theirs: Records) -> Records | None:
    """Both sides' changes, if they are to different records of the same review."""
    if (
        not of_kind(base, "reviews").keys()
        == of_kind(ours, "reviews").keys()
        == of_kind(theirs, "reviews").keys()
    ):
        return None
    joined = {}
    for key in {**base, **ours, **theirs}:
        was, here, there = base.get(key), ours.get(key), theirs.get(key)
        if was != here != there != was:
            return None
        if row := here if there == was else there:
            joined[key] = row
    return joined
