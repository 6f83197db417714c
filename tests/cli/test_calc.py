import subprocess
import sys

import pytest
from pytest import approx

from cacheworth.catalogue import find
from cacheworth.engine.edits.contracts import adopt_contract
from cacheworth.engine.evaluation import Focus
from cacheworth.storage.plans import load_plan, save_plan


def one(command, *words):
    status, out, _ = command("calc", *words, "--json")
    (scenario,) = out["scenarios"]
    assert status == 0
    return scenario


def test_it_lists_every_scenario_of_document_qa(command):
    _, out, _ = command("calc", "--json")
    assert [round(one["bill_per_day"]) for one in out["scenarios"]] == [1059, 875, 795]
    assert out["scenarios"][1]["prefix_share"] == approx(1900 / 6620)
    assert "Caching saves $4,069 a month" in command("calc")[1]


def test_a_share_is_a_percentage_or_a_fraction(command):
    assert one(command, "--hit-rate", "50%") == one(command, "--hit-rate", "0.5")
    assert one(command, "--prefix-share", "0")["break_even_hit_rate"] is None


@pytest.mark.parametrize(("name", "hits", "saving"), [("5m", 51.77, 8.2), ("1h", 99.98, 21.3)])
def test_distinct_prefixes_estimate_the_hit_rate(command, name, hits, saving):
    result = one(command, "--distinct-prefixes", "200", "--lifetime", name)
    assert (round(result["hit_rate"] * 100, 2), round(result["saving"] * 100, 1)) == (hits, saving)


def test_a_model_is_applied_before_the_other_inputs(command):
    result = one(
        command, "--output-share", "50%", "--model", "claude-sonnet-5-5", "--lifetime", "1h"
    )
    assert (result["read_discount"], result["write_multiplier"]) == (0.95, 2)
    assert result["bill_per_day_without_cache"] == approx(2 * 6620 * 2 * 0.042)


def test_a_model_leaves_the_way_of_writing_alone_and_prices_its_default(command):
    result = one(command, "--model", "gpt-6.2-sol")
    assert result["writes"] == "prefix"
    assert f"adds ${4720 * 0.25 * 2 * 1.26:,.0f} a month" in " ".join(result["notices"])


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--hit-rate", "71"], "Add the sign: 71%"),
        (["--hit-rate", "171%"], "Hit rate must be"),
        (["--workload", "Gone"], "no workload named “Gone”"),
        (["--hit-rate", "lots"], "--hit-rate"),
        (["--scenario", "Gone"], "Gone"),
        (["--lifetime", "3h"], "5m, 1h"),
        (["--model", "no-such-model"], "no-such-model"),
        (["--model", "gemini-3.5-flash", "--lifetime", "1h"], "storage"),
        (["eighty-percent-reuse", "--distinct-prefixes", "5"], "requests a day"),
        (["missing.toml"], "missing.toml"),
    ],
)
def test_unusable_input_exits_2_with_its_cause(command, words, named):
    status, out, error = command("calc", *words)
    assert (status, out) == (2, "")
    assert named in error


def test_calc_loads_no_heavy_library():
    script = (
        "import sys; from cacheworth.cli.main import main; main(['calc']);"
        "sys.exit(sorted({'PySide6', 'numpy', 'genai_prices'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


def test_rates_gives_terms_with_a_source_and_a_date(command):
    model = command("rates", "claude-sonnet-4-6", "--json")[1]["models"][0]
    assert (model["input_price"], model["minimum_prefix_tokens"]) == (3, 1024)
    assert all(source["source"] and source["date"] for source in model["sources"])
    assert command("rates", "zzzz")[0] == 2


def test_a_plan_keeps_its_rates_until_a_refresh_is_applied(command, document_qa, tmp_path):
    stale = find("claude-sonnet-4-6").contract().but(output_price=99)
    path = tmp_path / "p.toml"
    save_plan(adopt_contract(document_qa, Focus.opening(document_qa), stale), path)
    (change,) = command("rates", "--refresh", path, "--json")[1]["changes"]
    assert (change["before"], change["after"]) == ("$99.00", "$15.00")
    assert load_plan(path).contracts[1].output_price == 99
    path.write_text(path.read_text("utf-8").replace("format", "# Ours\nformat", 1), "utf-8")
    command("rates", "--refresh", path, "--apply")
    assert "# Ours" in path.read_text("utf-8")
    assert load_plan(path).contracts[1].output_price == 15


def test_there_is_a_row_for_each_workload_today_and_for_each_change(command):
    def rows(*words):
        listed = command("calc", "five-features", *words, "--json")[1]["scenarios"]
        return [(row["name"], row["workload"]) for row in listed]

    assert len(rows()) == 5 + 2 + 5 + 3 + 1 + 4
    assert [name for name, _ in rows("--scenario", "today")] == ["Today"] * 5
    assert [name for name, _ in rows("--workload", "tagging")] == [
        "Today",
        "Move all to Y",
        "Mixed",
    ]
    assert rows("--scenario", "Mixed", "--workload", "Coding agent") == [("Mixed", "Coding agent")]


def test_another_lifetime_with_no_traffic_gives_bounds(command):
    assert one(command, "--lifetime", "5m")["hit_rate_bounds"] is None
    row = one(command, "--lifetime", "1h")
    assert [row["hit_rate"], *row["hit_rate_bounds"]] == approx([0.71, 0.71, 1 - 0.29**12])


def test_an_input_changes_the_scenario_and_not_today(command):
    row = one(command, "--requests-per-day", "84k")
    assert row["change_from_reference"] == approx(2 * 874.9 / 1059.37 - 1, abs=1e-4)
