import io
import sys
from types import SimpleNamespace

import pytest

from textkin.files.table import ReadOptions, open_table


@pytest.fixture
def put(tmp_path, monkeypatch):
    """Store content under a name and return its path. With no name it becomes standard input."""

    def put(content, name=None):
        data = content.encode() if isinstance(content, str) else content
        if name is None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
            return None
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return put


@pytest.fixture
def read(put):
    """Read content to its end, and return what came of it."""

    def read(content, name=None, labels="optional", trained_on=None, **options):
        with open_table(put(content, name), ReadOptions(**options), labels=labels, trained_on=trained_on) as table:
            batches = list(table.batches(100))
            return SimpleNamespace(
                table=table,
                rows=[row for batch in batches for row in batch.rows],
                texts=[text for batch in batches for text in batch.texts],
                labels=[label for batch in batches for label in batch.labels],
                notices=" ".join(table.notices),
            )

    return read
