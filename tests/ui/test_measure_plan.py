import pytest
from pytest import approx

from cacheworth.model.findings import Findings, RememberedLog
from tests.logs.ledger.logs import write_hours
from tests.ui.test_measure import after, drop, log_of, settled


@pytest.fixture
def user(open_window, document_qa):
    user = open_window(document_qa, (1280, 690))
    user.click("Measure")
    return user


def use(user, answer):
    (asked,) = user.answering(lambda: after(user, "Use as Today"), answer)
    user.focus()
    user.click("Measure")
    return asked


def test_a_second_log_is_added_once_and_the_plan_offers_to_read_it_again(user, tmp_path):
    def confirm(form):
        form.type("Requests a day", "5000", enter=False)
        form.click("Use as Today")

    drop(user, write_hours(tmp_path / "a.jsonl", 71, 71, team="a"))
    assert "covers only 2 hours" in use(user, confirm)
    (workload,) = user.document.plan.workloads
    assert (workload.requests_per_day, workload.provisional) == (approx(5000), False)

    drop(user, write_hours(tmp_path / "b.jsonl", 71, 71, 71, team="b"))
    after(user, "Bill")
    user.type("Invoice", "7")
    use(user, "Add to Today")
    assert "measures again" in use(user, "Add to Today")
    assert len(user.document.plan.workloads) == 2

    log_of(user).close()
    assert "The invoice is" in after(user, "Read it again")
    assert log_of(user).source.name == "b.jsonl"


def test_a_limit_belongs_to_its_workload_and_the_rules_are_exported(user, tmp_path):
    drop(user, write_hours(tmp_path / "log.jsonl", *[71] * 4, 4, 4))
    assert "3 of the alerts" in after(user, "Alerts")
    user.type("Drop in cached share", "25%")
    assert "2 of the alerts" in settled(user)
    assert user.document.plan.workloads[0].thresholds.cached_share_drop == 0.25

    rules = tmp_path / "rules.yml"
    user.answering(lambda: user.click("Export to Prometheus…"), "LiteLLM", rules)
    assert ", 0.25) and count_over_time" in rules.read_text("utf-8")
    user.focus()
    user.click("Before and after")
    user.choose("What to compare", "This log and a scenario")
    assert "Short of the promise" in settled(user)


def test_the_sample_s_teams_are_not_judged_by_the_example_s_limits(user, document_qa):
    after(user, "Try the sample")
    after(user, "Alerts")
    assert "Alerts would have fired for “drafts” and “docs-qa”." in settled(user)
    assert "Fired" in user.sees()
    assert user.document.plan == document_qa


def test_a_remembered_table_that_has_gone_says_so(open_window, document_qa, tmp_path):
    log = RememberedLog(paths=[str(tmp_path / "gone.csv")], columns={"input_tokens": "a"})
    user = open_window(document_qa.but(findings=Findings(logs=[log])))
    user.click("Measure")
    (said,) = user.answering(lambda: after(user, "Read it again"), "OK")
    assert "gone.csv could not be read" in said


@pytest.mark.parametrize("apart", [False, True])
def test_adding_leaves_a_typed_workload_out_unless_it_is_unticked(user, tmp_path, apart):
    def add(form):
        if apart:
            form.click("Document QA")
        form.click("Add to Today")

    user.document.set_fields("Notes", notes="Mine")
    drop(user, write_hours(tmp_path / "a.jsonl", 71, 71, team="a"))
    assert "counted twice" in use(user, add)
    assert [workload.included for workload in user.document.plan.workloads] == [apart, True]


def test_alerts_preview_a_log_that_the_measured_plan_does_not_describe(user, tmp_path):
    drop(user, write_hours(tmp_path / "a.jsonl", 71, 71, team="a"))
    use(user, "Use as Today")
    drop(user, write_hours(tmp_path / "b.jsonl", 71, 71, team="b"))
    use(user, "Add to Today")
    drop(user, write_hours(tmp_path / "c.jsonl", 71, 71, team="c"))
    assert "come from the log’s own workloads" in after(user, "Alerts")
