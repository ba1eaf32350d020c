"""The public cases: each folder holds tables, options and the tallies that they must give."""

import json

import pytest

from labelling.tables import ALERTS, EVENTS, OUTAGES, REVIEWED, read_table
from metrics.scoring import Evidence, Rules, check_names, score

SHAPES = {"events": EVENTS, "alerts": ALERTS, "reviewed": REVIEWED, "outages": OUTAGES}


def test_every_case_gives_its_tallies(shared):
    cases = sorted(shared.glob("cases/*/case.json"))
    assert cases
    for path in [*cases, shared / "falls" / "case.json"]:
        case = json.loads(path.read_text(encoding="utf-8"))
        files = path.parent.glob("*.csv")
        evidence = Evidence(
            **{file.stem: read_table(file, SHAPES[file.stem]).require_clean() for file in files}
        )
        check_names(evidence)
        by_type = score(evidence, Rules(**case["options"])).to_json()["by_type"]
        assert by_type.keys() == case["by_type"].keys(), path
        for name, expected in case["by_type"].items():
            assert {key: by_type[name][key] for key in expected} == pytest.approx(expected), path
