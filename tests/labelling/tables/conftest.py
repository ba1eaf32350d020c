import pytest

from labelling.tables import ALERTS, ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it."""

    def read(content, shape=ALERTS, most_rows=None, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, shape, ReadOptions(**options), most_rows)

    return read
