import os
import time
from functools import partial

import pytest
from PySide6.QtCore import QObject

from cacheworth.model.findings import Thresholds
from cacheworth.processes import report_progress
from cacheworth.ui.background import Background, ProcessLost


@pytest.fixture
def background(qapp):
    owner = QObject()
    made = Background(owner)
    yield made
    made.cancel()


def outcomes(qtbot, background, *jobs):
    seen = []
    for job in jobs:
        background.run(job, seen.append, seen.append)
    qtbot.waitUntil(lambda: not background.busy, timeout=30_000)
    return seen


def test_answers_and_refusals_come_back_in_order(qtbot, background):
    refused = partial(Thresholds.checked, break_even=2)
    pid, refusal, power = outcomes(qtbot, background, os.getpid, refused, partial(pow, 2, 5))
    assert pid != os.getpid()
    assert "at most 1" in str(refusal)
    assert power == 32


def test_a_death_fails_every_waiting_job_and_the_next_job_starts_afresh(qtbot, background):
    lost = outcomes(qtbot, background, partial(os._exit, 1), os.getpid)
    assert [type(error) for error in lost] == [ProcessLost, ProcessLost]
    assert outcomes(qtbot, background, partial(abs, -3)) == [3]


def stall_at_a_quarter():
    report_progress(1, 4)
    time.sleep(600)


def test_cancel_stops_a_job_that_is_under_way(qtbot, background):
    background.run(stall_at_a_quarter, pytest.fail, pytest.fail)
    qtbot.waitUntil(lambda: background.progress == 0.25, timeout=30_000)
    background.cancel()
    assert (background.busy, background.progress) == (False, None)
    assert outcomes(qtbot, background, partial(abs, -3)) == [3]
