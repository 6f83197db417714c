"""Rows as people really paste them give the same company, or a message that names the cause."""

import pytest

from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.engine.evaluation import Evaluation, company_costs
from cacheworth.errors import InputError
from cacheworth.report.formats import Formats
from cacheworth.report.pasting.workloads import paste_workloads

ENGLISH, GERMAN = Formats(), Formats(decimal_mark=",", group_mark=".")
HEADER = "Name\tRequests a day\tInput tokens\tPrefix tokens\tOutput tokens\tHit rate"
CLEAN = f"{HEADER}\nQA\t42000\t6620\t1900\t350\t71%\nSupport\t30000\t9500\t8000\t300\t85%\n"
# At $3 and $12 a million, with reads at a tenth and writes at 1.25 times.
QA_BILL = 42_000 * (3 * (4720 + 1900 * (0.71 * 0.1 + 0.29 * 1.25)) + 12 * 350) / 1e6
SUPPORT_BILL = 30_000 * (3 * (1500 + 8000 * (0.85 * 0.1 + 0.15 * 1.25)) + 12 * 300) / 1e6


def pasted(text, formats=ENGLISH, plan=None):
    plan = plan or starter_plan()
    return paste_workloads(plan, plan.contracts[0], text, formats)


def bills(text, formats=ENGLISH):
    costs = company_costs(pasted(text, formats).plan, None)
    return {cost.resolved.workload.name: cost.bill.total for cost in costs}


VARIANTS = {
    "clean": CLEAN,
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "commas": CLEAN.replace("\t", ","),
    "semicolons": CLEAN.replace("\t", "; "),
    "quoted thousands": CLEAN.replace("\t", ",").replace("42000", '"42,000"'),
    "capitals": CLEAN.replace(HEADER, HEADER.upper()),
    "a title, gaps and a total": "\ufeffLLM cost by feature, 2027\n\t\t\n"
    + CLEAN.replace("\nSupport", "\n\t\t\t\n\nSupport")
    + "Total\t72000\t\t\t\t\nSource: the dashboard\n",
    "an empty first column": "\t" + CLEAN.replace("\n", "\n\t"),
    "a wrapped heading": CLEAN.replace("Requests a day", '"Requests\nper day"'),
    "fractions": CLEAN.replace("71%", "0.71").replace("85%", ".85"),
    "bare percentages": CLEAN.replace("%", ""),
    "as typed": CLEAN.replace("42000", "~42k").replace("6620", "6\u00a0620 tokens"),
    "german marks": CLEAN.replace("42000", "42.000").replace("71%", "71,0 %"),
    "markdown": "| Feature | Calls/day | Prompt tokens | System prompt | Completion | Hit % |\n"
    "|---|--:|---|---|---|---|\n| QA | 42,000 | 6,620 | 1,900 | 350 | 71 |\n"
    "| Support | 30,000 | 9,500 | 8,000 | 300 | 85 |",
    "code names": "hitRate,output_tokens,static_tokens,dynamic_tokens,monthly_calls,use_case\n"
    "0.71,350,1900,4720,1260000,QA\n0.85,300,8000,1500,900000,Support",
    "monthly totals in millions": "\tRequests a month (k)\tInput tokens a month (M)\t"
    "Output tokens a month (M)\tPrefix tokens\tHit rate\tOwner\n"
    "QA\t1260\t8341.2\t441\t1900\t71%\tSearch\nSupport\t900\t8550\t270\t8000\t85%\tCare",
    "bills for volumes": CLEAN.replace("Requests a day", "Monthly spend ($)")
    .replace("42000", f"${QA_BILL * 30:,.2f}")
    .replace("30000", f"${SUPPORT_BILL * 30:,.2f}"),
}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_every_way_of_pasting_gives_the_same_bills(text):
    assert bills(text) == pytest.approx({"QA": QA_BILL, "Support": SUPPORT_BILL})


def test_the_locale_settles_a_thousands_mark():
    assert bills(CLEAN.replace("42000", "42.000"), GERMAN)["QA"] == pytest.approx(QA_BILL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.partition("\n")[2], "No row of headings"),
        (HEADER, "rows of figures"),
        (CLEAN.replace("Requests a day", "Requests"), "what period “Requests” covers"),
        (CLEAN.replace("42000", "42.000"), "QA: “42.000” under “Requests a day”.*two ways"),
        (CLEAN.replace("\t350", "\t"), "QA: It needs its output tokens"),
        (CLEAN.replace("\t1900", "\tn/a"), "QA: It caches, so it needs its prefix"),
        (CLEAN.replace("1900", "9000"), "longer than its input tokens"),
        (CLEAN.replace("71%", "171%"), "QA: Hit rate must be at most"),
        (CLEAN.replace("Prefix tokens", "Prompt tokens"), "Both “Input tokens” and “Prompt"),
        (CLEAN.replace("\t", ",").replace("42000", "42,000"), "more cells than the headings"),
        (CLEAN.replace("Hit rate", "Model"), "No full list prices are known for “71%”"),
        (HEADER + "\nA\t1\t2\t1\t1\t1%" * 1001, "1,000 rows"),
        ("x" * 1_000_001, "limit"),
    ],
    ids=range(13),
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        pasted(text)


def test_what_is_not_given_is_said_and_never_claimed():
    plan, _, notes = pasted("Name,Requests a day,Input tokens,Output tokens,Team\nA,1000,500,50,X")
    cost = Evaluation.of(plan).cost
    assert cost.bill.total == pytest.approx(1000 * (500 * 3 + 50 * 12) / 1e6)
    assert not cost.resolved.ceiling_known
    assert all(words in " ".join(notes) for words in ("off Today", "No prefix", "“Team”"))


def test_cached_tokens_from_a_dashboard_are_reads():
    text = "Name,Requests a day,Input tokens,Cached tokens,Output tokens\nA,1000,5000,3000,50"
    assert bills(text)["A"] == pytest.approx(1000 * (2000 * 3 + 3000 * 0.3 + 50 * 12) / 1e6)


def test_a_row_may_name_a_contract_a_model_or_its_prices(three_workloads):
    text = (
        "Name,Model,Requests a day,Input tokens,Output tokens,Input $/1M,Output price per 1k\n"
        "Agent,contract y,1m,100,10,,\nB,Claude-Sonnet-4-6,1m,100,10,,\nC,,1m,100,10,$2,0.008"
    )
    plan = pasted(text, plan=three_workloads).plan
    added = company_costs(plan, None)[-3:]
    assert [cost.bill.total for cost in added] == pytest.approx([350, 450, 280])
    assert [workload.name for workload in plan.workloads[-3:]] == ["Agent 2", "B", "C"]


@pytest.mark.parametrize("word", ["off", "None", "no cache"])
def test_a_word_in_place_of_a_hit_rate_switches_the_cache_off(word):
    uncached = 42_000 * (3 * 6620 + 12 * 350) / 1e6
    found = bills(CLEAN.replace("71%", word))
    assert found == pytest.approx({"QA": uncached, "Support": SUPPORT_BILL})
