"""Choosing the tasks that go to a second reviewer."""

import hashlib

from labelling.errors import Refusal
from labelling.reviews.tasks import Kind
from labelling.study import Study
from metrics.plan.model import Sampling
from metrics.plan.state import plan_state


def usual_share(study: Study) -> float:
    state = plan_state(study)
    return (state.plan.sampling if state else Sampling()).second_review_share


def send_for_second_review(study: Study, share: float | None = None) -> int:
    """Repeat each task whose hash is below the share, so a higher one only adds. Counts the new ones."""
    share = usual_share(study) if share is None else share
    if not 0 <= share <= 1:
        raise Refusal("The share must be from 0 to 1, such as 0.1 for one task in ten.")
    with study.transaction():
        key = study.rows("SELECT id FROM study")[0]["id"]
        single = study.rows(
            """SELECT * FROM tasks WHERE kind != ? AND second_of IS NULL
            AND id NOT IN (SELECT second_of FROM tasks WHERE second_of IS NOT NULL)""",
            Kind.IMPORTED,
        )
        chosen = sorted((lot, task["id"], task) for task in single if (lot := _lot(key, task["id"])) < share)
        if chosen:
            with study.edit("send for second review", share=share) as edit:
                numbered = enumerate(chosen, edit.next_id("tasks"))
                edit.put("tasks", *(task | {"id": new, "second_of": old} for new, (_, old, task) in numbered))
    return len(chosen)


def _lot(key: str, task: int) -> float:
    return int.from_bytes(hashlib.sha256(f"{key} {task}".encode()).digest()[:6]) / 2**48
