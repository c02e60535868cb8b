import pytest
from crossed_wires import game
from crossed_wires.exchange import Clue, LockIn, Plug, Ready, Stuck, Tap, TookOver, Unplug
from crossed_wires.knowing import chat
from crossed_wires.words import HEADINGS

from parlour.testing import check, start

WORDS = [
    "OWL",
    "MOON",
    "BAT",
    "WOLF",
    "CAKE",
    "KITE",
    "SNOW",
    "GOLD",
    "DRUM",
    "RIVER",
    "KEY",
    "SOUP",
]
ORANGE, TEAL = 0, 1
"""The Operators. With five seats, 2 and 4 listen for Orange, and 3 for Teal."""


@pytest.fixture
def match():
    match = start(game, seats=5, options={"short": True})
    with match.rigged() as exchange:
        orange, teal = (team.line for team in exchange.teams)
        exchange.words = list(WORDS)
        orange.pair, orange.dead = WORDS[0:2], WORDS[2:6]
        teal.pair, teal.dead = WORDS[6:8], WORDS[8:12]
    return match


@pytest.fixture
def listening(match):
    match.play(ORANGE, Clue("night"))
    match.play(TEAL, Clue("Olympics"))
    return match


def answer(match, seats, plugs, tap):
    match.play(seats[0], *map(Plug, plugs), Tap(tap))
    for seat in seats:
        match.play(seat, LockIn(plugs, tap))


def scores(match):
    return [team["score"] for team in match.view(None)["teams"]]


def test_random_matches_show_no_fault():
    check(game, matches=4)


def test_no_heading_is_a_word_and_none_is_listed_twice():
    assert len(HEADINGS) == 360 and not HEADINGS.keys() & HEADINGS.values()


def test_each_seat_knows_only_its_own_secrets(listening):
    listening.play(2, Plug("OWL"), Tap("SNOW"))

    def known(seat):
        orange = listening.view(seat)["teams"][0]
        return [name for name in ("pair", "dead", "plugs", "tap") if orange[name]]

    assert known(ORANGE) == ["pair", "dead", "plugs", "tap"]
    assert known(4) == ["dead", "plugs", "tap"]
    assert known(TEAL) == known(3) == known(None) == []
    assert chat(listening.state, 2) == {"your team": [0, 2, 4]}
    assert chat(listening.state, ORANGE) == {}


@pytest.mark.parametrize(
    "word", ["", "two words", "4", "x" * 21, "owls", "ｏｗｌ", "o-w-l", "rive"]
)
def test_a_clue_is_one_word_that_is_not_on_the_board(match, word):
    match.refuses(ORANGE, Clue(word))


@pytest.mark.parametrize("word", [" o'clock ", "ночь", "रात", "debate"])
def test_a_clue_may_be_in_any_script(match, word):
    match.play(ORANGE, Clue(word))
    match.play(TEAL, Stuck())
    assert [x["clue"] for x in match.view(3)["teams"]] == [word.strip().upper(), "WEATHER"]


def test_connecting_tapping_and_a_decoy_all_score(listening):
    answer(listening, [2, 4], ["OWL", "MOON"], "GOLD")
    answer(listening, [3], ["SNOW", "KITE"], "BAT")
    assert scores(listening) == [4 + 2 + 1, 1]


def test_a_change_undoes_the_locks_and_nobody_accepts_what_they_have_not_seen(listening):
    listening.refuses(2, Plug("BAT"), "dead_line")
    answer(listening, [2], ["OWL", "MOON"], "GOLD")
    assert set(listening.waiting) == {3, 4}
    listening.play(4, Unplug("OWL"), Plug("KEY"))
    assert set(listening.waiting) == {2, 3, 4}
    listening.refuses(2, LockIn(["OWL", "MOON"], "GOLD"), "changed")


def test_the_deadline_runs_on_and_what_is_plugged_in_then_counts(listening):
    listening.wait(119)
    listening.play(2, Plug("OWL"), Plug("MOON"))
    listening.wait(2)
    assert listening.view(None)["teams"][0]["earned"]["connected"] == 4


def test_a_bot_can_only_be_stuck_or_go_along_with_its_team(match):
    assert match.legal(ORANGE) == [Stuck()]
    match.time_out()
    match.play(2, Plug("OWL"))
    assert match.legal(4) == [LockIn(["OWL"], None)]


def test_a_stuck_operator_hands_over_unless_the_team_is_of_two(match):
    match.time_out()
    match.time_out()
    assert list(match.time_out()) == [TookOver("Orange", 2)]
    assert set(match.waiting) == {2, TEAL}


def test_the_last_round_counts_double_and_the_whole_team_wins(listening):
    answer(listening, [2, 4], ["OWL", "KEY"], "OWL")
    answer(listening, [3], ["OWL", "MOON"], "SNOW")
    for seat in range(5):
        listening.play(seat, Ready())
    listening.time_out()
    orange, teal = (team.line for team in listening.state.teams)

    def harmless(line):
        return next(x for x in listening.state.words if x not in line.pair + line.dead)

    wrong = [x for x in listening.state.words if x not in orange.pair + orange.dead]
    answer(listening, [2, 4], wrong[:2], harmless(teal))
    answer(listening, [3], list(teal.pair), harmless(orange))
    assert scores(listening) == [1, 8]
    assert list(listening.result.winners) == [1, 3]
