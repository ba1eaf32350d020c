"""What the reviewer's timeline shows."""

from gui.player.lanes import Band, Lane, Levels, Marks
from gui.review.marking import Marking
from gui.theme import DARK, type_colour
from labelling.reviews.review import Review
from labelling.scan.survey import Survey
from labelling.spans import Spans

FOOTAGE, ACTIVITY, WATCHED, LABELS = range(4)

_FOOTAGE_COLOUR = "#56657a"
_BLACK_COLOUR = "#05060a"
_FROZEN_COLOUR = "#7fb0c4"
_SCANNED_COLOUR = "#28313e"
_PARTLY_WATCHED_COLOUR = "#2b6553"


def all_lanes(marking: Marking, survey: Survey, playhead: int) -> list[Lane]:
    review = marking.review
    return [
        footage_lane(review, survey),
        activity_lane(survey),
        watched_lane(marking, playhead),
        labels_lane(review, playhead),
    ]


def frozen_time(review: Review, survey: Survey) -> Spans:
    """Drawn footage has no noise, so its quiet scenes cannot be told from frozen ones."""
    return Spans() if review.study.synthetic else survey.frozen


def footage_lane(review: Review, survey: Survey) -> Lane:
    recorded = Band(review.reel.recorded, _FOOTAGE_COLOUR)
    flags = Band(survey.black, _BLACK_COLOUR), Band(frozen_time(review, survey), _FROZEN_COLOUR)
    return Lane("footage", [recorded, *flags])


def activity_lane(survey: Survey) -> Lane:
    levels = Levels(survey.starts, survey.ends, survey.levels, DARK.accent)
    return Lane("activity", [Band(survey.scanned, _SCANNED_COLOUR), levels])


def watched_lane(marking: Marking, playhead: int) -> Lane:
    review = marking.review
    unviewable = review.unviewable()
    if marking.unviewable_from is not None:
        edges = marking.unviewable_from.time, playhead
        unviewable |= Spans([(min(edges), max(edges))])
    return Lane(
        "watched",
        [
            Band(review.watched.for_any_type(), _PARTLY_WATCHED_COLOUR),
            Band(review.watched.for_every_type(), DARK.good),
            Band(review.to_recheck(), DARK.warn),
            Band(unviewable, DARK.bad),
        ],
    )


def labels_lane(review: Review, playhead: int) -> Lane:
    """An open event reaches to the playhead. Labels outside the task are only there to be seen."""
    colours = {each.name: type_colour(position) for position, each in enumerate(review.standard.types)}
    elsewhere = [Band(spans, colours[name]) for name, spans in review.labels_elsewhere.items()]
    labels = review.labels_in_task()
    marks = Marks(
        starts=[label.start if label.end is not None else min(label.start, playhead) for label in labels],
        ends=[label.end if label.end is not None else max(label.start, playhead) for label in labels],
        colours=[colours[label.type] for label in labels],
        keys=[label.id for label in labels],
        hollow=[not label.certain for label in labels],
        editable=not review.signed,
    )
    counted = [count.time for count in review.counts]
    counts = Marks(counted, counted, DARK.text, [count.id for count in review.counts])
    return Lane("labels", [*elsewhere, marks, counts])
