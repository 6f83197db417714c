import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from cacheworth.engine.evaluation import Evaluation
from cacheworth.storage.plans import load_plan, save_plan

OLD_PLANS = Path(__file__).parents[1] / "storage" / "format-1"


def opening_hit_rate(path):
    return Evaluation.of(load_plan(path)).resolved.hit_rate


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(window.rect().center()), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(window.rect().center()), *how))
    QApplication.processEvents()


def test_an_example_is_saved_as_a_copy_and_reopens(user, tmp_path):
    user.type("Hit rate value", "50%", enter=False)
    user.answering(lambda: user.press("Ctrl+S"), tmp_path / "März")
    assert user.window.windowTitle() == "März.toml – Cacheworth"
    user.menu("File", "New plan")
    assert "Editing Today" in user.sees()
    user.menu("File", "Open recent", str(tmp_path / "März.toml"))
    assert "saves $2,334 a month" in user.sees()


def test_a_dropped_plan_opens_after_asking_about_unsaved_work(user, eighty_percent, tmp_path):
    path = tmp_path / "p.toml"
    save_plan(eighty_percent, path)
    user.type("Hit rate value", "50%")
    user.answering(lambda: drop(user.window, path), "Cancel")
    assert user.document.evaluation.resolved.hit_rate == 0.5
    user.answering(lambda: drop(user.window, path), "Discard")
    assert user.document.plan == eighty_percent


def test_a_bad_plan_is_named_and_the_open_one_untouched(user, tmp_path):
    (tmp_path / "bad.toml").write_text("format = 1\nname = ")
    user.type("Hit rate value", "50%")
    (message,) = user.answering(lambda: drop(user.window, tmp_path / "bad.toml"), "OK")
    assert "bad.toml" in message and "TOML" in message
    assert user.document.history.undoText() == "Hit rate"


def test_closing_asks_and_can_be_cancelled(user):
    user.type("Hit rate value", "50%")
    user.answering(user.window.close, "Cancel")
    assert user.window.isVisible()


def test_a_file_changed_on_disk_is_not_overwritten_unasked(user, document_qa, tmp_path):
    path = tmp_path / "p.toml"
    save_plan(document_qa, path)
    drop(user.window, path)
    save_plan(document_qa.but(notes="Theirs"), path)
    user.type("Hit rate value", "50%")
    user.answering(lambda: user.press("Ctrl+S"), "Save a copy…", tmp_path / "mine.toml")
    assert load_plan(path).notes == "Theirs"
    assert opening_hit_rate(tmp_path / "mine.toml") == 0.5


def test_a_failed_save_keeps_the_work_open(user, document_qa, tmp_path):
    path = tmp_path / "gone" / "p.toml"
    path.parent.mkdir()
    save_plan(document_qa, path)
    drop(user.window, path)
    path.unlink()
    path.parent.rmdir()
    user.type("Hit rate value", "50%")
    (message,) = user.answering(lambda: user.press("Ctrl+S"), "OK")
    assert "not saved" in message
    assert user.document.unsaved


def test_an_old_plan_is_explained_once_and_saved_only_when_asked(user, tmp_path):
    path = tmp_path / "old.toml"
    path.write_bytes(original := (OLD_PLANS / "commented-plan.toml").read_bytes())
    (note,) = user.answering(lambda: drop(user.window, path), "OK")
    assert "earlier Cacheworth" in note and "Today" in note
    user.type("Hit rate value", "50%")
    assert user.window.recovery.keep() and path.read_bytes() == original
    user.press("Ctrl+S")
    comments = [line for line in original.decode().splitlines() if line.startswith("#")]
    assert comments and all(comment in path.read_text("utf-8") for comment in comments)
    assert user.answering(lambda: drop(user.window, path)) == []
    assert user.document.evaluation.resolved.hit_rate == 0.5


def test_another_currency_asks_for_its_rate_and_converts_every_amount(user):
    def settings(*answers):
        return user.answering(lambda: user.menu("File", "Plan and notes…"), *answers)

    def in_euros(form):
        form.type("Currency", "eur", enter=False)
        form.click("OK")
        assert "give the EUR for one US dollar" in form.sees()
        form.type("EUR for one US dollar", "0.5", enter=False)
        form.click("OK")

    def in_pounds(form):
        form.type("Currency", "GBP", enter=False)
        form.type("GBP for one US dollar", "2", enter=False)
        form.click("OK")

    settings(in_euros)
    assert "saves €2,034 a month" in user.sees()
    assert user.document.evaluation.scenario.work.one_off_cost == 6000
    settings(in_pounds)
    assert user.document.plan.contracts[0].input_price == pytest.approx(6)


CRASH = """
import os, pathlib, sys
from PySide6.QtCore import QTimer
from cacheworth.model.inputs import Input
from cacheworth.storage import files, plans
files.user_data_path = lambda *_, **__: pathlib.Path(sys.argv[1])
from cacheworth.ui.application import application
from cacheworth.ui.window import Window
app = application()
path = pathlib.Path(sys.argv[2])
window = Window(plans.load_plan(path), path, path.read_bytes())
window.document.move(Input.HIT_RATE, 0.5)
watch = QTimer(interval=20)
watch.timeout.connect(lambda: list(files.user_folder().glob("unsaved/[!.]*.toml")) and os._exit(9))
watch.start()
app.exec()
"""


def test_unsaved_work_is_offered_back_after_a_crash(user, user_folder, document_qa, tmp_path):
    path = tmp_path / "meeting.toml"
    save_plan(document_qa, path)
    crash = [sys.executable, "-c", CRASH, user_folder, path]
    assert subprocess.run(crash, timeout=60).returncode == 9
    assert "meeting.toml" in user.answering(user.window.recovery.offer, "Restore")[0]
    assert "saves $2,334 a month" in user.sees()
    user.press("Ctrl+S")
    assert opening_hit_rate(path) == 0.5


def test_a_second_copy_leaves_a_running_one_s_work_alone(
    user, open_window, document_qa, user_folder
):
    user.type("Hit rate value", "50%")
    user.qtbot.waitUntil(lambda: any(user_folder.glob("unsaved/*.toml")))
    second = open_window(document_qa)
    assert second.answering(second.window.recovery.offer) == []
    second.window.close()
    assert any(user_folder.glob("unsaved/*.toml"))
