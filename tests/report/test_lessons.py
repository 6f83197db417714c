"""The lesson's words and figures, on the examples and on awkward plans."""

import re

import pytest

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.report.charts.reading import spoken_figures
from cacheworth.report.formats import Formats
from cacheworth.report.lessons.course import course
from cacheworth.report.lessons.takeaway import reply_to, takeaway
from cacheworth.report.text import plain
from cacheworth.storage.lessons import load_scripts
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan
from tests.plans import contract, conversation, lifetime, plan_of, workload

NAMES = [script.name for script in load_scripts()]
TERMS = {
    "token": "tokens?",
    "request": "requests?",
    "prompt": "prompts?",
    "cache": "cach(e|es|ed|ing)",
    "prefix": "prefix(es)?",
    "input": "input",
    "output": "output",
    "read": "reads?",
    "write": "writ(e|es|ten|ing)",
    "ordinary": "ordinary",
    "ceiling": "ceiling",
    "hit": "hits?",
    "miss": "miss(es)?",
    "hit rate": "hit rate",
    "break-even": "break-even",
    "expires": "expir(e|es|y)",
    "lifetime": "lifetime",
    "breakpoint": "breakpoints?",
    "timestamp": "timestamp",
    "turn": "(each|in [0-9]+) turns?",
    "history": "history",
    "token hit rate": "token hit rate",
}


@pytest.fixture(scope="module")
def steps():
    return course(Formats())


def on(plan, workload_name=None):
    evaluation = Evaluation.of(plan, Focus.of(plan, plan.opens_first, workload_name))
    return dict(zip(NAMES, course(Formats().opening(plan), evaluation), strict=True))


def drawn(step, stop):
    return step.experiment.draw(step.experiment.dial.stops[stop])


def words_of(exhibit):
    picture = exhibit.prompt.spoken() if exhibit.prompt else ""
    return f"{plain(exhibit.reading)} {spoken_figures(exhibit.chart)} {picture}"


def test_the_script_holds_no_figure_of_its_own():
    assert not [script.name for script in load_scripts() if re.search(r"\d", str(script))]


def test_the_answers_are_the_worked_examples(steps):
    assert [step.right.text for step in steps] == [
        "The prompt’s start",
        "21.3%",
        "5.9% higher",  # 28.7% × 25% × 82.5%
        "21.7%",
        "5 of 8",  # The gaps are 3, 4, 5, 8, 2, 4 and 12 minutes.
        "It loses 4.8%",
        "13.4%, $4,069 a month",
        "87.3%",  # All of the 189,000 tokens but the last turn's 24,000.
        "34.75% lower",
        "15.25% higher",
    ]
    assert "17.4%" in plain(steps[6].introduction)
    assert all(figure in plain(steps[6].answer) for figure in ("$5,534", "$1,465"))
    assert all(figure in plain(steps[9].answer) for figure in ("$4.61", "$6.00", "$1.39"))


@pytest.mark.parametrize(
    ("name", "asked", "answer"),
    [
        ("ceiling", "Every prefix read, at 90% off: ?", "21.3%"),
        ("miss", "All miss, with writes at 1.25×: ?", "5.9%"),
        ("break_even", "All hit", "21.7%"),
        ("expiry", "a lifetime of 5 minutes", "5 of 8"),
        ("order", "Timestamp at the top: ?", "4.8%"),
        ("invoice", "The worth of the work: ?", "13.4%"),
        ("conversation", "Sent 24,000", "87.3%"),
        ("dashboard", "80% of input read: ?", "34.75%"),
        ("longer_answers", "Answers 2× as long: ?", "15.25% higher"),
    ],
)
def test_the_chart_shows_the_case_that_is_asked_about(steps, name, asked, answer):
    step = steps[NAMES.index(name)]
    puzzle = words_of(step.experiment.puzzle)
    assert asked in puzzle and answer not in puzzle
    assert answer in words_of(drawn(step, step.experiment.dial.asked))


def test_each_wrong_guess_has_its_own_reason_and_a_right_one_is_told_so(steps):
    for step in steps:
        wrong = [reply_to(step, choice) for choice in step.choices if choice != step.right]
        assert len({reply.why for reply in wrong} - {""}) == 2
        assert all(step.right.text in plain(reply.truth) and reply.said for reply in wrong)
        assert plain(reply_to(step, step.right).truth).startswith("You were right")
        assert not reply_to(step, None).said


def test_it_can_be_read_in_ten_minutes(steps):
    texts = list(takeaway(steps, {}).rules)
    for step in steps:
        texts += [step.title, plain(step.introduction), step.question, step.task]
        texts += [choice.text for choice in step.choices]
        texts += [max((choice.why for choice in step.choices), key=len), plain(step.answer)]
    assert 900 < len(" ".join(texts).split()) <= 1300


@pytest.mark.parametrize("own", [False, True])
def test_each_term_is_explained_where_it_first_appears(steps, own):
    if own:
        steps = on(plan_of(workload(h=0.9, writes="prompt"))).values()
    explained = set()

    def read(text):
        used = {term for term, forms in TERMS.items() if re.search(rf"(?i)\b{forms}\b", text)}
        assert used <= explained, text

    def read_prose(spans):
        text = "".join(f"*{span.text}*" if span.bold else span.text for span in spans)
        for sentence in text.split(". "):
            explained.update(re.findall(r"\*(.+?)\*", sentence.lower()))
            read(sentence.replace("*", ""))

    for step in steps:
        read(step.title)
        read_prose(step.introduction)
        for text in (step.question, step.dial_name, step.task, words_of(step.experiment.puzzle)):
            read(text)
        for choice in step.choices:
            read(f"{choice.text} {choice.why}")
        read(words_of(drawn(step, step.experiment.dial.asked)))
        read_prose(step.answer)
    assert explained >= set(TERMS)


def every_stop_draws(steps):
    for step in steps.values():
        assert step.right in step.choices and len(step.choices) >= 2
        assert all(choice.why for choice in step.choices if choice != step.right)
        assert step.source.startswith("Your plan" if step.own else "An example, as ")
        for stop in range(len(step.experiment.dial.stops)):
            assert drawn(step, stop).chart.labels


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_runs_on_every_workload_of_every_example(name):
    plan = load_plan(example_path(name))
    for each in plan.workloads:
        every_stop_draws(on(plan, each.name))


PRICES = "prefix ceiling miss break_even expiry"
RUNNING = "order dashboard longer_answers"


@pytest.mark.parametrize(
    ("work", "terms", "own"),
    [
        ({}, {}, f"{PRICES} {RUNNING}"),
        ({"writes": "nothing"}, {}, PRICES),
        ({"h": 0.1}, {}, PRICES),
        ({"prefix": 1023}, {"minimum_prefix_tokens": 1024}, ""),
        ({"prefix": 1024}, {"minimum_prefix_tokens": 1024}, f"{PRICES} {RUNNING}"),
        ({}, {"minimum_prefix_tokens": None}, ""),
        ({"prefix": 0}, {}, ""),
        ({}, {"w": 1}, f"prefix ceiling expiry {RUNNING}"),
        ({}, {"d": 0}, "prefix miss expiry"),
        ({"output": 0, "variable": 0}, {}, "prefix miss break_even expiry order dashboard"),
        ({"pooled": True, "prefix_known": False}, {}, ""),
        (
            {"pooled": True, "requests_per_day": None},
            {},
            "ceiling miss break_even expiry dashboard longer_answers",
        ),
        (
            {},
            {"lifetimes": [lifetime(minutes=None, renews=None)]},
            f"prefix ceiling miss break_even {RUNNING}",
        ),
        (
            {"batch": True},
            {"batch": {"input": 0.5, "read": 1, "output": 0.5}},
            f"prefix miss break_even expiry {RUNNING}",
        ),
        (conversation(turns=200), {}, f"{PRICES} {RUNNING} conversation"),
    ],
)
def test_a_step_uses_the_plan_only_where_its_sentences_hold(work, terms, own):
    steps = on(plan_of(workload(**work), contract(**terms)).but(scenarios=[], opens_first=None))
    assert {name for name, step in steps.items() if step.own} == set(own.split())
    every_stop_draws(steps)


def test_figures_and_directions_follow_the_plan():
    terms = contract(d=0.5, lifetimes=[lifetime(2, minutes=30, renews=False)])
    plan = plan_of(workload(9000, 1000, 250, h=0.9), terms).but(currency="EUR")
    steps = on(plan)
    assert steps["ceiling"].title == "50% off is not 50% saved"
    assert steps["ceiling"].right.text == "40.9%"
    assert steps["break_even"].right.text == "66.7%"
    assert "the loss is larger" in steps["break_even"].choices[-1].why
    assert steps["expiry"].right.text == "3 of 8"
    assert "30 minutes. A hit does not restart" in plain(steps["expiry"].introduction)
    # The input falls from 30 to 3 + 27 × (0.9 × 0.5 + 0.1 × 2), and the output grows from 3 to 6.
    assert steps["longer_answers"].right.text == "19.5% lower"
    assert "€" in plain(steps["miss"].answer) and "$" in plain(steps["invoice"].answer)


def test_a_prompt_that_starts_with_a_timestamp_is_not_said_to_be_reused():
    steps = on(load_plan(example_path("document-qa")).but(opens_first=None))
    assert steps["prefix"].source.endswith("allows no reuse.") and steps["invoice"].own


def test_the_takeaway_marks_examples_and_estimates():
    steps = list(on(load_plan(example_path("support-chat"))).values())
    page = takeaway(steps, {1: steps[1].choices[0], 2: steps[2].right}, "Chat")
    text = page.as_text()
    assert page.headline == "You guessed 1 of 2 right."
    assert "A fix is worth (example)" in text and "Time at the top (estimate)" in text
    assert re.search(r"The ceiling +61.4% +90%", text)
