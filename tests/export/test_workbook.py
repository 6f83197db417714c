import io
import shutil
import subprocess
from functools import cache

import openpyxl
import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.proposals import set_work
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.export.workbook.book import workbook_bytes
from cacheworth.model.memory import remembered
from cacheworth.report.formats import Formats
from cacheworth.storage.plans import EXAMPLES
from tests.plans import TWO_LIFETIMES, contract, conversation, lifetime, workload
from tests.proposal_plans import HALF, company, example, hostile_plan, large_plan, scenario

MINIMUM = contract(minimum_prefix_tokens=2048)
TIERS = [
    {"above_tokens": 3000, "input": 2, "read": 1.5, "output": 1.5},
    {"above_tokens": 6000, "input": 3, "read": 4, "output": 2},
]
TIERED = MINIMUM.but(long_context=TIERS, batch=HALF | {"read": 1})
TALK = workload(**conversation(9, 1000, 800, common=0.4))
THIN = workload(h="traffic", requests_per_day=400, traffic={"routing_loss": 0.1})
STORED = contract(lifetimes=[lifetime(2, "1h", 60, renews=False, storage=2000)])
OTHER = contract(0.5, 1, name="Y", input_price=2.5, output_price=10, long_context=TIERS[1:])
SIZES = [
    {"requests": 3, "prefix_tokens": 1, "other_tokens": 1, "output_tokens": 2},
    {"requests": 1, "prefix_tokens": 4, "other_tokens": 2, "output_tokens": 1},
]


def kind(work, terms=None, **change):
    """Gives a plan with growth, upkeep and a delay, and a second scenario on another contract."""
    costs = {"monthly_upkeep": 3, "weeks_to_ship": 5}
    return company(
        scenario("S", 900, costs, **change or {"hit_rate": 0.9}),
        scenario("Move", 40_000, contract="Y"),
        workloads=[work],
        contracts=[terms or contract(lifetimes=TWO_LIFETIMES), OTHER],
        monthly_growth=0.04,
    )


PLANS = {name: example(name) for name in EXAMPLES} | {
    "whole-prompt": kind(workload(writes="prompt"), writes="prefix"),
    "under-the-minimum": kind(workload(writes="prompt"), MINIMUM, prefix_tokens=2048),
    "conversation": kind(TALK, MINIMUM),
    "conversation-shortened": kind(TALK, MINIMUM, prefix_tokens=2000),
    "conversation-with-a-breakpoint": kind(TALK, MINIMUM, writes="prefix", breakpoints=["History"]),
    "long-context": kind(TALK, TIERED, batch=True),
    "sizes": kind(workload(sizes=SIZES), TIERED),
    "storage": kind(workload(traffic={"active_hours": 9}), STORED),
    "storage-outgrown": kind(workload(writes="nothing"), STORED, writes="prefix"),
    "traffic": kind(THIN, lifetime="1h"),
    "traffic-at-another-volume": kind(THIN, requests_per_day=900, lifetime="1h"),
    "keep-alive": kind(THIN, keep_alive_minutes=20),
    "other-charges": kind(workload(other_charges_per_request=0.02), output_tokens=100),
    "losing-left-alone": kind(workload(h=0.04), output_tokens=100, requests_per_day=9_000),
    "pooled": kind(workload(900, 5000, pooled=True, requests_per_day=None), TIERED),
    "unknown-minimum": kind(workload(), contract(minimum_prefix_tokens=None)),
    "edited-terms": kind(workload(write_multiplier=1.5), read_discount=0.95),
    "tokenizer": kind(workload(), contract="Y", token_factor=1.3),
    "no-scenario": company(),
    "hostile-names": hostile_plan(),
    "large": large_plan(9, 3, 4, from_traffic=True),
}
# Each of these changes some named cells of a workbook, and makes the same edit to its plan.
QA, FIX = PLANS["document-qa"], Focus("After the fix", "Document QA")
FIVE = PLANS["five-features"]
EDITS = {
    "half-the-hits": ("document-qa", {"hit_rate": 0.5}, set_fields(QA, FIX, hit_rate=0.5)),
    "free-writes": (
        "document-qa",
        {"write_multiplier": 1},
        set_fields(QA, FIX, write_multiplier=1),
    ),
    "discount": ("document-qa", {"read_discount": 0.95}, set_fields(QA, FIX, read_discount=0.95)),
    "dear-writes": (
        "document-qa",
        {"write_multiplier": 2},
        set_fields(QA, FIX, write_multiplier=2),
    ),
    "whole": ("document-qa", {"writes": "prompt"}, set_fields(QA, FIX, writes="prompt")),
    "more-context": (
        "document-qa",
        {"other_tokens_today": 9320},
        set_fields(
            QA,
            FIX,
            parts=[p.but(tokens=9200) if p.tokens == 4600 else p for p in QA.workloads[0].parts],
        ),
    ),
    "facts": (
        "five-features",
        {"requests_per_day_3_today": 5_000, "hit_rate_4_today": 0.6, "output_tokens_1_today": 900},
        FIVE.but(
            workloads=[
                each.but(**fields)
                for each, fields in zip(
                    FIVE.workloads,
                    [
                        {"output_tokens": 900},
                        {},
                        {"requests_per_day": 5_000},
                        {"hit_rate": 0.6},
                        {},
                    ],
                    strict=True,
                )
            ]
        ),
    ),
    "price-and-minimum": (
        "five-features",
        {"input_price_2": 1.5, "minimum_prefix_1": 2000},
        FIVE.but(
            contracts=[
                FIVE.contracts[0].but(minimum_prefix_tokens=2000),
                FIVE.contracts[1].but(input_price=1.5),
                FIVE.contracts[2],
            ]
        ),
    ),
    "work-and-growth": (
        "five-features",
        {"one_off_cost": 300_000, "weeks_to_ship": 9, "monthly_growth": 0.02},
        set_work(FIVE, "Mixed", one_off_cost=300_000, weeks_to_ship=9).but(monthly_growth=0.02),
    ),
    "cost-given": (
        "eighty-percent-reuse",
        {"one_off_cost": 100},
        set_work(PLANS["eighty-percent-reuse"], "With caching", one_off_cost=100),
    ),
}


@remembered
def content_of(plan):
    return workbook_bytes(Appraisal.of(plan), Formats().for_plan(plan))


def opened(plan, **options):
    return openpyxl.load_workbook(io.BytesIO(content_of(plan)), **options)


def named(book, name):
    ((sheet, place),) = book.defined_names[name].destinations
    return book[sheet][place.replace("$", "")]


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Gives each workbook as LibreOffice calculates it. Saving by openpyxl drops our own values."""
    office = shutil.which("soffice") or shutil.which("libreoffice")
    if office is None:
        pytest.skip("LibreOffice is not installed, so nothing can recalculate the workbook")
    folder = tmp_path_factory.mktemp("workbooks")
    for name, plan in PLANS.items():
        opened(plan).save(folder / f"{name}.xlsx")
    for name, (original, cells, _) in EDITS.items():
        book = opened(PLANS[original])
        for cell, value in cells.items():
            named(book, cell).value = value
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*convert, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=170)
    return cache(
        lambda name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True)
    )


def assert_agrees(book, plan):
    appraisal = Appraisal.of(plan)
    today, *rows = book["Proposal"].iter_rows(9, 9 + len(plan.scenarios), values_only=True)
    assert today[1] == approx(appraisal.today.bill * 30)
    assert named(book, "loss_to_stop").value == approx(appraisal.loss_to_stop * 30, abs=1e-6)
    best = appraisal.advised[0].name if appraisal.advised else "none"
    assert named(book, "recommended").value == best
    for row, option in zip(rows, appraisal.options, strict=True):
        change = option.invoice_change
        days = (option.total.bill, change.total, *change, option.gain)
        assert row[1:7] == approx([30 * amount for amount in days], abs=1e-5), option.name
        if option.work:
            months = option.payback_months
            payback = "unknown" if not option.cost_known else "none" if months is None else months
            assert row[10:12] == approx((payback, option.known_net), abs=1e-5), option.name


@pytest.mark.parametrize("name", PLANS)
def test_it_recalculates_to_our_figures_and_to_the_values_that_it_carries(recalculated, name):
    ours, theirs = opened(PLANS[name], data_only=True), recalculated(name)
    assert_agrees(theirs, PLANS[name])
    for sheet in ours:
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            found = theirs[sheet.title][cell.coordinate].value
            if found != cell.value:
                assert found == approx(cell.value, abs=1e-5, rel=1e-9), (
                    sheet.title,
                    cell.coordinate,
                )


@pytest.mark.parametrize("name", EDITS)
def test_changed_inputs_recalculate_as_the_edited_plan(recalculated, name):
    assert_agrees(recalculated(name), EDITS[name][2])


@pytest.mark.parametrize(
    ("book", "cell", "places", "worked"),
    [
        ("document-qa", "payback", 1, 2.9),
        ("document-qa", "saving", 3, 0.134),
        ("document-qa", "ceiling", 3, 0.213),
        ("document-qa", "break_even", 3, 0.217),
        ("document-qa", "token_hit_rate", 3, 0.204),
        ("document-qa", "effective_price", 2, 2.51),
        ("document-qa", "effective_price_today", 2, 3.18),
        ("half-the-hits", "monthly_saving", 0, 2_334),
        ("free-writes", "saving", 3, 0.151),
        ("discount", "saving", 3, 0.143),
        ("more-context", "ceiling", 3, 0.135),
        ("dear-writes", "break_even", 3, 0.526),
        ("whole", "break_even", 3, 0.757),
        ("whole", "ceiling", 3, 0.066),
        ("eighty-percent-reuse", "saving", 4, 0.3475),
        ("three-workloads", "bill", 0, 53_373),
        ("five-features", "first_year_net", 1, 138_058.5),
    ],
)
def test_worked_figures(recalculated, book, cell, places, worked):
    assert round(named(recalculated(book), cell).value, places) == worked


def test_every_input_rejects_impossible_values():
    book, inputs = opened(PLANS["storage"]), 0
    for sheet in book:
        rules = sheet.data_validations.dataValidation
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if cell.fill.fgColor.rgb in ("FFEEF2FD", "FFF4F5F7"):
                (rule,) = (rule for rule in rules if cell.coordinate in rule.sqref)
                assert rule.showErrorMessage and rule.error and rule.errorStyle in (None, "stop")
                inputs += 1
    assert inputs > 40

    def limits(name):
        cell = named(book, name)
        (rule,) = (r for r in cell.parent.data_validations.dataValidation if cell.coordinate in r)
        return float(rule.formula1), float(rule.formula2)

    assert (limits("hit_rate"), limits("write_multiplier")) == ((0, 1), (1, 100))
    assert limits("input_price_1")[0] > 0 and limits("requests_per_day_today")[0] > 0


def test_names_stay_text():
    cells = [cell for sheet in opened(hostile_plan()) for row in sheet.iter_rows() for cell in row]
    texts = {cell.value for cell in cells if cell.data_type == "s"}
    assert {"=1+1", "<b>x</b>", "<r>&</r>", "+A1 {hit_rate}", "-1 {0}"} <= texts


def test_too_many_turns_are_refused():
    talks = [workload(name=f"W{n}", **conversation(1000, 10, 1)) for n in range(51)]
    with pytest.raises(InputError, match="at most 50,000 requests and turns; this has 51,000"):
        opened(company(workloads=talks))


def test_a_recorded_decision_heads_the_workbook():
    decision = {"choice": "Mixed", "date": "2027-01-05", "owner": "Platform team"}
    appraisal = Appraisal.of(example("five-features").but(decision=decision))
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes(appraisal, Formats())))["Proposal"]
    assert sheet["A3"].value == (
        "Decided on 2027-01-05: go ahead with “Mixed”. The owner is Platform team."
    )
