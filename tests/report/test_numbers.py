import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacheworth.errors import InputError
from cacheworth.report.formats import Formats
from cacheworth.report.typed import Unit, read_typed

ENGLISH = Formats()
GERMAN = Formats(currency="EUR", decimal_mark=",", group_mark=".")
FRENCH = Formats(currency="EUR", decimal_mark=",", group_mark="\u202f")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (ENGLISH.percent(0.3475), "34.8%"),
        (ENGLISH.percent(0.99984), "99.98%"),
        (ENGLISH.percent(-0.0001), "−0.01%"),
        (ENGLISH.percent(-1e-12), "0.0%"),
        (ENGLISH.money(4068.6), "$4,069"),
        (ENGLISH.money(2.605), "$2.61"),
        (ENGLISH.money(-0.00214), "−$0.0021"),
        (ENGLISH.exact_money(0.075), "$0.075"),
        (GERMAN.money(26246.997), "€26.247"),
        (GERMAN.multiplier(1.25), "1,25×"),
    ],
)
def test_formats(written, expected):
    assert written == expected


@pytest.mark.parametrize(
    ("text", "unit", "formats", "value"),
    [
        ("71%", Unit.PERCENT, ENGLISH, 0.71),
        (" 71 ", Unit.PERCENT, ENGLISH, 0.71),
        ("0.5 %", Unit.PERCENT, ENGLISH, 0.005),
        ("28,7", Unit.PERCENT, ENGLISH, 0.287),
        ("28.7", Unit.PERCENT, GERMAN, 0.287),
        ("1.25x", Unit.MULTIPLIER, ENGLISH, 1.25),
        ("1,250×", Unit.MULTIPLIER, GERMAN, 1.25),
        ("42K", Unit.COUNT, ENGLISH, 42_000),
        ("42.000", Unit.COUNT, GERMAN, 42_000),
        ("1 234,5", Unit.COUNT, FRENCH, 1234.5),
        ("1,234,567", Unit.COUNT, GERMAN, 1_234_567),
        ("4.2e4", Unit.COUNT, ENGLISH, 42_000),
        ("$12,000", Unit.MONEY, ENGLISH, 12_000),
        ("12.000,50 €", Unit.MONEY, GERMAN, 12_000.5),
        ("0,075", Unit.MONEY, ENGLISH, 0.075),
    ],
)
def test_what_people_type(text, unit, formats, value):
    assert read_typed(text, unit, formats) == value


@pytest.mark.parametrize(
    ("text", "unit", "formats", "named"),
    [
        ("0.71", Unit.PERCENT, ENGLISH, "71% or 0.71%"),
        ("1.250", Unit.COUNT, FRENCH, "two ways"),
        ("1,23,4", Unit.COUNT, ENGLISH, "wrong place"),
        ("$5", Unit.MONEY, GERMAN, "in EUR"),
        ("7%1", Unit.PERCENT, ENGLISH, "such as"),
        ("nan", Unit.COUNT, ENGLISH, "such as"),
        ("", Unit.COUNT, ENGLISH, "such as"),
    ],
)
def test_what_cannot_be_read_is_explained(text, unit, formats, named):
    with pytest.raises(InputError, match=named):
        read_typed(text, unit, formats)


@given(st.text("0123456789.,%x$k e-+²٣½", max_size=9), st.sampled_from(Unit))
def test_any_typing_is_a_finite_number_or_a_message(text, unit):
    try:
        assert math.isfinite(read_typed(text, unit, ENGLISH))
    except InputError as error:
        assert str(error)


@given(st.floats(0.01, 1e9), st.sampled_from(Unit), st.sampled_from([ENGLISH, GERMAN, FRENCH]))
def test_a_field_reads_back_what_it_shows(value, unit, formats):
    shown = unit.write(value, formats)
    assert read_typed(shown, unit, formats) == pytest.approx(value, rel=0.06)
