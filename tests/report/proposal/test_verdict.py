import pytest

from cacheworth.engine.appraisal import Appraisal
from cacheworth.report.charts.cash import cash_chart
from cacheworth.report.formats import Formats
from cacheworth.report.proposal import tables, verdict
from cacheworth.report.proposal.summary import proposal_summary
from cacheworth.report.text import plain
from tests.plans import contract, workload
from tests.proposal_plans import company, example, scenario

FORMATS = Formats()
LOSING = [workload(h=0.04)]
DEARER = [contract(), contract(name="Dear", input_price=5, output_price=20)]


def advice_of(plan):
    return [plain(each.words) for each in verdict.advice(Appraisal.of(plan), FORMATS)]


@pytest.mark.parametrize(
    ("plan", "headline"),
    [
        (
            company(scenario(hit_rate=0.85)),
            "Do “S”: it pays back in 10.4 months and nets $1,876 in the first year.",
        ),
        (company(scenario(cost=0, hit_rate=0.85)), "Do “S”: it nets $13,876 in the first year."),
        (
            company(scenario(cost=None, hit_rate=0.85)),
            "Provisionally, “S” is worth doing if it costs under $13,876.",
        ),
        (
            company(scenario(work={"up_to": True}, hit_rate=0.85)),
            "Provisionally, do “S”: it nets up to $1,876 in the first year.",
        ),
        (
            company(scenario(hit_rate=0.6)),
            "Stay as it is: no scenario repays its work in the first year.",
        ),
        (
            company(scenario(contract="Dear", hit_rate=1), contracts=DEARER),
            "Stay as it is: no scenario repays its work in the first year.",
        ),
        (company(workloads=LOSING), "Switch off the cache of “W”: it loses $1,465 a month."),
        (
            company(scenario(cost=0, writes="nothing"), workloads=LOSING),
            "Switch off the cache of “W”: it loses $1,465 a month.",
        ),
        (
            company(scenario(cost=1_000, lifetime="1h")),
            "It takes traffic or a log to tell whether “S” is worth doing.",
        ),
        (
            company(scenario(cost="what-if", hit_rate=0.85)),
            "“S” would gain $1,156 a month, but it has no work yet.",
        ),
        (company(), "No cache loses money, and there is no scenario to weigh yet."),
    ],
)
def test_the_headline(plan, headline):
    assert plain(verdict.headline(Appraisal.of(plan), FORMATS)) == headline


def test_five_features_as_worked():
    plan = example("five-features")
    table = tables.options_table(Appraisal.of(plan), FORMATS, split=False)
    assert [[plain(row[place]) for place in (0, 1, 3, 6, 5)] for row in table.rows] == [
        ["Today", "$113,065", "", "", ""],
        ["Fix two prompts", "$104,054", "$7,546", "$66,554", "3.2 months"],
        ["Move all to Y", "$113,778", "−$3,053", "−$76,637", "none"],
        # The net is exactly $138,058.50, and a half goes to the even figure.
        ["Mixed", "$95,845", "$15,755", "$138,058", "2.9 months"],
        ["Premium agent", "$121,327", "−$8,262", "−$104,144", "none"],
        ["Perfect caches", "$83,774", "$26,951", "", ""],
    ]
    assert table.highlighted_row == 3
    assert advice_of(plan) == [
        "Switch off the cache of “Document QA” until “Mixed” ships: it loses $1,465 a month.",
        "Switch off the cache of “Contract review”: it loses $875 a month.",
    ]


def test_the_invoice_fall_is_split_into_gain_and_loss_stopped(document_qa):
    assert verdict.detail(Appraisal.of(document_qa), FORMATS) == (
        "The invoice falls $5,534 a month (17.4%): $4,069 is gain, and $1,465 is a loss stopped."
    )


def test_longer_answers_are_usage_and_not_caching(eighty_percent):
    table = tables.options_table(Appraisal.of(eighty_percent), Formats().opening(eighty_percent))
    assert list(map(plain, table.rows[2][1:6])) == ["$4.61", "+$0.61", "+$2.00", "$0", "−$1.39"]


def test_open_bounds_give_the_rate_at_which_the_advice_flips():
    (said,) = advice_of(company(scenario(cost=1_000, lifetime="1h")))
    assert "takes traffic or a log to tell" in said and "above 83.1% hits on “W”" in said
    assert "is worth doing: it repays above" in said
    rivals = company(scenario("Small", 13_000, hit_rate=0.85), scenario(cost=1_000, lifetime="1h"))
    assert "is the better choice: it wins above" in advice_of(rivals)[0]


def test_an_unknown_cost_says_when_a_rival_would_win():
    plan = company(scenario("Big", None, hit_rate=0.99), scenario("Small", hit_rate=0.85))
    assert advice_of(plan) == [
        "The cost of “Big” is not yet known. Above $25,876, “Small” nets more."
    ]


def test_cash_that_is_repaid_and_lost_again_shows_no_payback_anywhere():
    work = {"monthly_upkeep": 2_500}
    off = [workload(writes="nothing")]
    plan = company(scenario("S", 3_000, work, writes="prefix"), workloads=off, monthly_growth=-0.1)
    appraisal = Appraisal.of(plan)
    text = proposal_summary(appraisal, FORMATS)
    assert text.startswith("Stay as it is") and " months" not in text
    assert not any("Repaid" in label.text for label in cash_chart(appraisal, FORMATS).labels)
    why = verdict.why_passed_over(appraisal, appraisal.options[0], FORMATS)
    assert why.startswith("Upkeep overtakes its gain")


def test_an_estimate_is_called_one_beside_its_figures():
    appraisal = Appraisal.of(example("support-chat"))
    assert verdict.detail(appraisal, FORMATS).endswith("These are estimates.")
    table = tables.options_table(appraisal, FORMATS, split=False)
    assert plain(table.rows[1][3]).startswith("about $")


def test_a_scenario_that_only_stops_a_loss_is_never_called_passed_over():
    plan = company(
        scenario("Fix", hit_rate=0.71), scenario("Off", 0, writes="nothing"), workloads=LOSING
    )
    appraisal = Appraisal.of(plan)
    assert appraisal.recommended.name == "Fix" and appraisal.advises(appraisal.option("Off"))
