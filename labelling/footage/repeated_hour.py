"""When the clocks go back, an hour's names come twice. Which pass is each file from?"""

from collections.abc import Sequence
from itertools import pairwise

from labelling.clocks import MINUTE, SECOND
from labelling.footage.options import Answer, IntakeOptions, Query
from labelling.footage.starts import Finding

_JOIN = 3 * SECOND
"""How closely one file follows another, by names that are cut to the second."""
_WRITTEN_WITHIN = 2 * MINUTE

_WHICH_PASS = Query(
    "the time happened twice, as the clocks went back, and nothing shows which is meant.",
    (
        Answer("The first time", "--repeated first", {"repeated": "first"}),
        Answer("The second time", "--repeated second", {"repeated": "second"}),
        Answer("Both, in the order written", "--repeated in-order", {"repeated": "in-order"}),
    ),
)


def settle_repeats(
    files: Sequence[Finding], placed: Sequence[tuple[int, int]], options: IntakeOptions
) -> None:
    """For one camera's files, in the order of their names. `placed` is the footage that it has already."""

    def in_doubt() -> list[Finding]:
        return [each for each in files if len(each.starts) == 2 and not each.question]

    written = {each.path: each.path.stat().st_mtime_ns // 1000 for each in in_doubt()}
    for each in in_doubt():
        for start in each.starts:
            if abs(start + each.video.length - written[each.path]) < _WRITTEN_WITHIN:
                each.settle(start, "by when it was written")
    if doubtful := in_doubt():
        sure = [(f.starts[0], f.starts[0] + f.video.length) for f in files if len(f.starts) == 1]
        _by_joins(doubtful, [*placed, *sure])
    # Where names begin with a counter, their order is the order of recording.
    if len({each.path.parent for each in in_doubt()}) == 1:
        _by_order(in_doubt(), "by the order of the files", least_step=MINUTE)
    if options.repeated == "in-order":
        _by_order(
            sorted(in_doubt(), key=lambda each: written[each.path]), "in the order written", least_step=0
        )
    for each in in_doubt():
        if options.repeated in ("first", "second"):
            each.settle(each.starts[options.repeated == "second"], f"the {options.repeated} time")
        else:
            each.question = _WHICH_PASS


def _by_joins(doubtful: Sequence[Finding], sure: Sequence[tuple[int, int]]) -> None:
    """Follow files that join end to end from those that are sure. One that fits both ways stays in doubt."""
    places = [(each, start, start + each.video.length) for each in doubtful for start in each.starts]
    earliest, latest = min(place[1] for place in places), max(place[2] for place in places)
    near = [(start, end) for start, end in sure if end >= earliest - _JOIN and start <= latest + _JOIN]
    reached: set[int] = set()
    for near_edge, far_edge in ((0, 1), (1, 0)):  # Onwards from the ends, then back from the starts.
        edges, seen = [span[far_edge] for span in near], set()
        while edges:
            edge = edges.pop()
            joining = [n for n, (_, *span) in enumerate(places) if abs(span[near_edge] - edge) <= _JOIN]
            streams = {places[number][0].video.width for number in joining}
            if len(streams) == len(joining):
                edges += [places[number][1:][far_edge] for number in joining if number not in seen]
                seen.update(joining)
        reached |= seen
    for number in reached:
        if number ^ 1 not in reached:  # A file's two places are neighbours in the list.
            each, start, _ = places[number]
            each.settle(start, "by the files around it")


def _by_order(files: Sequence[Finding], evidence: str, least_step: int) -> None:
    """If the names' times go back exactly once, that is where the clocks did."""
    steps = (one.starts[0] - other.starts[0] for one, other in pairwise(files))
    turns = [position for position, back in enumerate(steps, 1) if back >= least_step]
    if len(turns) == 1:
        for position, each in enumerate(files):
            each.settle(each.starts[position >= turns[0]], evidence)
