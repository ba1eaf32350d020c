"""Settling what two reviews disagree about. The labels stay as their makers left them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from labelling.errors import Refusal
from labelling.reviews.comparing import Pair
from labelling.reviews.labels import Label
from labelling.reviews.lapses import amendments
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.standard import standard_version
from labelling.study import Study


class Choice(StrEnum):
    FIRST = "first"
    """The label that starts first, whoever made it."""
    SECOND = "second"
    BOTH = "both"
    NEITHER = "neither"
    UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class Adjudication:
    choice: Choice
    person: str
    stands: Mapping[str, bool]
    """By label id."""


def load_adjudications(
    study: Study, labels: Mapping[str, Label], reading: Reading = AS_IT_STANDS
) -> dict[str, Adjudication]:
    """By the pair's id, without those about a label that has gone or a type whose meaning has changed."""
    amended, found = amendments(study), {}
    stands = reading.stands("adjudications", "a")
    for row in study.rows(f"SELECT * FROM adjudications_history a WHERE {stands} ORDER BY added"):
        about, lapse = json.loads(row["labels"]), amended.since(row["standard"])
        if all(each in labels and labels[each].type not in lapse for each in about):
            found[row["id"]] = Adjudication(Choice(row["choice"]), row["person"], about)
    return found


def choices_for(pair: Pair) -> list[Choice]:
    return list(Choice) if len(pair.labels) > 1 else [Choice.FIRST, Choice.NEITHER, Choice.UNCERTAIN]


def adjudicate(study: Study, pair: Pair, choice: Choice | None) -> None:
    """None leaves the disagreement open again."""
    if choice is None:
        with study.edit("reopen disagreement") as edit:
            edit.remove("adjudications", [pair.id])
        return
    if choice not in choices_for(pair):
        raise Refusal("There is only one label here.")
    labels = pair.labels
    kept = {
        Choice.FIRST: labels[:1],
        Choice.SECOND: labels[1:],
        Choice.BOTH: labels,
        Choice.NEITHER: [],
        # If even the type is in doubt, it is an uncertain event of each.
        Choice.UNCERTAIN: labels if labels[0].type != labels[-1].type else [pair.first or labels[0]],
    }[choice]
    start, end = pair.span
    row = {"id": pair.id, "camera": labels[0].camera, "start": start, "end": end, "choice": choice}
    stands = json.dumps({label.id: label in kept for label in labels})
    with study.edit("adjudicate") as edit:
        edit.put(
            "adjudications",
            row | {"labels": stands, "person": study.person, "standard": standard_version(study)},
        )
