"""Every file in `rates/` is valid, sourced and in use."""

import datetime

import pytest

from cacheworth.catalogue import find
from cacheworth.catalogue.price_list import providers
from cacheworth.catalogue.rate_files import rate_paths, read_rate_file
from cacheworth.catalogue.routes import entries
from cacheworth.errors import InputError

VALID = """
name = "Example"
[sources.guide]
origin = "https://example.com"
as_of = 2027-01-02
[[rules]]
source = "guide"
models = 'mini'
lifetimes = [{ name = "5m", minutes = 5, write_multiplier = 1.25 }]
"""


@pytest.mark.parametrize("route", rate_paths())
def test_a_file_is_valid_and_each_rule_reaches_a_model(route):
    file = read_rate_file(rate_paths()[route])
    assert {one.provider for one in file.borrowed} <= providers().keys()
    assert {maker for rule in file.rules for maker in (rule.minimum_from, rule.behaviour_from)} <= {
        None,
        *rate_paths(),
    }
    assert all(source.as_of <= datetime.date.today() for source in file.sources.values())
    models = [entry.model for entry in entries(route).values()]
    reached = {id(rule) for model in models for rule in file.rules_for(model)}
    assert [rule for rule in file.rules if id(rule) not in reached] == []
    for model in models:
        listing = find(model, route)
        assert listing.model == model
        for lifetime in listing.lifetimes:
            named = {"5m": 5, "30m": 30, "1h": 60, "12h": 720}
            assert lifetime.minutes == named.get(lifetime.name, lifetime.minutes)


def test_second_hand_facts_say_so():
    sources = {one.covers: one.origin for one in find("claude-sonnet-5-5").sources}
    assert sources["Minimum prefix"].endswith("(second-hand)")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.25", "0.25", "write_multiplier"),
        ('source = "guide"', 'source = "blog"', "Source “blog”"),
        ("as_of = 2027-01-02", "", "as_of: is missing"),
        ("minutes", "minuets", "not a known field"),
        ("'mini'", "'(mini'", "regular expression"),
        ("[[rules]]", "[[rules]", "line 6"),
    ],
)
def test_a_fault_names_its_file_and_cause(tmp_path, old, new, message):
    path = tmp_path / "example.toml"
    path.write_text(VALID.replace(old, new))
    with pytest.raises(InputError, match=f"example.toml: .*{message}"):
        read_rate_file(path)
