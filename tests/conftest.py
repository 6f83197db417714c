"""Every test runs with no display, a scratch user folder and seeded examples."""

import json
import os

import pytest
from hypothesis import HealthCheck, settings

from cacheworth.cli.main import main
from cacheworth.storage import files
from cacheworth.storage.plans import example_path, load_plan

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def user_folder(tmp_path, monkeypatch):
    folder = tmp_path / "user-folder"
    monkeypatch.setattr(files, "user_data_path", lambda *_, **__: folder)
    return folder


@pytest.fixture(scope="session")
def document_qa():
    return load_plan(example_path("document-qa"))


@pytest.fixture(scope="session")
def eighty_percent():
    return load_plan(example_path("eighty-percent-reuse"))


@pytest.fixture(scope="session")
def three_workloads():
    return load_plan(example_path("three-workloads"))


@pytest.fixture
def command(capsys):
    """Runs a command line: (exit status, output, error text). `--json` output is parsed."""

    def run(*words):
        status = main([str(word) for word in words])
        out, error = capsys.readouterr()
        return status, json.loads(out) if "--json" in words and out else out, error

    return run
