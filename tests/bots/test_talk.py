"""Bots at ongoing waits, in teams, and with amounts and drawings."""

import pytest

from parlour.bots import Search, choose, find_bot
from parlour.bots.arena import play_game
from parlour.bots.ongoing import MOST_AMONG_BOTS, MOST_AMONG_PEOPLE, Pacing
from parlour.testing import check
from tests.talking_games import Done, Pick, choosing, sketching, stall

RANDOM = find_bot("random")


def said(game, seat, people):
    """All that a bot which would never stop says, until it keeps quiet or the match ends."""
    match, pacing, moves = game.start()[0], Pacing(), []
    while move := pacing.choose(game.bots["chatty"], match, seat, 0, people=people):
        match, _ = match.apply(seat, move, match.now)
        moves.append(move)
        if match.result or len(moves) == 100:
            break
    return moves


@pytest.mark.parametrize(
    ("terms", "people", "picks", "ends"),
    [
        ({"closers": [0]}, [0], MOST_AMONG_PEOPLE, False),
        ({"closers": [0, 1]}, [0], MOST_AMONG_PEOPLE, False),
        ({"closers": [1]}, [0], MOST_AMONG_PEOPLE, True),
        ({"closers": [0, 1]}, [], MOST_AMONG_BOTS, True),
        ({"closers": [], "timeout": 60}, [], MOST_AMONG_BOTS, False),
        ({"closers": [0]}, [], 100, False),
    ],
)
def test_a_bot_that_has_had_its_say_ends_the_wait_or_leaves_that_to_others(
    terms, people, picks, ends
):
    assert said(choosing("sides", **terms), 1, people) == [Pick(True)] * picks + [Done()] * ends


@pytest.mark.parametrize("terms", [{"closers": [2]}, {"closers": [], "timeout": 60}])
def test_the_arena_finishes_with_bots_that_would_never_stop(terms):
    game = choosing("sides", **terms)
    assert play_game(game, [game.bots["chatty"]] * 3, 0).winners == [0]


def test_in_a_playout_the_seats_take_turns_until_the_deadline_is_let_pass():
    world, movers = choosing("sides", timeout=60).start()[0].playout(0), []
    while (seat := world.to_move) is not None:
        movers.append(seat)
        world = world.clone()
        world.play(seat, Pick(True))
    assert movers == [0, 1, 2] * 3 and world.time_out() and world.result


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_search_takes_the_amounts_that_win_for_its_team(seed):
    assert choose(Search(400), stall.start()[0], 1, seed, 60).goods["gold"] >= 5


def test_bots_make_drawings_up():
    match, _ = sketching.start()
    first, again, other = (choose(RANDOM, match, 0, seed) for seed in (1, 1, 2))
    assert first == again != other and first.picture.strokes
    assert play_game(sketching, [RANDOM, Search(5)], 0).winners == [0]


@pytest.mark.parametrize("game", [stall, sketching])
def test_check_passes_them(game):
    check(game, matches=2)
