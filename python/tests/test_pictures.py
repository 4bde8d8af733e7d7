"""Pictures tell the truth, and can be read."""

import re
from pathlib import Path

import gramina
import pytest

MEASURE = Path(__file__).with_name("picture_faults.js").read_text()


@pytest.fixture
def draw(browser):
    page = browser.new_page()

    def show(model, max_edges=None):
        page.set_content(model.export("svg", max_edges))
        return page, page.locator("svg").evaluate(MEASURE)

    return show


@pytest.mark.parametrize("max_edges", [None, 5, 12, 60])
def test_every_branch_of_a_log_ends_and_no_label_is_touched(draw, loans, max_edges):
    _, faults = draw(gramina.learn(loans[1]), max_edges)
    assert (faults["deadEnds"], faults["overlaps"], faults["crossedLabels"]) == (0, 0, 0)
    assert 0 < faults["edges"] <= (max_edges or 120)


def test_a_log_shows_its_common_activities_and_says_what_it_hides(draw, loans):
    cases = loans[1]
    model = gramina.learn(cases)
    page, faults = draw(model)
    for name in model.alphabet:
        assert name in faults["words"] or sum(name in case for case in cases) < len(cases) / 10
    assert re.search(r"in any order:( •\sCheck \w+){3}", faults["words"])
    assert "Submit then Register" in faults["words"]
    assert page.locator(".has-hidden-exits").count() > 0
    text = page.text_content("svg")
    assert f"of {model.states} states" in text and "exits that are hidden" in text


def test_steps_in_a_fixed_order_are_no_diamond(draw):
    cases = [["a", "b", "c", "z"], ["a", "c", "b", "z"], ["b", "a", "c", "z"]] * 100
    _, faults = draw(gramina.learn(cases))
    assert " z " in faults["words"] and not re.search(r"in any order:( • \w){3}", faults["words"])


def test_a_chain_that_loses_many_cases_is_cut(draw):
    steps = [f"s{step}" for step in range(12)]
    cases = [[*steps[:n], f"quit{n}"] for n in range(1, 12) for _ in range(round(80 * 0.92**n))]
    page, faults = draw(gramina.learn(cases + [steps] * 400, method="ppta"), 6)
    shares = [text.split("%")[0] for text in page.locator(".figure").all_text_contents()]
    assert " then s1 " in faults["words"] and min(map(float, shares)) > 70


def test_diamonds_and_chains_keep_the_count_of_a_log(draw, loans):
    page, _ = draw(gramina.learn(loans[1]))
    for state in page.locator(".state").all():
        name = state.get_attribute("data-state")
        own = state.locator("title").text_content()
        figures = page.locator(f".label[data-from='{name}'] .figure").all_text_contents()
        total = sum(map(float, re.findall(r"([\d.]+)%", " ".join([own, *figures]))))
        # A hidden share below 5% is not given.
        assert 94 < total < 102


def test_machines_and_acceptors_keep_their_labels_apart(draw, examples):
    for model in (gramina.load(examples / "login-2.dot"), gramina.regex("(a|b)*abb(a|b|c){2}")):
        _, faults = draw(model)
        assert (faults["overlaps"], faults["crossedLabels"]) == (0, 0)


@pytest.mark.parametrize("kind", ["pdfa", "pnfa", "hmm", "transition-hmm"])
def test_the_ways_out_of_a_state_sum_to_all_its_visits(draw, kind):
    strings = ["ab"] * 40 + ["abab"] * 20 + ["b"] * 25 + ["aab"] * 15
    page, _ = draw(gramina.learn(strings, method="alergia", smoothing="none").convert(kind))
    for state in page.locator(".state").all():
        shares = re.findall(r"end ([\d.]+)%", state.locator("title").text_content())
        for label in page.locator(f".label[data-from='{state.get_attribute('data-state')}']").all():
            lines = label.locator("text").all_text_contents()
            # A move that emits gives its own share, and then that of each symbol.
            own = lines[:1] if kind == "transition-hmm" else lines
            shares += [re.search(r"([\d.]+)%", line)[1] for line in own]
        assert sum(map(float, shares)) == pytest.approx(100, abs=2)
