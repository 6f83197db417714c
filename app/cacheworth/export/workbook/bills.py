"""The Bills sheet: each pairing's month, from the average of its requests."""

from cacheworth.engine.cost import day_bill
from cacheworth.model.period import Period
from cacheworth.report.formats import UNKNOWN
from cacheworth.report.proposal.workbook.inputs import YES
from cacheworth.report.proposal.workbook.requests import Pairing
from cacheworth.report.proposal.workbook.sheet import Kind, Sheet, letter

DAYS = Period.MONTH.days
NEVER_PAYS = "none pays"

COLUMNS: dict[str, tuple[str, Kind]] = {
    "rate_used": ("Hit rate", "share"),
    "no_cache": ("A month with no cache", "money"),
    "storage": ("Storage a month", "money"),
    "all_miss": ("If nothing hits", "money"),
    "all_hit": ("If every prefix hits", "money"),
    "bill": ("Bill a month", "money"),
    "saved": ("Saving a month", "money"),
    "saving": ("Saving", "share"),
    "ceiling": ("Ceiling", "share"),
    "break_even": ("Break-even hit rate", "share"),
}
PLACES = {key: place for place, key in enumerate(COLUMNS, 1)}


def break_even_formula(no_cache: str, all_miss: str, all_hit: str) -> str:
    crossing = f"({all_miss}-{no_cache})/({all_miss}-{all_hit})"
    never = f"{all_hit}>={no_cache}*(1-1E-12)"
    return f'IF({never},"{NEVER_PAYS}",IF({all_miss}<={no_cache},0,{crossing}))'


def _formulas(pairing: Pairing) -> dict[str, tuple[str, float | str]]:
    cost, resolved = pairing.cost, pairing.cost.resolved
    misses, hits = day_bill(resolved, 0), day_bill(resolved, 1)
    stored = "storage_price" in pairing.names and resolved.workload.requests_per_day is not None
    storage = "{cacheable}*{distinct_prefixes}/1000000*{active_hours}*{storage_price}"

    def month(cost: str) -> str:
        return f"({{{cost}}}+{{other_charges}})*{{requests_per_day}}*{DAYS}"

    cached = "{all_miss}+{rate_used}*({all_hit}-{all_miss})"
    hit_rate = cost.break_even_hit_rate
    return {
        "rate_used": (pairing.hit_rate("{requests_per_day}"), resolved.hit_rate),
        "no_cache": (month("uncached"), cost.uncached.total * DAYS),
        "storage": (f"{storage}*{DAYS}" if stored else "0", misses.storage * DAYS),
        "all_miss": (month("miss") + "+{storage}", misses.total * DAYS),
        "all_hit": (month("hit") + "+{storage}", hits.total * DAYS),
        "bill": (f'IF({{caching}}="{YES}",{cached},{{no_cache}})', cost.bill.total * DAYS),
        "saved": ("{no_cache}-{bill}", cost.saving_per_day * DAYS),
        "saving": ("{saved}/{no_cache}", cost.saving),
        "ceiling": ("1-{all_hit}/{no_cache}", cost.ceiling),
        "break_even": (
            break_even_formula("{no_cache}", "{all_miss}", "{all_hit}"),
            NEVER_PAYS if hit_rate is None else hit_rate,
        ),
    }


def write_bills(sheet: Sheet, pairings: list[Pairing], averages: list[dict[str, str]]) -> None:
    """Pairing n is on row n + 1."""
    sheet.headings(0, ["Workload and contract", *(title for title, _ in COLUMNS.values())])
    sheet.cells.set_row(0, 32)
    sheet.cells.freeze_panes(1, 1)
    for row, (pairing, means) in enumerate(zip(pairings, averages, strict=True), 1):
        cells = means | {key: f"{letter(place)}{row + 1}" for key, place in PLACES.items()}
        sheet.put(row, 0, pairing.title)
        for key, (template, value) in _formulas(pairing).items():
            hidden = key in ("ceiling", "break_even") and not pairing.cost.resolved.ceiling_known
            content = UNKNOWN if hidden else pairing.formula(template, value, **cells)
            sheet.put(row, PLACES[key], content, COLUMNS[key][1])
