"""The speed ladder, and which pictures each speed shows."""

from labelling.clocks import SECOND

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 30, 60, 120, 250, 500, 1000)

REFRESH = 1 / 60
"""Seconds. Pictures painted closer together than this may never reach the screen."""

SMOOTH_UP_TO = 2
SKIM_FROM = 30
"""No ordinary computer decodes every frame this fast."""


def shifted(speed: float, direction: int) -> float:
    """The speed after a press of "faster" (1) or "slower" (-1), as on a shuttle.

    From rest it is 1x that way. Against the direction of play it goes down the ladder, and then turns round.
    """
    if speed * direction > 0:
        return direction * next((each for each in SPEEDS if each > abs(speed)), SPEEDS[-1])
    return next((-direction * each for each in reversed(SPEEDS) if each < abs(speed)), direction)


def spacing(speed: float, credit_speed: float, credit_gap: int) -> tuple[int, int | None]:
    """The least and the most footage between two pictures. No most means keyframes only."""
    # Above 2x nothing looks smooth anyway, and half the painting leaves more time for decoding.
    stride = (
        round(speed * REFRESH * SECOND * (1 if speed <= SMOOTH_UP_TO else 2)) - 1000
    )  # Timestamps jitter.
    if speed <= credit_speed:
        return stride, credit_gap
    return stride, None if speed >= SKIM_FROM else 2 * stride
