import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage, QTextDocument

from cacheworth.export.memo.compose import compose_memo
from cacheworth.report.formats import Formats
from cacheworth.storage.plans import save_plan
from cacheworth.ui.memo.markup import markup
from tests.proposal_plans import company, hostile_plan, large_plan

pytestmark = pytest.mark.usefixtures("qapp")

SUFFIXES = (".pdf", ".md", ".xlsx", ".png")


def pages(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def saved(plan, folder):
    save_plan(plan, folder / "plan.toml")
    return folder / "plan.toml"


@pytest.mark.parametrize("example", ["document-qa", "three-workloads", "eighty-percent-reuse"])
def test_an_examples_memo_is_a_few_pages_of_vectors(command, tmp_path, example):
    path = tmp_path / "Memo.PDF"
    assert command("export", example, path) == (0, f"Wrote {path}\n", "")
    assert 1 <= pages(path) <= 3
    assert b"/Subtype /Image" not in path.read_bytes()


def test_many_workloads_run_to_more_pages(command, tmp_path):
    command("export", saved(large_plan(50, 3, 4), tmp_path), tmp_path / "memo.pdf")
    assert pages(tmp_path / "memo.pdf") > 3


def test_a_scenario_and_a_chart_can_be_named(command, tmp_path):
    command("export", "document-qa", tmp_path / "memo.md", "--scenario", "perfect CACHE")
    assert "**Gain a month:** $6,464" in (tmp_path / "memo.md").read_text(encoding="utf-8")
    command("export", "document-qa", tmp_path / "first.png")
    command("export", "document-qa", tmp_path / "other.png", "--chart", "What matters")
    first, other = QImage(tmp_path / "first.png"), QImage(tmp_path / "other.png")
    assert first.size().toTuple() == other.size().toTuple() == (1920, 1080)
    assert first != other


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler’s pdftotext is not installed")
def test_text_copied_from_the_pdf_keeps_its_signs(command, tmp_path):
    command("export", "five-features", tmp_path / "memo.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "memo.pdf", "-"], encoding="utf-8")
    assert "−$76,637" in text.replace("\N{WORD JOINER}", "")
    assert re.search(r"\d{4}-\d\d-\d\d", text)


def test_names_stay_text_in_both_memos(command, tmp_path):
    plan = hostile_plan()
    command("export", saved(plan, tmp_path), tmp_path / "memo.md")
    from_markdown, for_pdf = QTextDocument(), QTextDocument()
    from_markdown.setMarkdown((tmp_path / "memo.md").read_text(encoding="utf-8"))
    for_pdf.setHtml(markup(compose_memo(plan, Formats())))
    for document in (from_markdown, for_pdf):
        cells = document.toPlainText().splitlines()
        assert {workload.name for workload in plan.workloads} <= set(cells)
        for name in (plan.name, *(each.name for each in (*plan.scenarios, *plan.contracts))):
            assert name in document.toPlainText()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("memo.docx", [], "must end in one of .pdf, .md, .xlsx, .png"),
        ("memo.md", ["--scenario", "Other"], "no scenario named “Other”"),
        ("memo.md", ["--chart", "ceiling"], "--chart is for a .png"),
        ("chart.png", ["--chart", "pie"], "no chart named “pie”; there are break-even"),
        *((f"missing/out{suffix}", [], "Could not write") for suffix in SUFFIXES),
    ],
)
def test_unusable_input_is_explained_and_writes_nothing(command, tmp_path, name, options, cause):
    status, _, error = command("export", "document-qa", tmp_path / name, *options)
    assert status == 2 and cause in error
    assert not list(tmp_path.iterdir())


def test_a_plan_with_no_scenario_has_a_memo_but_no_cash_chart(command, tmp_path):
    plan = saved(company(), tmp_path)
    assert command("export", plan, tmp_path / "memo.pdf")[0] == 0
    status, _, error = command("export", plan, tmp_path / "a.png", "--chart", "cumulative-cash")
    assert status == 2 and "needs a scenario" in error


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_old_file_whole(command, tmp_path, monkeypatch, suffix):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    status, _, error = command("export", "document-qa", path)
    assert status == 2 and "No space left" in error
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(("suffixes", "qt"), [((".md", ".xlsx"), False), ((".pdf", ".png"), True)])
def test_no_display_is_needed_and_only_pictures_load_qt(tmp_path, suffixes, qt):
    script = (
        "import sys; from cacheworth.cli.main import main\n"
        "for path in sys.argv[1:]: assert main(['export', 'document-qa', path]) == 0\n"
        "print('PySide6' in sys.modules)"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    paths = [tmp_path / f"out{suffix}" for suffix in suffixes]
    done = subprocess.run(
        [sys.executable, "-c", script, *paths], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, str(qt)), done.stderr
    assert all(map(Path.exists, paths))
