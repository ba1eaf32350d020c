"""Readings that are kept until the records behind them change, for every connection of this program.

The log's hash at the last change says whether they have, so an edit by another program, a rollback and a
restored backup are all noticed.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate

from labelling.study.file import Study
from labelling.study.schema import RECORDS
from labelling.threads import drain

type _Reader[**Arguments, Answer] = Callable[Concatenate[Study, Arguments], Answer]

_MOST_ANSWERS = 3
"""For one function. A result may need the blind reading, the corrected one and the second reviews."""


def kept[**Arguments, Answer](
    records: Sequence[str] = RECORDS,
) -> Callable[[_Reader[Arguments, Answer]], _Reader[Arguments, Answer]]:
    """For a function that reads only those kinds of record. Callers share its answer, and never alter it."""

    def decorate(read: _Reader[Arguments, Answer]) -> _Reader[Arguments, Answer]:
        answers: deque[tuple[object, object, Answer]] = deque(maxlen=_MOST_ANSWERS)

        @wraps(read)
        def answer(study: Study, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
            state, question = (study.path, _last_change(study, records)), (args, kwargs)
            if any(then != state for then, _, _ in answers.copy()):
                _forget(answers)
            for then, asked, given in answers.copy():
                if (then, asked) == (state, question):
                    return given
            given = read(study, *args, **kwargs)
            if state[1] and state[1] == _last_change(study, records):
                answers.append((state, question, given))
            return given

        return answer

    return decorate


def _forget[Answer](answers: deque[tuple[object, object, Answer]]) -> None:
    """Callers may still share a list, so its items are freed by way of a copy."""
    items = [item for _, _, given in answers.copy() if isinstance(given, list) for item in given]
    answers.clear()
    for _ in drain(items):
        pass


def _last_change(study: Study, records: Sequence[str]) -> str | None:
    """None in the middle of an edit, which has no hash yet."""
    entries = " UNION ALL ".join(
        f"SELECT max({column}) AS entry FROM {name}_history WHERE {column} IS NOT NULL"
        for name in records
        for column in ("added", "superseded")
    )
    # A blindfolded connection may read the log only as an edit does.
    rows = study.rows(f"SELECT id, hash FROM log WHERE id = (SELECT max(entry) FROM ({entries}))")
    return rows[0]["hash"] if rows else None
