"""A bot never sees what its seat cannot."""

import pytest

from parlour.bots import CannotImagine, Search, choose
from parlour.games.tictactoe import game as tictactoe
from tests.bots import games
from tests.bots.games import PICKS, game_of


def imagining(turn):
    turn.imagine()
    return turn.legal[0]


def deals(game):
    return [game.start(seed=seed)[0] for seed in range(12)]


def after_each_pick(game):
    match, _ = game.start()
    return [match.apply(0, pick, match.now)[0] for pick in PICKS]


@pytest.mark.parametrize(
    ("matches", "seat", "named"),
    [
        (deals(game_of(games.guess_the_state, view=games.hidden)), 0, "the state's `number`"),
        (deals(game_of(games.guess_the_fuse)), 0, "the local `for _`"),
        (after_each_pick(game_of(games.guess_a_local)), 1, "the local `secret`"),
    ],
)
def test_a_secret_that_cannot_be_reshuffled_is_never_imagined(matches, seat, named):
    for match in matches:
        with pytest.raises(CannotImagine, match=named):
            choose(imagining, match, seat)
    assert len({choose(Search(), match, seat, seed=1) for match in matches}) == 1


@pytest.mark.parametrize(
    ("matches", "seat"),
    [
        (deals(game_of(games.guess_the_state, view=games.hidden, resample=games.reroll)), 0),
        (deals(game_of(games.guess_the_die)), 0),
        (after_each_pick(game_of(games.guess_at_once)), 1),
    ],
    ids=["the state", "the generator", "another's answer"],
)
def test_search_cannot_tell_apart_matches_that_differ_only_in_a_secret(matches, seat):
    choose(imagining, matches[0], seat)
    assert len({choose(Search(30), match, seat, seed=1, seconds=60) for match in matches}) == 1


@pytest.mark.parametrize("game", [tictactoe, game_of(games.race_to_ten), game_of(games.endless)])
def test_a_game_that_shows_everything_needs_no_resample(game):
    match, _ = game.start()
    for _ in range(5):
        seat = match.waiting[0].seat
        match, _ = match.apply(seat, choose(imagining, match, seat), match.now)
    assert match.seq == 6


def test_a_secret_that_the_view_shows_is_used():
    for match in deals(game_of(games.guess_the_state)):
        assert choose(Search(50), match, 0, seed=1, seconds=60).number == match.state.number
