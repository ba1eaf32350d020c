"""Packs for tests, and work done in them."""

from contextlib import contextmanager

from labelling.cameras import find_camera
from labelling.clocks import SECOND
from labelling.packs.building import build_pack, file_of, start_pack
from labelling.packs.choosing import order_pack
from labelling.packs.opening import open_pack
from labelling.reviews.review import Review
from labelling.reviews.tasks import assign_task, queue
from labelling.study import Study
from labelling.video.shown import Stretch
from tests.studies import at


def assign(study, *spans):
    return [assign_task(study, find_camera(study, "gate"), at(start), at(end)) for start, end in spans]


def make_pack(study, folder, reviewer="Ana", margin=SECOND, **choice):
    """Gives the pack's file."""
    order = order_pack(study, reviewer, margin=margin, **choice)
    return file_of(build_pack(study, start_pack(study, order, folder)).pack)


@contextmanager
def reviewing(file, place=0):
    """The review of a pack's task, counted in order of time, as its window would open it."""
    pack = open_pack(file)
    with Study(pack.file, pack.reviewer).blindfold() as study:
        yield Review(study, sorted(queue(study), key=lambda task: task.start)[place])


def mark(review, start, end):
    return review.end_label(review.start_label(review.standard.types[0], start), end)


def sign_off(review):
    review.watched.credit(Stretch(*review.task.with_leads, 0, 1, False))
    review.sign_off()


def finish(file, place=0, offset=0.2):
    """Mark one event a little way into the task, and sign off."""
    with reviewing(file, place) as review:
        start = review.task.start + round(offset * SECOND)
        mark(review, start, start + SECOND // 5)
        sign_off(review)
