import pandas as pd
import pytest


@pytest.fixture
def judged(run, tmp_path):
    """Write these columns as a CSV, and give a command's JSON for it, or with `refused` its message."""

    def judged(command, columns, *options, refused=False):
        pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False)
        return run(command, "table.csv", *options, "--json", refused=refused)

    return judged
