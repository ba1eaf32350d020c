"""The matching rule that a study has for each event type."""

import json
from collections.abc import Collection
from dataclasses import asdict, replace

from labelling.clocks import from_seconds
from labelling.standard import Standard, current_standard
from labelling.study import Study
from metrics.scoring.rules import Rules

_SHORTEST_LEAD = 5.0


def standard_rules(standard: Standard) -> dict[str, Rules]:
    return {each.name: Rules(**each.tolerance.model_dump()) for each in standard.types}


def study_rules(study: Study) -> dict[str, Rules]:
    """By type: the manager's rule, or else the standard's. The threshold belongs to a system."""
    standard = current_standard(study)
    rules = standard_rules(standard)
    # In the order that they were set, as a renamed type may have one under each name.
    for row in study.rows("SELECT * FROM rules_history WHERE superseded IS NULL ORDER BY added"):
        if event_type := standard.find(row["id"]):
            rules[event_type.name] = Rules(**json.loads(row["body"]))
    return rules


def set_rules(study: Study, type_name: str, rules: Rules) -> None:
    event_type = current_standard(study).require(type_name)
    body = asdict(replace(rules, threshold=None))
    with study.edit("set matching rule", type=event_type.name, **body) as edit:
        edit.put("rules", {"id": event_type.name, "body": json.dumps(body)})


def leads(rules: Collection[Rules]) -> tuple[int, int]:
    """The lead-in and lead-out of a task. An alert just inside it may belong to an event just outside."""
    lead_in = max([_SHORTEST_LEAD, *(max(each.after, each.deadline or 0) for each in rules)])
    return from_seconds(lead_in), from_seconds(max([_SHORTEST_LEAD, *(each.before for each in rules)]))
