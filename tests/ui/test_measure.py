import multiprocessing
import subprocess
import sys

import psutil
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit
from pytest import approx

from cacheworth.storage.plans import plan_bytes
from tests.logs.ledger.logs import message, write_hours, write_lines

SECRET, PROMPT = "sk-ant-api03-abcdefghijklmnop", "the merger with Initech closes on Friday"
TABS = "Why", "Bill", "Replay", "Today", "Before and after", "Alerts", "Records"


@pytest.fixture
def user(open_window, document_qa):
    user = open_window(document_qa, (1280, 690))
    user.click("Measure")
    return user


def log_of(user):
    return user.window.pages.built["Measure"].session.log


def settled(user):
    session = user.window.pages.built["Measure"].session
    user.qtbot.waitUntil(lambda: not session.log.busy and not session.earlier.busy, timeout=30_000)
    return user.sees()


def after(user, name):
    user.click(name)
    return settled(user)


def drop(user, *paths):
    user.window.take_files(list(paths))
    return settled(user)


def children():
    return {child.pid for child in multiprocessing.active_children()}


def kill(pids):
    (pid,) = pids
    psutil.Process(pid).kill()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_sample_answers_every_question_and_fits(user):
    assert "First, keep the prefix stable for drafts" in after(user, "Try the sample")
    assert "The sample is invented" in user.sees()
    answers = (
        "Warm the cache",
        "Caching saved",
        "1h lifetime is cheapest for support",
        "Today costs",
        "accepted task",
        "fired for “drafts” and “docs-qa”",
        "Write 5m",
    )
    for tab, answer in zip(TABS, answers, strict=True):
        assert answer in after(user, tab)
        page = user.window.page
        assert page.minimumSizeHint().height() <= page.height()
        assert page.minimumSizeHint().width() <= page.width()
        for control in (*page.findChildren(QLineEdit), *page.findChildren(QComboBox)):
            assert control.accessibleName()
    assert not user.document.unsaved

    user.click("Before and after")
    user.choose("Same tier", "No")
    assert "Provisional" in settled(user)
    assert "differ in tier" in user.document.plan.findings.comparison.reason


def test_use_as_today_is_one_undo_step(user, document_qa, tmp_path):
    drop(user, write_hours(tmp_path / "log.jsonl", 71, 71))
    after(user, "Bill")
    user.choose("Priced by", "Example, $3 / $12")
    assert "taking 13.4% off the bill" in settled(user)
    user.type("Invoice", "5")
    assert "The invoice is $0.83 (20.0%) above our $4.17." in user.sees()
    user.answering(lambda: after(user, "Use as Today"), "Use as Today")
    case = user.document.evaluation.resolved
    assert (case.prefix_share, case.hit_rate) == approx((1900 / 6620, 0.71))
    assert user.document.plan.name == "log.jsonl"
    user.document.undo()
    assert user.document.plan == document_qa


def test_typed_totals_give_a_verdict_with_no_log(user):
    def fill(form):
        for side, ordinary, read in (("before", "1m", "0"), ("after", "200k", "800k")):
            form.type(f"Tasks, {side}", "200")
            form.type(f"Accepted tasks, {side}", "150")
            form.type(f"Ordinary input tokens, {side}", ordinary)
            form.type(f"Cache read tokens, {side}", read)
        form.click("Compare")

    user.click("Before and after")
    user.answering(lambda: user.click("Type totals…"), fill)
    user.focus()
    assert "Adopt: cost per accepted task fell 72.0%" in user.sees()
    assert user.document.plan.findings.comparison.verdict == "adopt"


def test_two_logs_are_compared(user, tmp_path):
    drop(user, write_hours(tmp_path / "after.jsonl", 71, accepted=True))
    before = write_hours(tmp_path / "before.jsonl", 4, accepted=True)
    after(user, "Before and after")
    user.answering(lambda: user.click("Open an earlier log…"), before)
    assert "Adopt" in settled(user)
    user.click("Save with the plan")
    assert user.document.plan.findings.comparison.before.name == "before.jsonl"


def test_a_strange_table_is_mapped_in_a_form(user, tmp_path):
    table = tmp_path / "query.csv"
    table.write_text("model,a,b,c\ngpt-4.1,1000000,400000,0\n")

    def fill(form):
        for name, header in (
            ("Input tokens", "a"),
            ("Cache read tokens", "b"),
            ("Output tokens", "c"),
        ):
            form.choose(name, header)
        form.choose("Input includes cached tokens", "Yes, reads and writes are in it")
        form.choose("Output tokens", "model")
        form.click("Read")

    def mend(form):
        assert "line 2" in form.sees()
        form.choose("Output tokens", "c")
        form.click("Read")

    user.answering(
        lambda: (drop(user, table), QApplication.processEvents(), settled(user)), fill, mend
    )
    assert "The bill is $1.40, against $2.00" in after(user, "Bill")
    after(user, "Records")
    assert user.find("Edit columns…", QAbstractButton)


def test_a_cancel_or_a_killed_worker_loses_nothing_and_leaves_nothing(user, tmp_path):
    log, other = log_of(user), write_hours(tmp_path / "other.jsonl", 4)
    others = children()
    shown = drop(user, write_hours(tmp_path / "log.jsonl", 71))
    user.window.take_files([other])
    pids = children() - others
    assert len(pids) == 2
    user.click("Cancel")
    assert (log.busy, user.sees()) == (False, shown)

    def kill_the_reader():
        user.window.take_files([other])
        kill(children() - others - pids)

    assert "ended unexpectedly" in user.answering(kill_the_reader, "OK")[0]
    assert user.sees() == shown
    user.window.take_files([other])
    pids |= children() - others
    user.window.close()
    user.qtbot.waitUntil(lambda: all(map(has_ended, pids)), timeout=10_000)


def test_a_log_whose_worker_was_killed_says_so(user, tmp_path):
    others = children()
    drop(user, write_hours(tmp_path / "log.jsonl", 71))
    kill(children() - others)
    assert "open the log again" in after(user, "Replay")


def test_prompt_text_and_keys_reach_no_plan_export_or_message(user, command, tmp_path):
    private = {"content": [{"type": "text", "text": PROMPT}], "api_key": SECRET}
    labels = {"conversation": PROMPT, "task": SECRET, "task_kind": PROMPT, "accepted": True}
    records = [
        message(n, 10, 2000, 0, 5, time=1.79e9 + n * 900, **private, **labels) for n in range(3)
    ]
    records[2]["task"] = "other"
    records += [message(4, 1, 0, 0, 1, model=SECRET), message(5, 1, 0, 0, 1, model=PROMPT)]
    records.append(
        {**message(6, 1, 0, 0, 1), "usage": {"input_tokens": PROMPT, "output_tokens": SECRET}}
    )
    log = write_lines(tmp_path / "log.jsonl", records)
    with log.open("a") as file:
        file.write(f'{{"usage": "{SECRET}", "text": "{PROMPT}')

    seen = [drop(user, log)]
    user.choose("Priced by", "Example, $3 / $12")
    for tab in TABS:
        seen += [after(user, tab), user.window.page.summary()]
        seen += [
            box.itemText(n)
            for box in user.window.findChildren(QComboBox)
            for n in range(box.count())
        ]
    after(user, "Before and after")
    user.click("Save with the plan")
    user.answering(lambda: after(user, "Use as Today"), "Replace Today")
    plan, memo = tmp_path / "plan.toml", tmp_path / "memo.md"
    plan.write_bytes(plan_bytes(user.document.plan))
    assert command("export", plan, memo)[0] == 0
    seen += [plan.read_text("utf-8"), memo.read_text("utf-8")]
    for words in (("usage", log, "--replay"), ("compare", log, log), ("alerts", plan, log)):
        seen += map(str, (command(*words), command(*words, "--json")))
    everything = "\n".join(seen)
    assert "claude-sonnet-4-6" in plan.read_text("utf-8")
    assert "Initech" not in everything
    assert "abcdefgh" not in everything


def test_the_page_leaves_the_price_list_to_its_worker():
    code = "import sys, cacheworth.ui.pages.measure.page; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "genai_prices.data" not in loaded
