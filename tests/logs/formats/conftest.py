"""Reads a few records as a log."""

import pytest

from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import write_lines


@pytest.fixture
def read(tmp_path):
    return lambda *lines: read_logs([write_lines(tmp_path / "log.jsonl", lines)])
