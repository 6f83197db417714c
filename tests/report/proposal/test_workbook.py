import io
import shutil
import subprocess
import zipfile

import openpyxl
import pytest
from pytest import approx

from cacheworth.errors import InputError
from cacheworth.model import editing
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.workbook.book import workbook_bytes
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan
from tests.plans import conversation
from tests.proposal_plans import (
    FIVE_MINUTES,
    HALF,
    HOUR,
    case_of,
    contract,
    counts,
    hostile_plan,
    plan_of,
    workload,
)

COSTS = {"one_off_cost": 9_000, "monthly_upkeep": 300, "monthly_growth": 0.04}
MINIMUM = contract(minimum_prefix_tokens=2048)
TIERS = [
    {"above_tokens": 3000, "input": 2, "read": 1.5, "output": 1.5},
    {"above_tokens": 6000, "input": 3, "read": 4, "output": 2},
]
TALK = workload(prompt=conversation(9, 1000, 800, common=0.4), writes="prompt")
THIN = workload(hit_rate="traffic", traffic={"distinct_prefixes": 300, "routing_loss": 0.1})
STORED = contract(lifetimes=[HOUR | {"storage_price_per_hour": 2, "read_renews": False}])
BEFORE = [{"name": "Before", "edits": {"hit_rate": 0.1, "output_tokens": 500}}]


def kind(work, terms=None, **edits):
    scenario = {"edits": edits}
    return plan_of(
        [work], [terms or contract()], scenario, BEFORE, reference="Before", proposal=COSTS
    )


PLANS = {name: load_plan(example_path(name)) for name in EXAMPLES} | {
    "whole-prompt": kind(workload(writes="prompt", hit_rate=0.9)),
    "under-the-minimum": kind(workload(), MINIMUM),
    "written-under-the-minimum": kind(workload(writes="prompt"), MINIMUM),
    "conversation": kind(TALK, MINIMUM),
    "conversation-shortened": kind(TALK, MINIMUM, prefix_tokens=2000),
    "conversation-lengthened": kind(TALK, MINIMUM, prefix_tokens=4000),
    "long-context": kind(TALK, MINIMUM.but(long_context=TIERS)),
    "batch": kind(workload(batch=True), contract(batch=HALF | {"read": 1}, long_context=TIERS)),
    "storage": kind(workload(traffic={"distinct_prefixes": 20, "active_hours": 9}), STORED),
    "traffic": kind(THIN),
    "traffic-without-renewal": kind(THIN, STORED),
    "other-charges": kind(workload(other_charges_per_request=0.02)),
    "caching-off": kind(workload(), STORED, writes="nothing"),
    "pooled": kind(
        workload(prompt=counts(900, 5000, pooled=True)), MINIMUM.but(long_context=TIERS)
    ),
    "edited-terms": kind(
        workload(), contract(lifetimes=[FIVE_MINUTES, HOUR]), lifetime="1h", read_discount=0.95
    ),
    "hostile-names": hostile_plan(),
}


def opened(plan, **options):
    content = workbook_bytes(case_of(plan), Formats().for_plan(plan))
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def named(book, name):
    ((sheet, place),) = book.defined_names[name].destinations
    return book[sheet][place.replace("$", "")]


def at_half_the_hits(plan):
    """The name of the open scenario's hit rate cell, and the plan with that at 50%."""
    case = plan.case(plan.first_scenario)
    number = plan.workloads.index(case.workload) + 1
    name = "hit_rate" if len(plan.workloads) == 1 else f"hit_rate_{number}"
    halved = editing.with_case(plan, case.edited(hit_rate=0.5))
    return name, halved.but(proposal=plan.proposal.but(contract=case_of(plan).column.name))


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Every workbook as LibreOffice calculates it. Saving by openpyxl drops our cached values."""
    office = shutil.which("soffice") or shutil.which("libreoffice")
    if office is None:
        pytest.skip("LibreOffice is not installed, so nothing can recalculate the workbook")
    folder = tmp_path_factory.mktemp("workbooks")
    for name, plan in PLANS.items():
        book = opened(plan)
        book.save(folder / f"{name}.xlsx")
        named(book, at_half_the_hits(plan)[0]).value = 0.5
        book.save(folder / f"{name}-changed.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*convert, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=300)
    return lambda name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True)


@pytest.mark.parametrize("name", PLANS)
def test_every_cell_recalculates_to_its_cached_value(recalculated, name):
    ours, theirs = opened(PLANS[name], data_only=True), recalculated(name)
    for sheet in ours:
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            found = theirs[sheet.title][cell.coordinate].value
            is_number = isinstance(cell.value, int | float)
            wanted = approx(cell.value, abs=1e-7, rel=1e-9) if is_number else cell.value
            assert found == wanted, f"{sheet.title}!{cell.coordinate}"


@pytest.mark.parametrize("name", PLANS)
def test_a_changed_hit_rate_recalculates_to_our_answer(recalculated, name):
    book, case = recalculated(f"{name}-changed"), case_of(at_half_the_hits(PLANS[name])[1])
    assert named(book, "cached_bill").value == approx(case.total.bill * 30)
    assert named(book, "saving").value == approx(case.total.saving)
    assert named(book, "first_year_net").value == approx(case.cash.first_year_net)
    months = case.cash.payback_months
    assert named(book, "payback").value == ("not in 5 years" if months is None else approx(months))
    if case.invoice:
        assert named(book, "invoice_fall").value == approx(case.invoice.cash.gains[0])


def test_half_the_hits_saves_as_worked(recalculated):
    assert round(named(recalculated("document-qa-changed"), "monthly_saving").value) == 2_334


def test_answers_are_formulas_with_values_and_the_chart_is_native(document_qa):
    formulas, values = opened(document_qa), opened(document_qa, data_only=True)
    assert named(formulas, "hit_rate").value == 0.71
    for name, places, worked in (
        ("saving", 3, 0.134),
        ("payback", 1, 2.9),
        ("invoice_payback", 1, 2.2),
    ):
        assert named(formulas, name).data_type == "f"
        assert round(named(values, name).value, places) == worked
    content = workbook_bytes(case_of(document_qa), Formats())
    assert b"Cash!$D$2:$D$14" in zipfile.ZipFile(io.BytesIO(content)).read("xl/charts/chart1.xml")


def test_names_stay_text():
    cells = [cell for row in opened(hostile_plan())["Proposal"].iter_rows() for cell in row]
    texts = {cell.value for cell in cells if cell.data_type == "s"}
    assert {"=1+1", "<b>x</b>", "<r>&</r>", "+A1 {hit_rate}"} <= texts


def test_too_many_turns_are_refused():
    plan = plan_of([workload(f"W{n}", prompt=conversation(1000, 10, 1)) for n in range(21)])
    with pytest.raises(InputError, match="at most 20,000 requests and turns; this has 21,000"):
        opened(plan)
