import json
import shutil
import subprocess

import pytest

from cacheworth.engine.evaluation import Focus
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.model.logged import LoggedAs
from cacheworth.report.logs.prometheus import METRICS, rules_text

pytestmark = pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is absent")

AWKWARD = 'a"b\\c {{ $x }} #: `é🙂 .*'
OTEL = "gen_ai_client_inference_usage"
# Each emitter has a series for input, reads and writes. Only Claude Code's input is exclusive.
SERIES = {
    "litellm": (
        "litellm_input_tokens_metric_total{team_alias=%s}",
        "litellm_input_cached_tokens_metric_total{team_alias=%s}",
        "litellm_input_cache_creation_tokens_metric_total{team_alias=%s}",
    ),
    "claude-code": tuple(
        f'claude_code_token_usage_tokens_total{{type="{kind}",team=%s}}'
        for kind in ("input", "cacheRead", "cacheCreation")
    ),
    "opentelemetry": tuple(
        f"{OTEL}_{kind}_tokens_total{{team=%s}}"
        for kind in ("input", "cache_read_input", "cache_write_input")
    ),
}


def promtool(*words):
    done = subprocess.run(["promtool", *words], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def write_rules(path, plan, metrics):
    text = rules_text(Watched(plan, Focus.opening(plan)).limits(), METRICS[metrics])
    path.write_text(text, encoding="utf-8")
    return path


def counters(metrics, team, hit_rates, requests=50):
    """Counts `document-qa` traffic every five minutes, at one hit rate for each hour."""
    totals, columns = [0, 0, 0], [[], [], []]
    for rate in (rate for rate in hit_rates for _ in range(12)):
        whole = 4720 if metrics == "claude-code" else 6620
        for place, tokens in enumerate((whole, 1900 * rate, 1900 * (1 - rate))):
            columns[place].append(str(round(totals[place])))
            totals[place] += tokens * requests
    name = json.dumps(team, ensure_ascii=False)
    return [
        {"series": series % name, "values": " ".join(values)}
        for series, values in zip(SERIES[metrics], columns, strict=True)
        if set(values) != {"0"}
    ]


def expect(tmp_path, plan, metrics, series, firing_by_hour):
    def samples(titles):
        workload = json.dumps(AWKWARD, ensure_ascii=False)
        rest = f'alertstate="firing",severity="warning",workload={workload}'
        return [
            {"labels": f'ALERTS{{alertname="Cacheworth{title}",{rest}}}', "value": 1}
            for title in titles
        ]

    checks = [
        {
            "expr": 'ALERTS{alertstate="firing"}',
            "eval_time": f"{hour}h",
            "exp_samples": samples(titles),
        }
        for hour, titles in firing_by_hour.items()
    ]
    test = {
        "rule_files": [write_rules(tmp_path / "rules.yml", plan, metrics).name],
        "evaluation_interval": "5m",
        "tests": [{"interval": "5m", "input_series": series, "promql_expr_test": checks}],
    }
    (tmp_path / "test.yml").write_text(json.dumps(test, ensure_ascii=False), encoding="utf-8")
    promtool("test", "rules", tmp_path / "test.yml")


@pytest.fixture
def plan(document_qa):
    logged = LoggedAs(labels={"team": AWKWARD})
    workload = document_qa.workloads[0].but(name=AWKWARD, logged_as=logged)
    scenario = document_qa.scenario("After the fix")
    changes = [change.but(workload=AWKWARD) for change in scenario.changes]
    return document_qa.but(workloads=[workload], scenarios=[scenario.but(changes=changes)])


@pytest.mark.parametrize("metrics", METRICS)
def test_a_break_fires_and_another_team_s_does_not(tmp_path, plan, metrics):
    series = counters(metrics, AWKWARD, [0.71] * 5 + [0.04] * 4 + [0.71] * 3)
    series += counters(metrics, "other", [0.0] * 12, requests=5000)
    everything = ("CachedShare", "BreakEven", "EffectivePrice")
    expect(tmp_path, plan, metrics, series, {4: (), 7: everything, 9: everything, 11: ()})


def test_reads_that_never_appear_count_as_none(tmp_path, plan):
    series = counters("litellm", AWKWARD, [0.0] * 4)
    expect(tmp_path, plan, "litellm", series, {3: ("BreakEven", "EffectivePrice")})


def test_a_handful_of_requests_pages_nobody(tmp_path, plan):
    expect(tmp_path, plan, "litellm", counters("litellm", AWKWARD, [0.0] * 4, requests=2), {3: ()})


@pytest.mark.parametrize("metrics", METRICS)
def test_the_rules_of_several_workloads_are_valid(tmp_path, three_workloads, metrics):
    labels = {"team": AWKWARD, "project": "p", "key": "k"}
    twins = [
        workload.but(logged_as=LoggedAs(labels=labels, models=[model, "x/y (z) #1"]))
        for workload, model in zip(three_workloads.workloads, "aab", strict=True)
    ]
    for plan in (three_workloads, three_workloads.but(workloads=twins)):
        promtool("check", "rules", "--lint-fatal", write_rules(tmp_path / "r.yml", plan, metrics))
