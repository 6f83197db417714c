"""A command has one thread, so on Linux its workers are copies of it. Pytest's own are not."""

import json
import os
import subprocess
import sys

import pytest

from tests.benchmarks import logs

_COMMAND_WITH_WORKERS = """
import os, sys
from cacheworth.cli.main import main
from cacheworth.logs.read import reading
from cacheworth.logs.records import limits
os.process_cpu_count, reading.WORKERS_FROM_BYTES, limits.CHUNK_BYTES = lambda: 3, 0, 20_000
os.register_at_fork(after_in_parent=lambda: print("forked", file=sys.stderr))
sys.exit(main())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks its workers.")
@pytest.mark.parametrize("kind", ["Codex sessions", "Array in an object"])
def test_forked_workers_read_every_token(tmp_path, kind):
    name, write = logs.KINDS[kind]
    path, totals = write(tmp_path / name, 900)
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", _COMMAND_WITH_WORKERS, "usage", path, "--json"],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    tokens = json.loads(done.stdout)["tokens"]
    assert {bucket: tokens[bucket] for bucket in totals} == totals
    assert done.stderr == "forked\n" * 2
