"""The kinds of table that can be measured, and what people call their columns."""

from dataclasses import dataclass, replace

from labelling.tables import Field, Shape
from labelling.tables.shapes import CAMERA, SCORE, START

DEFAULT_TOLERANCE = 60.0


@dataclass(frozen=True)
class Kind:
    title: str
    advice: str
    shape: Shape
    choices: tuple[str, ...] = ()
    """The fields of `Choices` that apply to it."""


@dataclass(frozen=True)
class Choices:
    """What a table cannot say for itself."""

    positive: str | None = None
    """For items: the class that the system looks for."""
    what: str | None = None
    """For a count series: which of the things that reviewers counted."""
    tolerance: float = DEFAULT_TOLERANCE
    """For a count series: how many seconds old a reading may be."""


_TRUE = ("truth", "ground truth", "true", "y true", "gt", "expected", "reference", "target", "manual")
_PREDICTED = ("prediction", "pred", "y pred", "system", "estimate", "estimated", "output", "detected")

_ITEMS = (
    Field("actual", "name", synonyms=("actual class", "actual label", "true class", "true label", *_TRUE)),
    Field("predicted", "name", synonyms=("predicted class", "predicted label", "decision", *_PREDICTED)),
    replace(SCORE, synonyms=("y score", *SCORE.synonyms)),
)
_COUNTS = (
    Field("actual", "number", synonyms=("actual count", "true count", "manual count", *_TRUE)),
    Field("predicted", "number", synonyms=("predicted count", "system count", *_PREDICTED)),
)
_SERIES = (
    CAMERA,
    START,
    Field("count", "number", synonyms=("occupancy", "people count", "people", "value", *_PREDICTED)),
    Field("type", "name", False, ("what", "class", "object type", "object", "label")),
)
_IDENTITY = (
    Field(
        "subject", "name", synonyms=("subject id", "person", "person id", "identity", "plate", "name", "id")
    ),
    # Named so that it is not taken for a feature.
    Field("sample", "name", False, ("sample id", "trial", "session", "take", "frame", "image", "file", "id")),
)

KINDS = {
    "items": Kind(
        "Decisions on items",
        "A row for each inspected item: its actual class, the predicted one, and perhaps a score.",
        Shape("items", _ITEMS),
        ("positive",),
    ),
    "counts": Kind(
        "Counts beside true ones",
        "A row for each count: the actual number and the predicted one.",
        Shape("counts", _COUNTS),
    ),
    "count-series": Kind(
        "A count series",
        "A row for each reading: camera, time and count. It is held against the reviewers' own counts.",
        Shape("count series", _SERIES),
        ("what", "tolerance"),
    ),
    "identity": Kind(
        "Identity features",
        "A row for each sample of a face, gait or plate: its subject, then a column for each feature.",
        Shape("identity", _IDENTITY, others="number"),
    ),
}
