"""Who comes where, from a result and from who left."""

import pytest

from parlour import FlowError, Result
from parlour.engine.play.standings import cash_standings, standings_of
from parlour.engine.rules.chips import checked_result


def order(seats, left=None, **result):
    """Each seat's place and outcome, as in "0:1won"."""
    checked = checked_result(Result(**result), seats, has_chips=False)
    standings = standings_of(checked, dict.fromkeys(range(seats), ""), left)
    return " ".join(f"{each.seat}:{each.place}{each.outcome}" for each in standings)


@pytest.mark.parametrize(
    ("seats", "result", "expected"),
    [
        (3, {"winners": [1]}, "1:1won 0:2lost 2:2lost"),
        (3, {"winners": [0, 2], "scores": {0: 9, 1: 5, 2: 9}}, "0:1won 2:1won 1:3lost"),
        (3, {"winners": [0], "scores": {0: 9, 1: 3, 2: 9}}, "0:1won 2:2lost 1:3lost"),
        (3, {"winners": [0], "scores": {0: 10, 1: 90, 2: 50}}, "0:1won 1:2lost 2:2lost"),
        (3, {"winners": [0], "scores": {1: 90, 2: 50}}, "0:1won 1:2lost 2:2lost"),
        (3, {"winners": [0], "scores": {0: 5, 2: -4}}, "0:1won 2:2lost 1:3lost"),
        (3, {"places": {0: 10, 1: 90, 2: 50}}, "0:1won 2:2lost 1:3lost"),
        (3, {"winners": [2], "places": {0: 7, 1: 4}}, "2:1won 1:2lost 0:3lost"),
        (3, {"places": {1: 1}}, "1:1won 0:2lost 2:2lost"),
        (2, {"places": {0: 1, 1: 1}}, "0:1drawn 1:1drawn"),
        (2, {"scores": {0: 1, 1: 7}}, "0:1drawn 1:1drawn"),
        (1, {}, "0:1lost"),
        (1, {"places": {0: 1}}, "0:1won"),
    ],
)
def test_the_order_of_those_who_finished(seats, result, expected):
    assert order(seats, **result) == expected


@pytest.mark.parametrize(
    ("left", "result", "expected"),
    [
        (
            {0: "out_of_time"},
            {"winners": [0], "scores": {0: 15, 1: 3, 2: 7}},
            "2:1won 1:2lost 0:3lost",
        ),
        ({0: "absent"}, {"winners": [0], "scores": {0: 1, 1: 3, 2: 7}}, "1:1won 2:1won 0:3lost"),
        ({0: "absent"}, {"places": {0: 1, 1: 3, 2: 2}}, "2:1won 1:2lost 0:3lost"),
        ({0: "resigned"}, {"winners": [0, 1]}, "1:1won 2:2lost 0:3resigned"),
        ({0: "resigned", 2: "absent"}, {"winners": [2]}, "1:1won 0:2resigned 2:2lost"),
        ({1: "resigned"}, {}, "0:1drawn 2:1drawn 1:3resigned"),
        (
            dict.fromkeys(range(3), "resigned"),
            {"winners": [0, 1]},
            "0:1resigned 1:1resigned 2:1resigned",
        ),
    ],
)
def test_those_who_did_not_finish_are_last_and_never_win(left, result, expected):
    assert order(3, left, **result) == expected


def test_a_cash_table_goes_by_chips():
    standings = cash_standings({0: -382, 1: 430, 2: 0, 3: -48}, dict.fromkeys(range(4), ""), [0, 1])
    assert [(each.seat, each.outcome, each.score) for each in standings] == [
        (1, "cashed_out", 430),
        (2, "drawn", 0),
        (3, "lost", -48),
        (0, "cashed_out", -382),
    ]


@pytest.mark.parametrize(
    ("result", "problem"),
    [
        ({"places": [1, 2]}, "a dict of places"),
        ({"places": {0: 0}}, "a dict of places"),
        ({"places": {0: 1.5}}, "a dict of places"),
        ({"places": {5: 1}}, "names seat 5"),
        ({"winners": [0], "places": {0: 2, 1: 1}}, "placed above"),
    ],
)
def test_places_that_make_no_sense_are_a_bug(result, problem):
    with pytest.raises(FlowError, match=problem):
        order(2, **result)
