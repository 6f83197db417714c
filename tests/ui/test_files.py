import subprocess
import sys

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from cacheworth.storage.plans import load_plan, save_plan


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
    user.menu("File", "Open recent", str(tmp_path / "März.toml"))
    assert "saves $2,334 a month" in user.sees()


def test_a_dropped_plan_opens_after_asking_about_unsaved_work(user, eighty_percent, tmp_path):
    path = tmp_path / "p.toml"
    save_plan(eighty_percent, path)
    user.type("Hit rate value", "50%")
    user.answering(lambda: drop(user.window, path), "Cancel")
    assert user.document.result.case.hit_rate == 0.5
    user.answering(lambda: drop(user.window, path), "Discard")
    assert user.document.plan == eighty_percent


def test_a_bad_plan_is_named_and_the_open_one_untouched(user, tmp_path):
    (tmp_path / "bad.toml").write_text("format = 1\nname = ")
    user.type("Hit rate value", "50%")
    (message,) = user.answering(lambda: drop(user.window, tmp_path / "bad.toml"), "OK")
    assert "bad.toml" in message and "TOML" in message
    assert user.document.undo_label == "Hit rate"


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
    assert load_plan(tmp_path / "mine.toml").case("After the fix").hit_rate == 0.5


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


CRASH = """
import os, pathlib, sys
from PySide6.QtCore import QTimer
from cacheworth.model.inputs import Input
from cacheworth.storage import files, plans
files.user_data_path = lambda *_, **__: pathlib.Path(sys.argv[1])
from cacheworth.ui.start import application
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
    assert load_plan(path).case("After the fix").hit_rate == 0.5


def test_a_second_copy_leaves_a_running_one_s_work_alone(
    user, open_window, document_qa, user_folder
):
    user.type("Hit rate value", "50%")
    user.qtbot.waitUntil(lambda: any(user_folder.glob("unsaved/*.toml")))
    second = open_window(document_qa)
    assert second.answering(second.window.recovery.offer) == []
    second.window.close()
    assert any(user_folder.glob("unsaved/*.toml"))
