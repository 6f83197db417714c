"""Workers give the same log, and never outlive their use."""

import multiprocessing
import subprocess
import sys
from multiprocessing.connection import wait

import psutil
import pytest

from cacheworth.errors import InputError
from cacheworth.logs.read import reading
from cacheworth.logs.read.reading import Cancelled, read_logs
from tests.benchmarks import logs
from tests.logs.read.logs import buckets


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return logs.json_lines(tmp_path_factory.mktemp("large") / "log.jsonl", 3000, logs.SHAPES, 1000)


@pytest.fixture(autouse=True)
def always_workers(monkeypatch):
    monkeypatch.setattr(reading, "WORKERS_FROM_BYTES", 0)
    yield
    for worker in multiprocessing.active_children():
        assert wait([worker.sentinel], 5)


def test_workers_read_every_line_once_and_report_progress(large):
    path, totals = large
    seen = []
    log = read_logs([path], progress=lambda done, total: seen.append(done / total))
    assert buckets(log) == tuple(totals.values())
    assert log.line.tolist() == list(range(1, 3001))
    assert seen == sorted(seen)
    assert seen[0] < 0.5 < seen[-1] == 1


def test_cancel_does_not_wait_for_a_report(large):
    seen = []
    with pytest.raises(Cancelled):
        read_logs([large[0]], progress=lambda *now: seen.append(now), cancelled=lambda: True)
    assert not seen


def test_killed_worker_is_an_error_not_a_hang(large):
    def kill_one(*_):
        for worker in multiprocessing.active_children()[:1]:
            worker.kill()

    with pytest.raises(InputError, match="stopped unexpectedly"):
        read_logs([large[0]], cancelled=kill_one)


def test_workers_end_when_their_parent_is_killed(large):
    script = (
        "import sys; from cacheworth.logs.read import reading; reading.WORKERS_FROM_BYTES = 0;"
        "reading.read_logs(sys.argv[1:], progress=lambda *_: (print(flush=True), input()))"
    )
    command = [sys.executable, "-c", script, large[0]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert psutil.Process(parent.pid).children()
        parent.kill()
        # The workers share this pipe, so it closes only when the last of them has gone.
        parent.communicate(timeout=10)
