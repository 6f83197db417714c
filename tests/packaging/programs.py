"""Runs an installed Cacheworth as a person would: by its command line and its keyboard."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120


def copy_sources(folder):
    shutil.copytree(
        ROOT,
        folder,
        ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist"),
        dirs_exist_ok=True,
    )


def size_bytes(folder):
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def finish(process, status=0, seconds=PATIENCE_SECONDS):
    """Returns the output of a process that should succeed, or the complaint of one that fails."""
    output, errors = process.communicate(timeout=seconds)
    assert process.returncode == status, output + errors
    assert "Traceback" not in errors, errors
    return output if status == 0 else errors


def wait_for(condition, process):
    """Returns the condition's first true value. The process must live until then."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Program:
    """An installed Cacheworth, which is run in a scratch folder."""

    def __init__(self, console, windowed, folder, home, environment):
        """`console` and `windowed` are the words that start a command and the window."""
        self.console, self.windowed = console, windowed
        self.folder, self.home, self.environment = folder, home, environment
        self._started = []

    def launch(self, words, **environment):
        # Wine needs all three streams to be pipes.
        process = psutil.Popen(
            words,
            cwd=self.folder,
            env=self.environment | environment,
            encoding="utf-8",
            errors="replace",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self._started.append(process)
        return process

    def start(self, *words):
        return self.launch([*self.console, *words])

    def run(self, *words, status=0):
        output = finish(self.start(*words), status)
        return json.loads(output) if "--json" in words and status == 0 else output

    def open_window(self, display, *words):
        return Screen(display, self.launch([*self.windowed, *words], DISPLAY=display))

    def workers(self):
        """Finds them by their folder, since a Wine process is no child of the one that made it."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.cwd() != str(self.folder):
                    continue
                # A spawned worker says what it is, and a forked one looks just like its parent.
                words, parent = process.cmdline(), process.parent()
                if "--multiprocessing-fork" in words or (parent and words == parent.cmdline()):
                    found.append(process)
        return found

    def stop(self):
        for process in self._started:
            if process.poll() is None:
                process.kill()


class Screen:
    """A display that one process has to itself. Its windows are found by their titles."""

    def __init__(self, display, process):
        self.process = process
        self._environment = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}

    def _output_of(self, *words):
        return subprocess.run(words, env=self._environment, capture_output=True, timeout=60).stdout

    def windows(self, title):
        """The title is a regular expression for the whole of it."""
        search = ("search", "--onlyvisible", "--name", "Cacheworth")
        return [
            window
            for window in self._output_of("xdotool", *search).split()
            if re.fullmatch(
                title, self._output_of("xdotool", "getwindowname", window).decode().strip()
            )
        ]

    def wait_for(self, title):
        return wait_for(lambda: self.windows(title), self.process)[0]

    def press(self, title, *keys):
        window = self.wait_for(title)
        self._output_of("xdotool", "windowfocus", "--sync", window, "sleep", "0.5", "key", *keys)

    def dismiss(self, title, key):
        self.press(title, key)
        wait_for(lambda: not self.windows(title), self.process)

    def clipboard(self):
        """It may come back empty: a request goes unanswered while the clipboard changes hands."""
        return self._output_of("timeout", "5", "xclip", "-out", "-selection", "clipboard").decode()

    def keep_picture(self, name):
        """Saves the screen under build/screens, for a person to look at."""
        code = (
            "import sys; from PySide6.QtGui import QGuiApplication as App; "
            "App([]).primaryScreen().grabWindow(0).save(sys.argv[1])"
        )
        path = ROOT / "build/screens" / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        self._output_of("env", "QT_QPA_PLATFORM=xcb", sys.executable, "-c", code, path)
