"""Time at the edge of a sampled task whose lead-in or lead-out nobody saw.

An alert there may belong to an unseen event, and would pass for a false alarm. An event that is under way as
the footage begins would pass for one that starts there, and be missed if its alert came earlier. So the
task's own first seconds serve as its lead-in.

    task with leads   [--|----------------------|-]
    seen                 [------------------------]
    scored                  [-------------------]
"""

from collections import defaultdict
from collections.abc import Mapping

from labelling.clocks import SECOND
from labelling.spans import Spans
from labelling.study import Study
from metrics.plan.scope import Exclusion, Sample, cores
from metrics.plan.sources import Source

_LONGEST_HARMLESS_GAP = 2 * SECOND
"""Recorders drop a few frames between files."""

Watched = Mapping[int, list[tuple[int, int]]]
"""By task, the stretches that were on screen. Unlike its reviewed time, they include its leads."""


def watched_in_samples(study: Study) -> Watched:
    """A task that was reviewed in another tool is absent: nothing tells what was watched there."""
    rows = study.tuples(
        """SELECT DISTINCT t.id, r.start + w.start, r.start + w.end
        FROM selections s JOIN tasks t ON t.id = s.id JOIN reviews v ON v.task = t.id
        JOIN watched w ON w.review = v.id JOIN recordings r ON r.id = w.recording WHERE w.type != ''"""
    )
    watched = defaultdict(list)
    for task, start, end in rows:
        watched[task].append((start, end))
    return dict(watched)


def near_unseen_leads(sample: Sample, watched: Watched) -> list[Exclusion]:
    """For the sources that give a rate."""
    tasks = [each.task for each in sample.selections if each.task.signed_by]
    if sample.scope.source not in (Source.SWEEP, Source.CLIPS) or sample.triggered or not tasks:
        return []
    asked = defaultdict(list)
    seen: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for task in tasks:
        if task.id in watched:
            asked[task.camera.name].append(task.with_leads)
            seen[task.camera.name] += watched[task.id]
    lead_in, lead_out = max(task.lead_in for task in tasks), max(task.lead_out for task in tasks)
    near = {}
    for name, own in cores(tasks).items():
        unseen = Spans(asked[name]) - Spans(seen[name]) - own
        long = unseen.ends - unseen.starts > _LONGEST_HARMLESS_GAP
        near[name] = Spans.from_arrays(unseen.starts[long] - lead_out, unseen.ends[long] + lead_in)
    return [Exclusion("Next to a lead-in or lead-out that was not seen", near)]
