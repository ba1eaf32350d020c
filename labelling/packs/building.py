"""Making a pack's folder. Its file is written last, so a build that stops can be taken up again."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from labelling import clocks
from labelling.errors import Progress, Refusal, as_refusal, ignore_progress
from labelling.footage.reel import Recording
from labelling.names import counted
from labelling.packs.choosing import Order, footage_bytes, footage_for, show_size
from labelling.packs.contents import PackClip, pack_file
from labelling.packs.cutting import Cut, Cutter
from labelling.packs.opening import CLIPS
from labelling.packs.previews import carry_previews
from labelling.packs.register import Pack, Source, find_pack, list_packs
from labelling.reviews.tasks import list_tasks, queue_free_reviews, tasks_out
from labelling.spans import Spans
from labelling.study import SUFFIX, Study, new_id
from labelling.video.clip import Clip
from labelling.video.container import fingerprint
from labelling.video.index import Index

_STEPS = 1000
_READ_ME = """{title}

1. Copy this whole folder to your computer.
2. Drop the folder on Truthreel's window, or run: truthreel FOLDER
3. Review each task and sign it off. Press ? for the standard and the keys. Everything saves as you go.
4. Close the window, and send back this one small file. It holds your labels and no video:

       {file}

You may send it as often as you like, also when only some tasks are done.
Work in one copy of the folder only, and keep it until you hear that your work has arrived.
"""


class Built(NamedTuple):
    pack: Pack
    warnings: list[str]
    """Of files that could not be cut. One bad file does not hold up the rest."""


def _name(number: int, reviewer: str) -> str:
    return re.sub(r"\W+", "-", f"pack {number} {reviewer[:40]}".casefold()).strip("-")


def new_folder_name(study: Study, reviewer: str) -> str:
    return _name(len(list_packs(study)) + 1, reviewer)


def file_of(pack: Pack) -> Path:
    return pack.folder / f"{_name(pack.number, pack.reviewer)}{SUFFIX}"


def _draft_of(pack: Pack) -> Path:
    return file_of(pack).with_suffix(".draft")


def is_unfinished(pack: Pack) -> bool:
    return not pack.recalled and (pack.root is None or _draft_of(pack).exists())


def unfinished_pack_in(study: Study, folder: Path) -> Pack | None:
    packs = (pack for pack in list_packs(study) if pack.folder == folder.resolve())
    return next(filter(is_unfinished, packs), None)


def check_folder(folder: Path, size: int = 0) -> None:
    """Whatever is there already may be somebody's footage, or their only copy of weeks of work."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} is not an empty folder, and nothing is ever overwritten. Choose a new one.")
    free = shutil.disk_usage(next(each for each in (folder, *folder.resolve().parents) if each.exists())).free
    if free < size:
        raise Refusal(
            f"The pack needs about {show_size(size)}, and {folder} has room for {show_size(free)}. "
            "Choose another drive, or fewer tasks."
        )


def start_pack(study: Study, order: Order, folder: Path) -> Pack:
    """Take the tasks out of the study's queue. `build_pack` does the rest."""
    check_folder(folder, order.size)
    if other := unfinished_pack_in(study, folder):
        raise Refusal(
            f"{other.title} is being made in {folder}. Finish or recall it, or choose another folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with study.transaction():
        if order.queues_footage:
            queue_free_reviews(study)
        tasks = [task.id for task in order.tasks]
        if not set(list_tasks(study)).issuperset(order.tasks) or tasks_out(study).intersection(tasks):
            raise Refusal("Some of these tasks have meanwhile been done or taken. Choose the tasks again.")
        key, number = new_id(), len(list_packs(study)) + 1
        row = {
            "id": key,
            "number": number,
            "reviewer": order.reviewer,
            "made_at": clocks.now(),
            "folder": str(folder.resolve()),
            "margin": order.margin,
            "tasks": json.dumps(tasks),
            "size": order.size,
            "recalled": False,
        }
        with study.edit("start pack", reviewer=order.reviewer) as edit:
            edit.put("packs", row)
            edit.put("tasks_out", *({"id": task, "pack": key, "reviewer": order.reviewer} for task in tasks))
    return find_pack(study, number)


def build_pack(study: Study, pack: Pack, progress: Progress = ignore_progress) -> Built:
    """Cut the clips that its folder still lacks, and then write its file."""
    if not is_unfinished(pack) or file_of(pack).exists():
        raise Refusal(f"{pack.title} has been {'recalled' if pack.recalled else 'made'} already.")
    known = {task.id: task for task in list_tasks(study)}
    if not known.keys() >= set(pack.tasks):
        raise Refusal(f"{pack.title} has tasks that are no longer in the study. Recall it, and make another.")
    tasks = [known[each] for each in pack.tasks]
    footage = footage_for(study, tasks, pack.margin)
    total, done = max(footage_bytes(footage), 1), 0

    def pulse(copied: int) -> None:
        nonlocal done
        before, done = done, min(done + copied, total)
        if not copied or before * _STEPS // total != done * _STEPS // total:
            progress(done * _STEPS // total, _STEPS)

    with as_refusal():
        (pack.folder / CLIPS).mkdir(parents=True, exist_ok=True)
        # Neither the clips' names nor their dates follow the order of their sources.
        sources = [(camera, *each) for camera, found in footage.items() for each in found.items()]
        sources.sort(key=lambda each: _neutral_name(pack, each[1].fingerprint))
        clips: list[PackClip] = []
        faults, lacking = [], set()
        for camera, source, wanted in sources:
            try:
                clips += list(_clips(pack, camera, source, wanted, pulse))
            except Refusal as refusal:
                if not source.path.is_file():
                    raise Refusal(
                        f"{refusal} Connect its drive and carry on, or recall {pack.title}."
                    ) from refusal
                faults.append(str(refusal))
                lacking |= {
                    task.id
                    for task in tasks
                    if task.camera.id == camera and task.start < source.end and source.start < task.end
                }
        tasks = [task for task in tasks if task.id not in lacking]
        if not tasks:
            raise Refusal(f"{faults[0]} {pack.title} has no other footage, so recall it.")
        cameras = list(dict.fromkeys(task.camera.id for task in tasks))
        clips = sorted(
            (clip for clip in clips if clip.camera in cameras), key=lambda clip: clip.recording.path
        )
        _clear_strays(pack, clips)
        _finish(study, replace(pack, tasks=[task.id for task in tasks], cameras=cameras), clips, lacking)
    left_out = [f"Left out, and back in the queue: {counted(len(lacking), 'task')}."] * bool(lacking)
    return Built(find_pack(study, pack.number), [*faults, *left_out])


def _neutral_name(pack: Pack, *secrets: object) -> str:
    return hashlib.sha256(repr((pack.id, secrets)).encode()).hexdigest()[:12]


def _clips(
    pack: Pack, camera: int, source: Recording, wanted: Spans, pulse: Callable[[int], None]
) -> Iterator[PackClip]:
    pulse(0)
    whole = Clip(source)
    whole.prepare()
    if whole.refusal:
        raise whole.refusal
    with closing(Cutter(source.path, whole.index, pulse)) as cutter:
        for cut in cutter.cuts(wanted):
            name = _neutral_name(pack, source.id, source.fingerprint, cut)
            path = pack.folder / CLIPS / f"{name}{cutter.suffix}"
            index = _cut_once(cutter, cut, path, pulse)
            length = min(index.length, cut.length, source.length - cut.origin)
            start, mark = source.start + cut.origin, fingerprint(path)
            clip = Recording(0, path, mark, start, length, pixels=source.pixels, overlay=source.overlay)
            carry_previews(source, cut.origin, clip, index, pulse)
            origin = Source(source.id, source.fingerprint, cut.origin, source.length, source.stretch)
            yield PackClip(camera, origin, clip)


def _cut_once(cutter: Cutter, cut: Cut, path: Path, pulse: Callable[[int], None]) -> Index:
    """A clip from an earlier try is kept if it passes the same check as a new one."""
    with suppress(Refusal):
        index = cutter.check(cut, path)
        pulse(path.stat().st_size)
        return index
    cutter.write(cut, draft := path.with_suffix(".draft"))
    index = cutter.check(cut, draft)
    draft.replace(path)
    return index


def _clear_strays(pack: Pack, clips: list[PackClip]) -> None:
    """Clips from an earlier try, if the footage or a clock has changed since."""
    names = {clip.recording.path.stem for clip in clips}
    for path in (pack.folder / CLIPS).iterdir():
        if re.fullmatch(r"[0-9a-f]{12}\.(mp4|mkv|asf|draft|previews)", path.name) and path.stem not in names:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _finish(study: Study, pack: Pack, clips: list[PackClip], left_out: set[int]) -> None:
    advice = _READ_ME.format(title=pack.title, file=file_of(pack).name)
    (pack.folder / "Read me.txt").write_text(advice, encoding="utf-8")
    with study.edit("make pack", pack=pack.number) as edit:
        if not is_unfinished(find_pack(study, pack.number)):
            raise Refusal(f"{pack.title} has meanwhile been finished or recalled.")
        content, root = pack_file(study, pack, clips)
        _draft_of(pack).write_bytes(content)
        edit.remove("tasks_out", left_out)
        edit.change(
            "packs",
            pack.id,
            root=root,
            tasks=json.dumps(pack.tasks),
            cameras=json.dumps(pack.cameras),
            clips=json.dumps([clip.source for clip in clips]),
            size=sum(path.stat().st_size for path in pack.folder.rglob("*") if path.is_file()),
        )
    # Only now can it be opened, so no work is ever done in a pack that the study would not take back.
    _draft_of(pack).rename(file_of(pack))
