import datetime
import re

import pytest

from cacheworth.export.memo.compose import compose_memo
from cacheworth.export.memo.markdown import markdown
from cacheworth.report.formats import Formats
from cacheworth.storage.plans import EXAMPLES
from tests.plans import workload
from tests.proposal_plans import company, example, scenario

WORKED = {
    "document-qa": "$31,781 $26,247 $5,534 17.4% $4,069 $1,465 21.7% 21.3% 20.4% $2.51 "
    "$2.70 33.8% 2.2 13.4%",
    "eighty-percent-reuse": "$4.00 $2.61 $4.61 34.75% 80.00%",
    "three-workloads": "$83,092 $53,373 $69,243 $54,743 $11,826 $18,855 $23,138 35.8%",
    "five-features": "$113,065 $173,830 $875 $104,054 $7,546 $66,554 −$76,637 $95,845 $15,755 "
    "$138,058 −$104,144 $83,774 $26,951",
}


def memo_of(plan, scenario_name=None):
    return markdown(compose_memo(plan, Formats().opening(plan), scenario_name))


@pytest.mark.parametrize("name", WORKED)
def test_it_holds_the_worked_figures(name):
    text = memo_of(example(name))
    assert [figure for figure in WORKED[name].split() if figure not in text] == []


def test_it_says_what_is_asked_who_owns_it_and_what_was_passed_over():
    work = {"summary": "Pin the tool order", "owner": "Platform team", "weeks_to_ship": 2}
    text = memo_of(
        company(
            scenario("Fix", 1_000, work, hit_rate=0.9),
            scenario("Less", 1_000, hit_rate=0.8),
            scenario("Worse", 1_000, hit_rate=0.6),
            scenario("Other", 1_000, workload="V", hit_rate=0.8),
            workloads=[workload(), workload(name="V"), workload(name="Loser", h=0.04)],
        )
    )
    for said in (
        "Pin the tool order. It costs $1,000 once. It ships in 2 weeks",
        "The owner is Platform team.",
        "“Other” is also worth doing",
        "Switch off the cache of “Loser”: it loses $1,465 a month.",
        "less than “Fix”. Both change “W”.",
        "It costs $909 a month more than Today",
        "## How to check it after shipping",
    ):
        assert said in text


def test_a_decision_comes_first_and_sets_the_subject():
    decision = {"choice": "Fix two prompts", "date": datetime.date(2027, 1, 5), "owner": "Finance"}
    text = memo_of(example("five-features").but(decision=decision))
    start = "Decided on 2027-01-05: go ahead with “Fix two prompts”.** The owner is Finance."
    assert 0 < text.index(start) < text.index("Do “Mixed”")
    assert "**Gain a month:** $7,546" in text


def test_a_decision_outlives_its_scenario(document_qa):
    decided = document_qa.but(decision={"choice": "Gone", "date": "2027-01-05"})
    assert "go ahead with “Gone”" in memo_of(decided)


def test_every_workloads_caveats_and_provisional_marks_travel():
    shared = "The log covers 5 hours."
    workloads = [
        workload(provisional=True, caveats=[shared], measured_from="usage.jsonl"),
        workload(name="Unchanged", caveats=[shared, "12 records have no price."]),
    ]
    text = memo_of(company(scenario(hit_rate=0.9), workloads=workloads))
    assert "## Provisionally, do “S”" in text and "volume of “W” is an estimate" in text
    assert text.count(shared) == 1 and "Unchanged: 12 records have no price." in text
    assert "Measured from usage.jsonl." in text


@pytest.mark.parametrize(
    "plan",
    [
        *map(example, EXAMPLES),
        company(),
        company(workloads=[workload(h=0)], name="Untitled plan"),
        company(scenario(cost=None, hit_rate=0.9)),
        company(scenario(cost="what-if", hit_rate=0.9)),
        company(scenario(), workloads=[workload(included=False)]),
    ],
)
def test_it_prints_no_placeholder(plan):
    text = memo_of(plan)
    assert not re.search(
        r"None|Untitled|TBD|[{}]|“”|\bnan\b|\binf\b| \.\s|\.\.|owner is \.|## \n", text
    )


def test_a_gain_at_a_larger_volume_is_never_called_a_fall():
    text = memo_of(company(scenario(hit_rate=1, requests_per_day=4_200_000)))
    assert "The invoice rises" in text and "falls" not in text.split("## How to check")[0]
    assert "its gain is against Today at the new volume" in text
