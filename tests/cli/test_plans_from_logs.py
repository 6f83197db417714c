import pytest
from pytest import approx

from cacheworth.storage.plans import load_plan, plan_bytes
from tests.logs.ledger.logs import MONDAY, message, write_hours, write_lines


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    write_hours(folder / "log.jsonl", *[0] * 3, team="broken")
    return folder


def test_a_folder_reaches_a_memo_in_two_commands(command, logs, tmp_path):
    plan, memo = tmp_path / "plan.toml", tmp_path / "memo.md"
    command("usage", logs, "--where", "team=broken", "--invoice", "9", "--save", plan)
    found = command("propose", plan, "--json")[1]
    assert (found["recommended"], found["provisional"]) == ("broken: stable prefix", True)
    assert command("export", plan, memo)[0] == 0
    text = memo.read_text("utf-8")
    assert ("covers only 3 hours" in text, "up to" in text, "Document QA" in text) == (
        True,
        True,
        False,
    )
    (log,) = load_plan(plan).findings.logs
    assert (log.paths, log.where, log.invoice) == ((str(logs),), (("team", "broken"),), 9)


def test_adding_keeps_comments_and_confirms_a_typed_volume(command, logs, tmp_path):
    plan = tmp_path / "plan.toml"
    assert command("usage", logs, "--save", plan, "--add")[0] == 2
    command("usage", logs, "--save", plan)
    plan.write_text(plan.read_text("utf-8").replace("\nformat", "\n# Mine\nformat"), "utf-8")
    said = command("usage", logs, "--save", plan, "--add", "--requests-per-day", "5k")[1]
    (workload,) = load_plan(plan).workloads
    assert (workload.requests_per_day, workload.provisional) == (approx(5000), False)
    assert ("same traffic" in said, "# Mine" in plan.read_text("utf-8")) == (True, True)


def test_compare_and_alerts_take_the_filters(command, tmp_path):
    log = write_hours(tmp_path / "log.jsonl", 71, 4, accepted=True)
    first_hour = "--until", "2026-11-02T01:00"
    assert command("alerts", "document-qa", log)[0] == 1
    status, found, _ = command("alerts", "document-qa", log, *first_hour, "--json")
    assert (status, {alert["workload"] for alert in found["alerts"]}) == (0, {"Document QA"})
    found = command("compare", log, log, *first_hour, "--json")[1]
    low, high = found["change_interval"]
    assert (found["before"]["tasks"], found["verdict"], low < 0 < high) == (100, "inspect", True)


def test_one_log_is_compared_with_a_scenario(command, tmp_path):
    log = write_hours(tmp_path / "log.jsonl", 71, 71, 71)
    found = command("compare", log, "--plan", "document-qa", "--json")[1]
    assert (found["outcome"], found["fall_per_month"]) == ("kept", approx(5534, abs=1))
    assert command("compare", log)[0] == 2


def test_rules_replace_earlier_rules_but_no_other_file(command, tmp_path):
    rules, other = tmp_path / "rules.yml", tmp_path / "mine.yml"
    command("alerts", "document-qa", "--prometheus", rules)
    assert (
        command("alerts", "document-qa", "--prometheus", rules, "--metrics", "claude-code")[0] == 0
    )
    assert "claude_code_token_usage" in rules.read_text("utf-8")
    other.write_text("groups: []")
    assert command("alerts", "document-qa", "--prometheus", other)[0] == 2
    assert other.read_text() == "groups: []"


@pytest.mark.parametrize(("apart", "counted"), [((), False), (("--apart", "Document QA"), True)])
def test_adding_counts_a_typed_workload_only_if_it_is_apart(
    command, logs, tmp_path, document_qa, apart, counted
):
    plan = tmp_path / "plan.toml"
    plan.write_bytes(plan_bytes(document_qa))
    assert command("usage", logs, "--save", plan, "--add", "--apart", "Nobody")[0] == 2
    said = command("usage", logs, "--save", plan, "--add", *apart)[1]
    assert [workload.included for workload in load_plan(plan).workloads] == [counted, True]
    assert ("leave out “Document QA”" in said) is not counted


def test_a_refused_file_is_reported_once(command, logs):
    (logs / "cut.json").write_text('{"a":')
    (logs / "broken.xlsx").write_bytes(b"PK\x03\x04")
    said = command("usage", logs)[1]
    assert [said.count(text) for text in ("cut.json", "broken.xlsx", "Passed over:")] == [1, 1, 1]


def test_a_plan_from_after_a_break_does_not_claim_the_whole_log_s_bill(command, tmp_path):
    log = write_hours(tmp_path / "log.jsonl", *[100] * 12, *[0] * 12, team="drafts")
    said = command("usage", log)[1]
    assert "but takes “drafts” from after the hit rate changed" in said
    assert "it saves about $" in said and "since 2 Nov, now $" in said


def test_quiet_alerts_do_not_vouch_for_a_team_that_the_plan_lacks(command, tmp_path):
    plan = tmp_path / "plan.toml"
    known = write_hours(tmp_path / "known.jsonl", *[71] * 6, team="known")
    other = write_lines(
        tmp_path / "other.jsonl", [message("other", 9, 5000, 0, 9, time=MONDAY, team="other")]
    )
    command("usage", known, "--save", plan)
    assert "does not watch all of this log" in command("alerts", plan, known, other)[1]


def test_a_ceiling_is_still_an_up_to_when_it_is_checked(command, logs, tmp_path):
    plan = tmp_path / "plan.toml"
    command("usage", logs, "--save", plan)
    said = command("compare", logs, "--plan", plan, "--scenario", "broken: stable prefix")[1]
    assert "the bill did not move, against up to $" in said
