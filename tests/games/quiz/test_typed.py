"""A typed answer is forgiven the punctuation of words, but no sign of a number or a formula."""

import random

import pytest
from msgspec.structs import replace

from parlour.games.quiz import game
from parlour.games.quiz.moves import AnswerTyped
from parlour.games.quiz.typed import is_right
from parlour.testing import start
from tests.games.quiz.every_kind import TYPED
from tests.puzzles.test_numbers import DIFFERENT, SAME

# Each pair is an accepted answer, and then what a player types.
RIGHT = [
    ("2, 3", "2,3"), ("2,3", "2, 3"), ("2^3", "2³"), ("10⁻³", "10^-3"), ("2^(n+1)", "2ⁿ⁺¹"),
    ("x-1", "X − 1"), ("3:4", "3 : 4"), ("x<5", "x < 5"), ("(2, 3)", "(2,3)"), ("$5", "5"),
    ("100, 200", "100,200"), ("July 4, 1776", "july 4 1776"), ("H₂O", "h2o"), ("?", "?"),
    ("Jean-Paul", "jean paul"), ("St. Louis", "st louis"), ("it's", "its"), ("I'm", "im"),
    ("Paris", "Paris!"), ("U.S.A.", "usa"), ("USA", "U.S.A."), ("T-shirt", "tshirt"),
    ("X-ray", "x ray"), ("Wi-Fi", "wifi"), ("John F. Kennedy", "john f kennedy"),
    ("Washington, D.C.", "washington dc"), ("rock 'n' roll", "rock n roll"), ("水", "水。"),
    ("Mercury (planet)", "mercury planet"), ("¿Qué?", "que"), ("दिल्ली", "दिल्ली।"),
]  # fmt: skip
WRONG = [
    ("x-1", "x+1"), ("x-1", "x1"), ("-x", "x"), ("-x", "+x"), ("3x", "3/x"), ("a/b", "a*b"),
    ("a/b", "a-b"), ("3:4", "34"), ("1:20", "120"), ("1:20", "12:0"), ("2, 3", "23"),
    ("10:30", "10.30"), ("C++", "C"), ("C#", "C"), ("x<5", "x5"), ("2³", "23"), ("2, 3", "2.3"),
    ("(2,3)", "(2.3)"), ("2(x+1)", "2x+1"), ("5!", "5"), ("f'(x)", "f(x)"), ("xy-1", "xy1"),
    ("y=mx-c", "y=mxc"), ("dy/dx", "dydx"), ("-sin x", "sin x"), ("about -5", "about 5"),
    ("$5", "£5"), ("2-1", "21"), ("2ⁿ⁺¹", "2^n+1"), ("[0, 1)", "(0, 1)"), ("O-", "O"),
    ("AB-", "AB"), ("1,000", "1"), ("Paris", "!"), ("45°30'", "4530'"),
]  # fmt: skip


@pytest.mark.parametrize(("answer", "typed"), RIGHT + SAME)
def test_another_way_to_write_the_answer_is_right(answer, typed):
    assert is_right(typed, ["something else", answer])


@pytest.mark.parametrize(("answer", "typed"), WRONG + DIFFERENT)
def test_another_answer_is_wrong_either_way_round(answer, typed):
    assert not is_right(typed, [answer])
    assert not is_right(answer, [typed])


def test_any_accepted_answer_is_right_when_it_is_typed_exactly():
    rng = random.Random(1)
    for _ in range(2000):
        answer = "".join(rng.choices("abx012 .,-+/'!%$²½水", k=rng.randint(1, 8))).strip()
        assert is_right(answer, [answer]) == bool(answer), answer


def test_a_match_marks_by_this_rule():
    match = start(game, seats=2, house={"questions": [replace(TYPED, answers=("x-1",))]})
    match.time_out()
    for seat, text in enumerate(["x - 1", "x+1"]):
        match.play(seat, AnswerTyped(text))
    assert [match.view(seat)["mark"] for seat in (0, 1)] == ["right", "wrong"]
