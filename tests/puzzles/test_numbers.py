"""Answers in which a number's sign, point and slash count."""

import pytest

from parlour.puzzles import Normalizer, Puzzle, Scenario, warnings_for

EXACT = Normalizer(keep_numbers=True)
SAME = [
    ("-40", "−40"), ("-40", " - 40 "), ("-40 °C", "-40c"), ("40", "+40"), ("40", "40."),
    ("3.14", "3,14"), ("3.14", "٣٫١٤"), ("0.5", ".5"), ("-0.5", "-.5"), ("0.125", "0,125"),
    ("1/2", "½"), ("1/2", "1 / 2"), ("1 1/2", "1½"), ("1 1/2", "1-1/2"),
    ("1,000", "1000"), ("1,234.5", "1 234.5"), ("1,2,3", "1 2 3"), ("1939-1945", "1939 – 1945"),
    ("Apollo 11", "apollo-11"), ("No. 5", "no.5"), ("Saint-Étienne", "saint etienne"),
    ("50%", "50"),
]  # fmt: skip
DIFFERENT = [
    ("-40", "40"), ("3.14", "31.4"), ("3.14", "314"), ("3,14", "314"), ("1/2", "12"),
    ("1/2", "1.2"), ("0.5", "5"), ("1 1/2", "11/2"), ("1½", "11/2"), ("-$5", "$5"),
    ("(3, -4)", "(3, 4)"), ("1.000", "1000"),
]  # fmt: skip


@pytest.mark.parametrize(("answer", "typed"), SAME)
def test_spelling_is_forgiven(answer, typed):
    assert EXACT(typed) == EXACT(answer) != ""


@pytest.mark.parametrize(("answer", "typed"), DIFFERENT)
def test_another_number_is_wrong(answer, typed):
    assert EXACT(typed) != EXACT(answer)


def test_a_scenario_keeps_numbers_only_where_it_says_so():
    exact = Puzzle("exact", "Exact", ["-40"], normalize=Normalizer(keep_numbers=True))
    scenario = Scenario("cold", [exact, Puzzle("loose", "Loose", ["-40"])])
    assert scenario.check("exact", "40").outcome == "wrong"
    assert scenario.check("loose", "40").outcome == "correct"
    assert [each.path for each in warnings_for(scenario)] == ["$.puzzles[1].answers[0]"]
