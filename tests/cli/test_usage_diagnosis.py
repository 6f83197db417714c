"""Checks the groups, fixes and filters of `usage`, and what it says about its files."""

import json

import pytest
from pytest import approx

from tests.logs.ledger.logs import MONDAY, message, write_lines

P = 10_000


def company_records():
    """Team `slow` lets its prefix expire every ten minutes for two days. Team `fine` does not."""
    for step in range(288):
        time = MONDAY + 1 + 600 * step
        yield message(f"s{step}", 0, P, 0, 0, time=time, team="slow")
        for beat in range(3):
            first = step == beat == 0
            tokens = 0, 5000 * first, 5000 * (not first), 0
            yield message(f"f{step}-{beat}", *tokens, time=time + 200 * beat, team="fine")


@pytest.fixture
def log(tmp_path):
    return write_lines(tmp_path / "log.jsonl", company_records())


def test_groups_and_fixes_as_json(command, log):
    found = command("usage", log, "--replay", "--json")[1]
    slow, fine = found["groups"]
    assert (found["by"], slow["name"], slow["requests"], fine["lost"]) == ("team", "slow", 288, {})
    assert slow["lost"] == approx({"expired": 287 * P * 3.45e-6})
    assert (slow["cost"], slow["cost_without_cache"]) == approx((288 * P * 3.75e-6, 288 * P * 3e-6))
    assert slow["first_use"] == approx(P * 3.45e-6)
    hour = P * (6 + 287 * 0.3) / 1e6
    assert slow["lifetimes"]["1h"]["cost"] == approx(hour)
    assert (slow["cheapest"], fine["cheapest"]) == ("1h", "5m")
    best, second = found["fixes"]
    assert (best["group"], best["fix"], best["lifetime"]) == ("slow", "lifetime", "1h")
    assert best["saving"] == approx(slow["cost"] - hour)
    assert best["saving_per_month"] == approx(15 * best["saving"], rel=0.01)
    assert (second["fix"], second["up_to"]) == ("switch_off", False)
    assert (found["requests_per_day"], found["volume_origin"]) == (approx(576, 0.01), "measured")


def test_filters_choose_the_records_of_every_figure(command, log):
    filters = "--where", "team=slow", "--since", "2026-11-03", "--until", "2026-11-03"
    found = command("usage", log, *filters, "--by", "model", "--json")[1]
    (group,) = found["groups"]
    assert (found["requests"], group["name"], group["requests"]) == (144, "claude-sonnet-4-6", 144)
    assert "lifetimes" not in group
    # The day's first request is a miss too, since the one before it is known.
    assert group["lost"] == approx({"expired": 144 * P * 3.45e-6})


def test_the_text_says_what_to_fix_first(command, log):
    assert "First, use the 1h lifetime for slow: it saves up to $" in command("usage", log)[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--where", "slow"), "LABEL=VALUE"),
        (("--where", "floor=2"), "LABEL=VALUE"),
        (("--where", "team=sales"), "It has slow, fine"),
        (("--since", "Monday"), "--since takes a date"),
    ],
)
def test_a_bad_filter_is_explained(command, log, words, cause):
    status, _, complaint = command("usage", log, *words)
    assert status == 2 and cause in complaint


def test_passed_over_files_are_listed(command, log):
    (log.parent / "chart.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(20))
    (skipped,) = command("usage", log.parent, "--json")[1]["skipped_files"]
    assert skipped["file"].endswith("chart.png")
    assert skipped["cause"] in command("usage", log.parent)[1]


def test_a_refused_file_is_listed_once(command, log):
    (log.parent / "broken.jsonl.gz").write_bytes(b"\x1f\x8b" + bytes(20))
    assert command("usage", log.parent)[1].count("broken.jsonl.gz") == 1


def test_an_export_is_reconciled_with_its_requests(command, tmp_path):
    write_lines(
        tmp_path / "log.jsonl",
        [message(n, 400_000 // 4, 0, 0, 0, time=MONDAY + 5 + n) for n in range(4)],
    )
    (tmp_path / "totals.csv").write_text(
        "date,model,requests,ordinary_tokens,cache_read_tokens,cache_write_tokens,output_tokens\n"
        "2026-11-02,claude-sonnet-4-6,5,500000,0,0,0\n"
    )
    found = command("usage", tmp_path, "--json")[1]
    (overlap,) = found["overlaps"]
    assert (overlap["total_tokens"], overlap["request_tokens"]) == (500_000, 400_000)
    assert (found["cost"], found["uncounted_cost"]) == approx((1.5, 1.2))
    assert found["groups"][0]["first_use"] is None and json.dumps(found, allow_nan=False)
    text = command("usage", tmp_path)[1]
    assert "only the totals are counted. The requests hold 80% of the export’s tokens." in text
    assert "20.0% lower" in text
