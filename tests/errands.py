"""Work for another process, which must be able to import it."""

import os


def count_to_three(folder, ending, progress):
    (draft := folder / "draft").touch()
    try:
        for step in (1, 2, 3):
            progress(step, 3)
    finally:
        draft.unlink()
    endings = {
        "well": os.getpid,
        "refusal": (folder / "missing").read_text,
        "bug": lambda: 1 / 0,
        "death": lambda: os._exit(1),
    }
    return endings[ending]()
