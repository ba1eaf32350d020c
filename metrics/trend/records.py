"""Recording evaluations: this study's own as they are issued, and others from their report folders."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

lazy import pandas as pd

from labelling.errors import Refusal
from labelling.names import counted, name_key, natural_order
from labelling.standard import Change, Standard
from labelling.study import Study
from labelling.study.edits import digest_of
from metrics.plan.scope import by_camera, inside
from metrics.report.manifest import MANIFEST, digest, read_manifest
from metrics.trend.model import EvaluationsFile, Figure, Record
lazy from metrics.evaluation import Evaluation

EVALUATIONS_FILE = "evaluations.json"

_LARGEST_FILE = 20_000_000


def meaning_digest(standard: Standard, type_name: str) -> str:
    """Of what decides whether something is an event of this type. Its name and other types play no part."""
    found = standard.find(type_name)
    return digest_of([standard.guidance, found and found.meaning])


def wordings(study: Study, type_name: str) -> list[str]:
    """The digest of the type's meaning now, and then of each earlier wording that meant the same."""
    digests: dict[str, None] = {}
    names, reworded = [type_name], True
    for row in study.rows("SELECT body, changes FROM standards ORDER BY id DESC"):
        standard = Standard.model_validate_json(row["body"])
        found = next(filter(None, map(standard.find, names)), None)
        meaning = found and meaning_digest(standard, found.name)
        if not (found and meaning and (reworded or meaning in digests)):
            break
        digests[meaning], names = None, [found.name, *found.former_names]
        reworded = json.loads(row["changes"] or "{}").get(found.name) == Change.REWORDS
    return list(digests) or [meaning_digest(Standard(), type_name)]


def systems_heard_of(study: Study) -> list[str]:
    """Also those whose alerts were withdrawn, and those known only from an earlier report."""
    imported = [row["name"] for row in study.rows("SELECT name FROM systems_history")]
    return list(dict.fromkeys([*imported, *(each.system for each in list_records(study))]))


def as_records(study: Study, evaluations: Sequence[Evaluation], issued: int) -> list[Record]:
    standards = {name: wordings(study, name) for each in evaluations for name in each.scorecard.by_type}
    return [record for each in evaluations for record in records_of(each, standards, issued)]


def records_of(
    evaluation: Evaluation, standards: Mapping[str, Sequence[str]], issued: int
) -> Iterator[Record]:
    """`standards` has the `wordings` of each type. A threshold that was only tried is no part of a trend."""
    events, reviewed = evaluation.evidence.events, evaluation.evidence.reviewed
    drawn_from = [camera for camera, spans in evaluation.sample.population.items() if spans]
    for name, tally in evaluation.scorecard.by_type.items():
        time = by_camera(_of_types(reviewed, "", name))
        watched = {camera: list(time[camera]) for camera in sorted(time, key=natural_order) if time[camera]}
        if not watched or tally.rules.threshold != evaluation.system.threshold:
            continue
        own = _of_types(events, name)
        # Events elsewhere are no input, and might be those of a sealed test.
        marked = sorted(
            (str(camera), start, end, int(certain))
            for camera, start, end, certain in own.loc[
                inside(time, own), ["camera", "start", "end", "certain"]
            ].itertuples(index=False)
        )
        rules: dict[Any, Any] = asdict(tally.rules)
        standard, *reworded = standards[name]
        yield Record(
            system=evaluation.system.name,
            version=evaluation.system.version.name,
            type=name,
            source=evaluation.scope.source,
            period=evaluation.scope.period,
            issued=issued,
            footage={camera: (spans[0][0], spans[-1][1]) for camera, spans in watched.items()},
            cameras=tuple(sorted({*drawn_from, *watched}, key=natural_order)),
            threshold=rules.pop("threshold"),
            rules=rules,
            standard=standard,
            reworded=tuple(reworded),
            blind=evaluation.blind,
            imports=tuple(sorted(each.digest for each in evaluation.imports)),
            reference=digest_of([marked, watched]),
            events=tally.events,
            detected=tally.detected,
            false_alarms=tally.false_alarms,
            camera_days=tally.camera_days,
            recall=Figure.of(tally.recall),
            false_alarms_per_camera_day=Figure.of(tally.false_alarms_per_camera_day),
        )


def _of_types(rows: pd.DataFrame, *names: str) -> pd.DataFrame:
    wanted = set(map(name_key, names))
    return rows[rows["type"].isin([each for each in rows["type"].unique() if name_key(str(each)) in wanted])]


def evaluations_json(records: Sequence[Record], synthetic: bool) -> str:
    """What a report's folder holds so that it can join a trend."""
    document = EvaluationsFile(synthetic=synthetic, evaluations=tuple(records))
    return json.dumps(document.model_dump(mode="json"), indent=1) + "\n"


def record_evaluations(study: Study, records: Sequence[Record], report_fingerprint: str) -> None:
    _keep(study, records, report_fingerprint, None)


def add_report_folder(study: Study, folder: Path) -> int:
    """Gives how many of its evaluations were new."""
    path, manifest = _own_file(folder, EVALUATIONS_FILE), _own_file(folder, MANIFEST)
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != read_manifest(folder).get(EVALUATIONS_FILE):
        raise Refusal(f"{path} has been altered since the report was issued.")
    try:
        document = EvaluationsFile.checked(json.loads(data), str(path))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is damaged: it is not the JSON that a report holds.") from error
    if document.synthetic and not study.synthetic:
        raise Refusal(f"{folder} is a report on the demo's made-up footage, so it cannot join a real trend.")
    if fault := next(filter(None, map(Record.discrepancy, document.evaluations)), None):
        raise Refusal(f"{path} has been altered since the report was issued: {fault}.")
    return _keep(study, document.evaluations, digest(manifest), folder.resolve().name)


def _own_file(folder: Path, name: str) -> Path:
    path = folder / name
    if path.is_symlink():
        raise Refusal(f"{path} is a link to a file elsewhere. Choose the report's folder as it was issued.")
    if not path.is_file():
        raise Refusal(f"{folder} has no {name}. Choose the folder of a Truthreel report.")
    if path.stat().st_size > _LARGEST_FILE:
        raise Refusal(f"{path} is too large: the limit is {_LARGEST_FILE:,} bytes.")
    return path


def _keep(study: Study, records: Sequence[Record], report: str, folder: str | None) -> int:
    with study.transaction():
        known = {row["id"] for row in study.rows("SELECT id FROM evaluations")}
        new = {each.id: each for each in records if each.id not in known}
        if new:
            action = "record evaluations" if folder is None else "add earlier report"
            about = {"report": report, "from_folder": folder is not None}
            with study.edit(action, folder=folder, evaluations=len(new), report=report) as edit:
                edit.put(
                    "evaluations",
                    *({"id": key, "body": each.model_dump_json(), **about} for key, each in new.items()),
                )
    return len(new)


def list_records(study: Study) -> list[Record]:
    """Sealed or not. `load_history` gives those that may be shown."""
    return [Record.model_validate_json(row["body"]) for row in study.rows("SELECT body FROM evaluations")]


def withdraw_report(study: Study, record_id: str) -> int:
    """Take out all that came in one folder with this evaluation, whose id may be cut short."""
    found = study.rows("SELECT * FROM evaluations WHERE instr(id, ?) = 1", record_id)
    if len(found) != 1:
        raise Refusal(f"'{record_id}' is not the id of one evaluation in the trend.")
    if not found[0]["from_folder"]:
        raise Refusal("This study issued that evaluation, so it stays on record.")
    rows = study.rows("SELECT id FROM evaluations WHERE from_folder AND report = ?", found[0]["report"])
    with study.edit("withdraw earlier report", evaluations=len(rows), report=found[0]["report"]) as edit:
        edit.remove("evaluations", (row["id"] for row in rows))
    return len(rows)


def added_words(new: int) -> str:
    return (
        f"Added {counted(new, 'evaluation')} to the trend." if new else "The trend has all of that already."
    )
