"""What the reviewer's timeline shows."""

from gui.player.timeline import Band, Lane, Marks
from gui.review.marking import Marking
from gui.theme import DARK, type_colour
from labelling.reviews.review import Review
from labelling.spans import Spans

WATCHED, LABELS = 1, 2

_FOOTAGE_COLOUR = "#56657a"
_PARTLY_WATCHED_COLOUR = "#2b6553"


def all_lanes(marking: Marking, playhead: int) -> list[Lane]:
    review = marking.review
    footage = Lane("footage", [Band(review.reel.recorded, _FOOTAGE_COLOUR)])
    return [footage, watched_lane(marking, playhead), labels_lane(review, playhead)]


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
            Band(unviewable, DARK.bad),
        ],
    )


def labels_lane(review: Review, playhead: int) -> Lane:
    """An open event reaches to the playhead."""
    colours = {each.name: type_colour(position) for position, each in enumerate(review.standard.types)}
    labels = list(review.labels.values())
    marks = Marks(
        starts=[label.start if label.end is not None else min(label.start, playhead) for label in labels],
        ends=[label.end if label.end is not None else max(label.start, playhead) for label in labels],
        colours=[colours[label.type] for label in labels],
        keys=[label.id for label in labels],
        hollow=[not label.certain for label in labels],
        editable=not review.signed,
    )
    counted = [count.time for count in review.counts]
    return Lane("labels", [marks, Marks(counted, counted, DARK.text, [count.id for count in review.counts])])
