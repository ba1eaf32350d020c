from labelling.cameras import find_camera
from labelling.exchange.writing import label_set
from labelling.reviews.tasks import Kind, assign_task, list_tasks, put_tasks
from tests.labelling.exchange.samples import add
from tests.studies import at


def test_an_import_signs_off_the_tasks_that_it_covers_for_every_type(gate):
    camera = find_camera(gate, "gate")
    covered, for_one_type = assign_task(gate, camera, at(2), at(6)), assign_task(gate, camera, at(21), at(23))
    with gate.edit("second opinion") as edit:
        put_tasks(edit, Kind.ASSIGNED, [(camera, at(2), at(6))])
    arguments = (
        gate,
        [("gate", "fall", 1, 3), ("gate", "fall", 4, 5)],
        [("gate", 0, 8, ""), ("gate", 20, 24, "fall")],
    )
    imported = add(*arguments)
    assert (imported.tasks_signed_off, imported.outside_reviewed_time) == (1, 1)
    assert add(*arguments).tasks_signed_off == 0
    assert [(task.start, task.end, task.kind, task.signed_by) for task in list_tasks(gate)] == [
        (covered.start, covered.end, Kind.ASSIGNED, ("Ann",)),
        (for_one_type.start, for_one_type.end, Kind.ASSIGNED, ()),
        (covered.start, covered.end, Kind.ASSIGNED, ()),
        (at(20), at(24), Kind.IMPORTED, ("Ann",)),
    ]
    assert label_set(gate).reviewed.query("type == 'loitering'").values.tolist() == [
        ["gate", "loitering", at(2), at(6)]
    ]
    assert gate.rows("SELECT person FROM log ORDER BY id DESC LIMIT 1") == [{"person": "Ann"}]
