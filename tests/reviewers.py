"""Several people's work in one study."""

from labelling.reviews.review import Review
from labelling.reviews.tasks import queue
from labelling.study import Study
from labelling.video.shown import Stretch
from metrics.agreement.seconds import send_for_second_review
from tests.pack_maker import assign
from tests.studies import at


def queue_of(study, person):
    with Study(study.path, person).blindfold() as theirs:
        return queue(theirs)


def review_as(study, person, task_id, *labels):
    """Watch and sign off. A label is a start and an end, then perhaps a type and a certainty."""
    with Study(study.path, person).blindfold() as theirs:
        review = Review(theirs, next(task for task in queue(theirs) if task.id == task_id))
        for start, end, *more in labels:
            label = review.start_label(review.standard.require(more[0] if more else "fall"), at(start))
            review.describe(review.end_label(label, at(end)), certain=all(more[1:]))
        review.watched.credit(Stretch(*review.task.with_leads, 0, 1, False))
        review.sign_off()


def reviewed_twice(study, first, second):
    assign(study, (0, 24))
    send_for_second_review(study, 1)
    review_as(study, "Ana", 1, *first)
    review_as(study, "Ben", 2, *second)
