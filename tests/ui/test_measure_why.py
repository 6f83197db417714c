"""Drives the Why tab, the filters and the coding agents' folders."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from tests.cli.test_usage_diagnosis import company_records
from tests.logs.ledger.logs import write_lines
from tests.ui.test_measure import after, drop, log_of, settled


@pytest.fixture
def user(open_window, document_qa):
    user = open_window(document_qa, (1280, 690))
    user.click("Measure")
    return user


def click_cell(user, name, row, column):
    table = user.find(name, QTableView)
    centre = table.visualRect(table.model().index(row, column)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)
    return table


def test_a_fix_or_a_loss_opens_into_its_evidence(user):
    assert "Began 9 Nov 10:01" in after(user, "Try the sample")
    click_cell(user, "Fixes", 1, 1)
    assert "Writing in parallel, in review" in settled(user)
    table = click_cell(user, "Money lost", 3, 3)
    assert "Expiry, in support" in settled(user)
    user.qtbot.keyClick(table, Qt.Key.Key_Return)
    assert "Expiry costs support $" in settled(user)
    assert "invented-sample.csv.gz, line" in user.sees()
    assert "First, keep the prefix stable" in after(user, "Back to the fixes")


def test_filters_and_grouping_reach_every_tab(user, tmp_path):
    drop(user, write_lines(tmp_path / "log.jsonl", company_records()))

    def mistype(form):
        form.choose("Team", "fine")
        form.type("From", "yesterday", enter=False)
        form.click("Apply")
        assert "From takes a date" in form.sees()
        form.type("From", "2026-11-03", enter=False)
        form.click("Apply")

    user.answering(lambda: user.click("Filter…"), mistype)
    assert "Nothing in this log is worth fixing" in settled(user)
    assert "Only team fine, from 3 Nov" in user.sees()
    assert "432 records" in after(user, "Bill")
    assert "what the log already pays" in after(user, "Replay")
    assert "1h lifetime is cheapest for slow" in after(user, "Show all")
    click_cell(user, "Lifetimes", 1, 0)
    assert "The bill a month for fine" in user.sees()
    after(user, "Bill")
    click_cell(user, "Bill by group", 1, 0)
    assert "Buckets of slow" in settled(user)
    user.choose("Group by", "Model")
    assert "for claude-sonnet-4-6" in after(user, "Why")


def test_an_agents_folder_is_read_only_once_it_is_chosen(user, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)

    def offer():
        user.click("Coding agents…")

    assert "No coding agent’s logs were found" in user.answering(offer, "OK")[0]
    (folder := tmp_path / ".claude" / "projects").mkdir(parents=True)
    write_lines(folder / "session.jsonl", company_records())
    assert str(folder) in user.answering(offer, "Cancel")[0]
    assert not log_of(user).busy and log_of(user).source is None
    user.answering(offer, "Claude Code")
    assert "1,152 records" in settled(user)
