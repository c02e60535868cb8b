"""Teams: how they are declared and dealt, and how they win and lose together."""

import json
import re
from pathlib import Path

import msgspec
import pytest

from parlour import Game, InvalidSetup, Move, Record, Result, State, Teams, ask, find_game, flow
from parlour.engine import TimeControl, features_of, standings_of
from parlour.testing import check

RED_AND_BLUE = {"Red": [0, 2], "Blue": [1, 3]}


class Sides(State):
    teams: dict[str, list[int]]


class Win(Move):
    pass


@flow
async def play(sides):
    sides.teams["Red"].reverse()
    await ask("win", 0, Win)
    return Result([0])


def game_with(**terms):
    terms = {"seats": (4, 6), "teams": Teams("Red", "Blue", roles=["Chief"]), **terms}
    return Game(
        "sides", setup=lambda deal: Sides(deal.teams), play=play, view=lambda s, _: s, **terms
    )


def test_teams_alternate_and_are_even_unless_sizes_are_given():
    game = game_with()
    assert game.start()[0].teams == RED_AND_BLUE
    assert game.start(5)[0].teams == {"Red": [0, 2, 4], "Blue": [1, 3]}
    match, _ = game.start(teams={"Blue": 4, "Red": 2})
    assert [*match.teams.items()] == [("Red", [0, 2]), ("Blue", [1, 3, 4, 5])]
    assert match.state.teams["Red"] == [2, 0]
    assert game.load(match.save()).teams == match.playout(0).teams == match.teams
    assert json.loads(match.save())["format"] == 3


@pytest.mark.parametrize(
    ("seats", "sizes", "said"),
    [
        (None, {"Red": 3, "Blue": 1}, "Blue needs 2 or more"),
        (None, {"Red": 4, "Blue": 2}, "Red may have 3 or fewer"),
        (None, {"Red": 2, "Green": 2}, "each of Red, Blue"),
        (5, {"Red": 2, "Blue": 2}, "have 4 players, and not 5"),
    ],
)
def test_sizes_that_will_not_do_are_refused(seats, sizes, said):
    with pytest.raises(InvalidSetup, match=said):
        game_with(teams=Teams("Red", "Blue", size=(2, 3))).start(seats, teams=sizes)


@pytest.mark.parametrize(
    ("declare", "said"),
    [
        (lambda: Teams(), "names of the teams"),
        (lambda: Teams(["Red", "Blue"]), "team's name"),
        (lambda: Teams("Red", "Red"), "name of its own"),
        (lambda: Teams("Red", "Blue", roles="Chief"), "is a list"),
        (lambda: Teams("Red", "Blue", size=(3, 2)), "least and the most"),
        (lambda: Teams("Red", "Blue", size=1, roles=["A", "B"]), "cannot fill 2 roles"),
        (lambda: game_with(teams=["Red", "Blue"]), "takes a Teams"),
        (lambda: game_with(seats=(3, 6)), "at least 4 seats"),
        (lambda: game_with(teams=Teams("Red", "Blue", size=2)), "at most 4 seats"),
        (lambda: game_with(join=print), "cannot have `join`"),
        (lambda: game_with(leave=print, stake=lambda _: 5), "their own chips"),
        (lambda: game_with(teams=None).start(teams={"Red": 4}), "has no teams"),
    ],
)
def test_teams_that_cannot_work_are_explained(declare, said):
    with pytest.raises((ValueError, InvalidSetup), match=said):
        declare()


def test_a_record_keeps_the_teams_and_works_out_its_format():
    game, now = game_with(), game_with().start()[0].now
    dealt = {"game": "sides", "version": 1, "seats": 5, "options": None, "house": None}
    records = [
        Record(**dealt, seed="", started=now, features=features_of(game, *terms))
        for terms in [(None,), (TimeControl(30),), (None, {"Red": 2, "Blue": 3})]
    ]
    assert [each.format for each in records] == [1, 2, 3]
    assert b"features" not in msgspec.json.encode(records[0])
    read = msgspec.json.decode(msgspec.json.encode(records[2]), type=Record)
    assert next(read.replay(game))[0].teams == {"Red": [0, 2], "Blue": [1, 3, 4]}


def test_a_resignation_loses_the_teams_stakes_too():
    match, _ = game_with(stake=lambda _: 10, zero_sum=True).start(5)
    assert match.resign(2, match.now)[0].result == Result([1, 3], {1: 25, 3: 25})


def test_a_spent_time_bank_loses_for_the_team():
    game = game_with()
    match, _ = game._start(
        4, None, None, 0, game.start()[0].now, features_of(game, TimeControl(5, 0))
    )
    assert match.tick(match.deadline.replace(year=2001))[0].result.winners == [1, 3]


@pytest.mark.parametrize("hook", ["resign", "leave", "away"])
def test_rules_cannot_hand_a_win_to_the_team_of_whoever_goes(hook):
    def the_others_win(sides, seat, *_):
        return Result([each for each in range(4) if each != seat], scores={0: 7})

    match, _ = game_with(**{hook: the_others_win}).start()
    match, _ = match.away(0, True, match.now) if hook == "away" else match.leave(0, match.now)
    assert match.result == Result([1, 3], scores={0: 7})


def test_the_guides_game_is_whole(tmp_path):
    guide = (Path(__file__).parents[2] / "docs/guides/teams.md").read_text("utf-8")
    (tmp_path / "rope.py").write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    check(find_game(tmp_path / "rope.py"), matches=2)


GONE = "resigned"


@pytest.mark.parametrize(
    ("result", "left", "expected"),
    [
        (Result([3]), {}, "1:1:won 3:1:won 0:2:lost 2:2:lost"),
        (Result(), {}, "0:1:drawn 2:1:drawn 1:1:drawn 3:1:drawn"),
        (Result([1, 3]), {0: GONE}, "1:1:won 3:1:won 2:2:lost 0:3:resigned"),
        (Result([0]), {0: "absent"}, "2:1:won 1:2:lost 3:2:lost 0:3:lost"),
        (Result([0, 2]), {0: GONE, 2: GONE}, "1:1:won 3:1:won 0:2:resigned 2:2:resigned"),
        (Result([1], places={1: 1, 0: 2, 2: 3, 3: 4}), {}, "1:1:won 3:1:won 0:2:lost 2:2:lost"),
    ],
)
def test_a_team_has_one_place(result, left, expected):
    standings = standings_of(result, dict.fromkeys(range(4), ""), left, RED_AND_BLUE)
    assert " ".join(f"{x.seat}:{x.place}:{x.outcome}" for x in standings) == expected
    assert all(each.seat in RED_AND_BLUE[each.team] for each in standings)


def test_teams_that_did_not_win_go_by_score():
    teams = Teams("A", "B", "C").deal({"A": 2, "B": 2, "C": 2})
    result = Result([0, 3], scores={0: 9, 3: 9, 1: 2, 4: 2, 2: 5, 5: 5})
    standings = standings_of(result, dict.fromkeys(range(6), ""), None, teams)
    assert [f"{x.team}{x.place}" for x in standings] == ["A1", "A1", "C2", "C2", "B3", "B3"]
