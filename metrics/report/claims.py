"""What only the manager can tell a report: what each vendor claims, and what an hour of review costs."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from labelling.documents import Document, Name
from labelling.errors import Refusal
from labelling.standard import current_standard
from labelling.study import Study
from metrics.systems import System

_ONLY = 1


class Claim(Document):
    type: Name
    recall: Annotated[float, Field(gt=0, le=1)] | None = None
    precision: Annotated[float, Field(gt=0, le=1)] | None = None
    false_alarms_per_camera_day: Annotated[float, Field(ge=0)] | None = None

    def figures(self) -> dict[str, float]:
        """Those that were claimed, by their names in a tally."""
        return self.model_dump(exclude={"type"}, exclude_none=True)


class Claims(Document):
    by_type: tuple[Claim, ...] = ()
    source: str = ""
    """Where the vendor said so."""
    trained_to_standard: bool | None = None
    """None if the vendor has not said."""

    def with_claim(self, claim: Claim) -> Claims:
        """Its figures join those that are claimed for the type already. With none, it withdraws them."""
        by_type = {each.type: each for each in self.by_type}
        if claim.figures() and claim.type in by_type:
            claim = by_type[claim.type].model_copy(update=claim.figures())
        return self.model_copy(update={"by_type": tuple((by_type | {claim.type: claim}).values())})


@dataclass(frozen=True)
class Cost:
    hourly: float
    currency: str = ""


def load_claims(study: Study, system: System) -> Claims:
    """Under the types' present names."""
    rows = study.rows("SELECT body FROM claims WHERE id = ?", system.id)
    claims = Claims.model_validate_json(rows[0]["body"]) if rows else Claims()
    names = current_standard(study).current_names(each.type for each in claims.by_type)
    kept = (
        each.model_copy(update={"type": names[each.type]}) for each in claims.by_type if each.type in names
    )
    return claims.model_copy(update={"by_type": tuple(kept)})


def save_claims(study: Study, system: System, claims: Claims) -> None:
    claims = claims.model_copy(update={"by_type": tuple(each for each in claims.by_type if each.figures())})
    if claims != load_claims(study, system):
        with study.edit("record claims", system=system.name) as edit:
            edit.put("claims", {"id": system.id, "body": claims.model_dump_json()})


def load_cost(study: Study) -> Cost | None:
    return next((Cost(**row) for row in study.rows("SELECT hourly, currency FROM review_cost")), None)


def save_cost(study: Study, cost: Cost | None) -> None:
    if cost and not (math.isfinite(cost.hourly) and cost.hourly >= 0):
        raise Refusal(f"An hour of review cannot cost {cost.hourly:g}. Give a number from 0 up.")
    if cost != load_cost(study):
        with study.edit("set review cost") as edit:
            edit.remove("review_cost", [_ONLY])
            if cost:
                edit.put("review_cost", {"id": _ONLY, "hourly": cost.hourly, "currency": cost.currency})
