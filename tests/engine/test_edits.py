import random
from contextlib import suppress

import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits import contracts, inputs, parts, scenarios, workloads
from cacheworth.engine.edits.currency import with_currency
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.model.inputs import Input
from cacheworth.model.prompt import SHARED_BY
from cacheworth.model.scenario import Scenario, Work
from cacheworth.model.traffic import Traffic
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan, parse_plan, plan_bytes
from tests.plans import TWO_LIFETIMES, contract, plan_of, workload

TODAY, OPEN = Focus(None, "W"), Focus("S", "W")
FIVE = load_plan(example_path("five-features"))


def shown(plan, focus):
    return Evaluation.of(plan, focus).resolved


def test_a_choice_changes_the_open_scenario_and_a_fact_changes_today():
    plan = inputs.move(plan_of(), OPEN, Input.HIT_RATE, 0.9)
    plan = inputs.move(plan, OPEN, Input.REQUESTS_PER_DAY, 100)
    assert plan.change(*OPEN).fields == {"hit_rate": 0.9}
    assert (shown(plan, TODAY).hit_rate, shown(plan, TODAY).requests_per_day) == (0.71, 100)


def test_an_overridden_fact_stays_in_its_scenario_until_it_is_reverted():
    plan = inputs.move(plan_of(), OPEN, Input.REQUESTS_PER_DAY, 100, override=True)
    plan = inputs.move(plan, OPEN, Input.REQUESTS_PER_DAY, 200)
    assert [shown(plan, focus).requests_per_day for focus in (TODAY, OPEN)] == [42_000, 200]
    assert inputs.revert(plan, OPEN, "requests_per_day").scenarios[0].changes == ()


def test_an_edit_to_today_reaches_each_input_that_a_scenario_has_not_changed():
    plan = inputs.set_fields(plan_of(hit_rate=0.9), TODAY, hit_rate=0.5, read_discount=0.6)
    assert (shown(plan, OPEN).hit_rate, shown(plan, OPEN).read_discount) == (0.9, 0.6)


def test_a_value_that_is_today_s_again_is_no_change():
    plan = inputs.move(plan_of(hit_rate=0.9), OPEN, Input.HIT_RATE, 0.71)
    assert plan.change(*OPEN) is None


@pytest.mark.parametrize("focus", [TODAY, OPEN])
def test_trying_a_lifetime_and_coming_back_loses_nothing(focus):
    start = plan_of(workload(lifetime="1h"), contract(lifetimes=TWO_LIFETIMES), hit_rate=0.8)
    given = shown(start, focus).hit_rate
    tried = inputs.set_fields(start, focus, lifetime="5m")
    assert shown(tried, focus).hit_rate == approx(1 - (1 - given) ** (1 / 12))
    assert inputs.set_fields(tried, focus, lifetime="1h") == start


def test_moving_the_timestamp_up_and_back_restores_the_rate(document_qa):
    focus = Focus.opening(document_qa)
    broken = parts.move_part(document_qa, focus, "Timestamp", 0)
    assert shown(broken, focus).hit_rate == 0.04
    assert parts.move_part(broken, focus, "Timestamp", 1) == document_qa


def test_a_detached_slider_is_linked_again():
    start = plan_of()
    for which in (Input.PREFIX_SHARE, Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER):
        moved = inputs.move(start, TODAY, which, 1)
        assert shown(moved, TODAY).origin(which) == "edited"
        assert inputs.link(moved, TODAY, which) == start


def test_another_contract_brings_its_own_terms():
    plan = plan_of(workload(read_discount=0.1), contract(), contract(0.5, 1, name="D"))
    moved = shown(inputs.set_fields(plan, OPEN, contract="D"), OPEN)
    assert (moved.read_discount, moved.write_multiplier) == (0.5, 1)


def test_a_scenario_becomes_today_at_its_own_bill():
    shipped = Appraisal.of(scenarios.make_today(FIVE, "Mixed"))
    assert round(shipped.today.bill * 30) == 95_845
    assert "Mixed" not in [option.name for option in shipped.options]


def test_combined_scenarios_add_their_gains_and_their_costs():
    plan = scenarios.combine(FIVE, ["Fix two prompts", "Premium agent"])
    assert round(Appraisal.of(plan).options[-1].first_year_net) == 66_554 - 104_144
    with pytest.raises(InputError, match="same workload"):
        scenarios.combine(FIVE, ["Fix two prompts", "Mixed"])


def test_renaming_a_part_or_a_workload_changes_no_bill():
    plan = load_plan(example_path("support-chat"))
    renamed = parts.edit_part(plan, Focus("Reorder", "Chat"), "Instructions", name="Rules")
    renamed = workloads.rename_workload(renamed, "Chat", "Help")
    before, after = ([o.total for o in Appraisal.of(each).options] for each in (plan, renamed))
    assert before == after


@pytest.mark.parametrize("name", ["document-qa", "support-chat"])
def test_a_monthly_bill_stands_in_for_a_volume(name):
    plan = load_plan(example_path(name))
    plan = workloads.set_monthly_bill(plan, plan.workloads[0].name, 500)
    assert Appraisal.of(plan).today.bill * 30 == approx(500)


def test_another_currency_converts_every_amount_or_asks():
    plan = inputs.set_fields(FIVE, Focus(None, "Support"), other_charges_per_request=0.01)
    dollars, yen = (Appraisal.of(each) for each in (plan, with_currency(plan, "JPY", 150)))
    assert yen.today.bill == approx(dollars.today.bill * 150)
    assert yen.recommended.first_year_net == approx(dollars.recommended.first_year_net * 150)
    with pytest.raises(InputError, match="JPY for one US dollar"):
        with_currency(plan, "JPY", None)


def random_edit(plan, chance):
    focus = Focus(
        chance.choice([None, *(each.name for each in plan.scenarios if each.name != "Same")]),
        chance.choice(plan.workloads).name,
    )
    now, terms = shown(plan, focus), chance.choice(plan.contracts)
    part, which = chance.choice(now.workload.parts).name, chance.choice(list(Input))
    value = chance.choice([0, 1, chance.random()]) + (which is Input.WRITE_MULTIPLIER)
    change = plan.change(*focus)
    changed = chance.choice([*change.fields, "hit_rate"] if change else ["hit_rate"])
    field, values = chance.choice(
        [
            ("contract", [terms.name]),
            ("lifetime", [each.name for each in now.contract.lifetimes]),
            ("writes", ["prefix", "prompt", "nothing"]),
            ("keep_alive_minutes", [0, 10, 120]),
            ("turns", [1, 5]),
            ("hit_rate", ["traffic"]),
            ("traffic", [Traffic(tenants=50, active_hours=8), Traffic()]),
        ]
    )
    override = chance.random() < 0.2
    return chance.choice(
        [
            lambda: inputs.move(plan, focus, which, value, override=override),
            lambda: inputs.set_fields(
                plan, focus, override=override, **{field: chance.choice(values)}
            ),
            lambda: inputs.set_fields(plan, focus, **{field: chance.choice(values)}),
            lambda: inputs.link(plan, focus, which),
            lambda: inputs.revert(plan, focus, changed),
            lambda: inputs.make_true_today(plan, focus, changed),
            lambda: parts.add_part(plan, focus),
            lambda: parts.delete_part(plan, focus, part),
            lambda: parts.move_part(plan, focus, part, chance.randrange(4)),
            lambda: parts.set_breakpoint(plan, focus, part, chance.random() < 0.6),
            lambda: parts.edit_part(plan, focus, part, shared_by=chance.choice(SHARED_BY)),
            lambda: parts.edit_part(plan, focus, part, tokens=chance.choice([0, 900, 30_000])),
            lambda: parts.edit_part(plan, focus, part, name=f"Part {chance.random()}"),
            lambda: contracts.replace_contract(plan, terms.name, terms.but(input_price=value + 1)),
        ]
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_scenario_with_no_change_gains_nothing_whatever_is_edited(name):
    chance, plan = random.Random(name), load_plan(example_path(name))
    changes = [{"workload": workload.name} for workload in plan.workloads]
    plan = scenarios.add_scenario(plan, Scenario(name="Same", work=Work(), changes=changes))
    for _ in range(150):
        with suppress(InputError):
            plan = random_edit(plan, chance)()
        appraisal = Appraisal.of(plan)
        same = appraisal.option("Same")
        assert (same.gain, same.total, same.repays) == (0, appraisal.today, False)
        for option in appraisal.options:
            assert option.invoice_change.total == approx(
                option.total.bill - appraisal.today.bill, abs=1e-6 * appraisal.today.uncached
            )
            assert all(0 <= gain.changed.resolved.hit_rate <= 1 for gain in option.gains)
    assert parse_plan(plan_bytes(plan), name).plan == plan


def test_no_total_depends_on_what_is_open():
    nets = [option.first_year_net for option in Appraisal.of(FIVE).options]
    for option in Appraisal.of(FIVE).options:
        reopened = Appraisal.of(FIVE.but(opens_first=option.name))
        assert [each.first_year_net for each in reopened.options] == nets
        for each in FIVE.workloads:
            evaluation = Evaluation.of(FIVE, Focus(option.name, each.name))
            assert (evaluation.company, evaluation.company_today) == (option.total, reopened.today)


def test_a_measured_figure_that_is_typed_over_is_assumed():
    plan = inputs.move(plan_of(workload(measured_from="a log")), OPEN, Input.OUTPUT_SHARE, 0.5)
    origins = [shown(plan, TODAY).origin(i) for i in (Input.OUTPUT_SHARE, Input.REQUESTS_PER_DAY)]
    assert origins == ["assumed", "measured"]


def test_deleting_the_part_that_broke_today_s_cache_asks_for_its_hit_rate(document_qa):
    focus = Focus.of(document_qa, None)
    assert shown(parts.delete_part(document_qa, focus, "Timestamp"), focus).rate.origin == "unknown"


def test_combined_scenarios_keep_their_notes():
    noted = FIVE.but(scenarios=[each.but(notes=f"{each.name}.") for each in FIVE.scenarios])
    combined = scenarios.combine(noted, ["Fix two prompts", "Premium agent"]).scenarios[-1]
    assert combined.notes == "Fix two prompts.\n\nPremium agent."


@pytest.mark.parametrize(
    "work", [workload(h="traffic", requests_per_day=200), workload(measured_from="a log")]
)
def test_a_derived_hit_rate_is_linked_again_after_any_number_of_moves(work):
    plan = start = plan_of(work)
    assert not inputs.is_detached(shown(plan, TODAY), Input.HIT_RATE)
    for rate in (0.2, 0.3):
        plan = inputs.move(plan, TODAY, Input.HIT_RATE, rate)
        assert inputs.is_detached(shown(plan, TODAY), Input.HIT_RATE)
    linked = inputs.link(plan, TODAY, Input.HIT_RATE)
    assert shown(linked, TODAY).rate == shown(start, TODAY).rate


def test_an_assumed_hit_rate_has_nothing_to_be_linked_to():
    plan = inputs.move(plan_of(), TODAY, Input.HIT_RATE, 0.2)
    assert not inputs.is_detached(shown(plan, TODAY), Input.HIT_RATE)


def test_an_override_cannot_keep_what_is_not_an_input_from_today():
    assert (
        inputs.set_fields(plan_of(), OPEN, override=True, notes="Hello").workloads[0].notes
        == "Hello"
    )


def test_correcting_who_shares_a_part_keeps_today_s_measured_rate():
    plan = plan_of(workload(measured_from="a log", traffic={"tenants": 2000}))
    corrected = parts.edit_part(plan, TODAY, "Prefix", shared_by="tenant")
    assert corrected.workloads[0].hit_rate == 0.71


@pytest.mark.parametrize(("opens_first", "opens"), [("S", "S"), ("Today", None)])
def test_renaming_today_keeps_what_opens_first(opens_first, opens):
    renamed = scenarios.rename_today(plan_of().but(opens_first=opens_first), "Now")
    assert Focus.opening(renamed).scenario == opens


@pytest.mark.parametrize(("offered", "kept"), [(TWO_LIFETIMES, "1h"), (TWO_LIFETIMES[:1], "5m")])
def test_a_scenario_keeps_its_lifetime_if_today_s_new_contract_offers_it(offered, kept):
    terms = contract(lifetimes=TWO_LIFETIMES), contract(name="D", lifetimes=offered)
    plan = inputs.set_fields(plan_of(workload(), *terms, lifetime="1h"), TODAY, contract="D")
    assert shown(plan, OPEN).lifetime.name == kept


def test_a_lifetime_that_becomes_true_today_brings_the_contract_that_offers_it():
    other = contract(name="D", lifetimes=TWO_LIFETIMES)
    plan = plan_of(workload(), contract(), other, contract="D", lifetime="1h")
    today = shown(inputs.make_true_today(plan, OPEN, "lifetime"), TODAY)
    assert (today.contract.name, today.lifetime.name) == ("D", "1h")


def test_a_cache_that_is_switched_on_today_asks_for_its_rate_until_it_is_off_again():
    start = plan_of(workload(h=0, writes="nothing"), contract(lifetimes=TWO_LIFETIMES))
    on = inputs.set_writes(start, TODAY, "prefix")
    assert shown(on, TODAY).rate.origin == "unknown"
    assert shown(inputs.set_fields(on, TODAY, batch=True), TODAY).rate.origin == "unknown"
    assert inputs.set_writes(on, TODAY, "nothing").workloads[0].hit_rate == 0


def test_typing_over_a_measured_rate_keeps_the_replays_of_other_lifetimes():
    replayed = {"5m": 0.71, "1h": 0.9}
    plan = plan_of(workload(measured_from="a log", replayed_hit_rates=replayed))
    assert inputs.move(plan, TODAY, Input.HIT_RATE, 0.2).workloads[0].replayed_hit_rates == replayed


def test_the_shipped_scenario_is_called_today(document_qa):
    assert scenarios.make_today(document_qa, "After the fix").today == "Today"


def test_the_focus_keeps_what_an_edit_has_left():
    focus = Focus("Mixed", "Support")
    assert focus.within(FIVE) == focus
    assert focus.within(scenarios.delete_scenario(FIVE, "Mixed")) == (None, "Support")
    assert focus.within(workloads.delete_workload(FIVE, "Support")) == ("Mixed", "Document QA")
