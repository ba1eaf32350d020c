"""Works on a study without end, to be killed. It prints `ready`, and then each step once it is done."""

import itertools
import sys
from pathlib import Path

from sqlite_utils import Migrations

from labelling.study import Study

ALERTS_AN_IMPORT = 3000
ROWS_A_MIGRATION = 5000


def labelling(path):
    from labelling.reviews.review import Review
    from labelling.reviews.tasks import queue

    study = Study(path).blindfold()
    review = Review(study, queue(study)[0])
    yield "ready"
    for step in itertools.count():
        yield review.start_label(review.standard.types[0], review.task.start + step % 1000).id


def importing(path):
    from main import truthreel

    for step in itertools.count():
        table = path.with_name("alerts.csv")
        rows = (f"gate,fall,2026-06-14T12:00:{n / 1000:06.3f}Z\n" for n in range(ALERTS_AN_IMPORT))
        table.write_text("camera,type,start\n" + "".join(rows), encoding="utf-8")
        command = ["alerts", "import", str(path), str(table), "--system", f"system {step}", "--complete"]
        truthreel(command, standalone_mode=False)
        yield f"system {step}" if step else "ready"


def merging(path):
    from labelling.packs.merging import merge_packs

    study = Study(path)
    yield "ready"
    for file in sorted(path.parent.parent.glob("returned/*")):
        merge_packs(study, [file])
        yield file.stem


def migrations(steps):
    """Each adds a table and fills it, so that half of one can be told from the whole."""
    later = Migrations("later")
    for step in range(steps):

        def grow(db, name=f"later_{step}"):
            db.create_table(name, {"id": int, "text": str})
            db[name].insert_all({"id": n, "text": "x" * 50} for n in range(ROWS_A_MIGRATION))

        later(name=f"later_{step}")(grow)
    return later


def migrating(path):
    yield "ready"
    for step in itertools.count():
        Study(path, migrations=[migrations(step + 1)]).close()
        yield f"later_{step}"


if __name__ == "__main__":
    acknowledgements, sys.stdout = sys.stdout, sys.stderr
    for done in globals()[sys.argv[1]](Path(sys.argv[2])):
        print(done, file=acknowledgements, flush=True)
