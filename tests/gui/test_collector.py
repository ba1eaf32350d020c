import gc

from tests.gui.driving import PATIENCE


def test_a_large_result_that_replaces_another_is_never_searched_for_garbage(qtbot):
    result = [[] for _ in range(100_000)]
    gc.collect()
    gc.freeze()
    searched = []

    def note(phase, _):
        searched.append(len(gc.get_objects(0)))

    gc.callbacks.append(note)
    try:
        for place in range(len(result)):
            result[place] = []
        result += [[] for _ in range(10_000)]
        qtbot.waitUntil(lambda: gc.get_count()[0] < 5_000, timeout=PATIENCE)
    finally:
        gc.callbacks.remove(note)
    assert max(searched, default=0) < 100_000
