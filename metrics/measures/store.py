"""Tables kept in a study. Each is stored as the file that it came from, and measured afresh when shown."""

import gzip
import hashlib
import json
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.study import Study
from labelling.tables import ReadOptions, Table, read_table
from metrics.measures.kinds import KINDS, Choices
lazy from metrics.measures.judging import judge
lazy from metrics.measures.section import Section

MOST_BYTES = 500_000_000
"""Well under what SQLite can hold in one record."""


@dataclass(frozen=True)
class Measure:
    id: int
    kind: str
    name: str
    file: str
    digest: str


def list_measures(study: Study) -> list[Measure]:
    return [
        Measure(**row) for row in study.rows("SELECT id, kind, name, file, digest FROM measures ORDER BY id")
    ]


def find_measure(study: Study, name: str) -> Measure:
    measures = {name_key(each.name): each for each in list_measures(study)}
    if name_key(name) not in measures:
        raise Refusal(
            f"There is no table called '{name}'. "
            f"The study has {listed(each.name for each in measures.values())}."
        )
    return measures[name_key(name)]


def add_measure(
    study: Study, kind: str, name: str, table: Table, reading: ReadOptions, choices: Choices
) -> Measure:
    """Keep a table, if it can be measured. Adding it again under the same name mends its choices."""
    if not name.strip():
        raise Refusal("Give the table a name.")
    if table.path.stat().st_size > MOST_BYTES:
        raise Refusal(
            f"{table.path.name} is over {MOST_BYTES // 10**6} MB, the most that a study keeps. Split it."
        )
    judge(kind, table, choices, study)
    source = table.path.read_bytes()
    digest = hashlib.sha256(source).hexdigest()
    with study.edit("add measure", name=name.strip(), kind=kind, file=table.path.name) as edit:
        earlier = next((each for each in list_measures(study) if name_key(each.name) == name_key(name)), None)
        if earlier and earlier.digest != digest:
            raise Refusal(
                f"Another table is called '{earlier.name}'. Withdraw it, or give this one another name."
            )
        measure = Measure(
            earlier.id if earlier else edit.next_id("measures"), kind, name.strip(), table.path.name, digest
        )
        options = json.dumps({"reading": asdict(reading), "choices": asdict(choices)})
        packed = gzip.compress(source, compresslevel=1, mtime=0)
        edit.put("measures", asdict(measure) | {"options": options, "source": packed})
    return measure


def withdraw_measure(study: Study, measure: Measure) -> None:
    with study.edit("withdraw measure", name=measure.name) as edit:
        edit.remove("measures", [measure.id])


def measure_section(study: Study, measure: Measure) -> Section:
    """Reviewers' later counts can leave a series in doubt. It then says so, and holds up nothing else."""
    (row,) = study.rows("SELECT options, source FROM measures WHERE id = ?", measure.id)
    options, kind = json.loads(row["options"]), KINDS[measure.kind]
    with tempfile.TemporaryDirectory() as folder:
        # The stored name may not be one that this computer allows.
        path = Path(folder, "table")
        path.write_bytes(gzip.decompress(row["source"]))
        table = read_table(path, kind.shape, ReadOptions(**options["reading"]))
    try:
        return judge(
            measure.kind, replace(table, path=Path(measure.file)), Choices(**options["choices"]), study
        )
    except Refusal as refusal:
        return Section(
            kind.title, "This table cannot be measured. Add it again to change its choices.", [str(refusal)]
        )
