"""Times are stored as (recording, media time), so that labels follow a recording whose clock is mended.

Where there is no footage the recording is NULL, and the time is the camera's own.
"""

from collections.abc import Iterator

from labelling.footage.reel import Reel
from labelling.spans import Spans
from labelling.study import Row, Study


def anchor(reel: Reel, time: int) -> tuple[int | None, int]:
    # An event may end exactly where the footage does.
    recording = reel.at(time) or reel.at(time - 1)
    return (recording.id, time - recording.start) if recording else (None, time)


def anchored_rows(reel: Reel, spans: Spans, **shared: object) -> Iterator[Row]:
    """Rows for the spans, cut at the joins between files."""
    for start, end in spans:
        for piece in reel.cut(start, end):
            origin = piece.recording.start
            yield {
                **shared,
                "recording": piece.recording.id,
                "start": piece.start - origin,
                "end": piece.end - origin,
            }
        for gap_start, gap_end in Spans([(start, end)]) - reel.recorded.crop(start, end):
            yield {**shared, "recording": None, "start": gap_start, "end": gap_end}


def spans_on_timeline(study: Study, table: str, review: str) -> list[Row]:
    """One review's rows of a table of anchored spans, with `since` and `until` on the camera's timeline."""
    return study.rows(
        f"""SELECT span.*,
            span.start + coalesce(r.start, 0) AS since, span.end + coalesce(r.start, 0) AS until
        FROM {table} span LEFT JOIN recordings r ON r.id = span.recording
        WHERE review = ? AND (span.recording IS NULL OR r.id IS NOT NULL)""",
        review,
    )
