import json
import os
import subprocess
import sys

import main
from tests.footage_maker import make_footage

ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_other_letters_survive_the_c_locale(run, tmp_path):
    (folder := tmp_path / "двор 映像").mkdir()
    make_footage(folder / "ворота_20260614_120000.mp4")
    run("new", study := tmp_path / "a b/Łódź.truthreel", "--tz", "UTC")
    command = [sys.executable, main.__file__, "footage", "add", study, folder]
    subprocess.run(command, env=os.environ | ASCII_ONLY, check=True)
    listed = json.dumps(run("footage", "list", study, "--json"), ensure_ascii=False)
    assert '"ворота"' in listed
