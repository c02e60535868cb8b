"""`search` is guided by a game's `rollout`, which is shown only imagined worlds."""

import pytest

from parlour import FlowError
from parlour.bots import Search, choose
from tests.bots import games
from tests.bots.games import Pick, game_of

PLENTY = 60


def moves_of(search, match):
    return [choose(search, match, 0, seed, PLENTY) for seed in range(8)]


def test_a_rollout_shows_a_win_that_random_play_never_finds():
    def scholar(box, seat, legal, rng):
        return Pick(box.number % 3)  # At the first wait that is to walk away.

    unguided, _ = game_of(games.sit_the_exam).start()
    guided, _ = game_of(games.sit_the_exam, rollout=scholar).start()
    assert {*moves_of(Search(20), unguided)} == {Pick(0)}
    assert {*moves_of(Search(20), guided)} == {Pick(1)}


@pytest.mark.parametrize("iterations", [1, 30])
def test_a_rollout_that_reads_the_state_learns_no_secret(iterations):
    game = game_of(
        games.guess_the_state,
        view=games.hidden,
        resample=games.reroll,
        rollout=lambda box, seat, legal, rng: Pick(box.number),
    )
    by_secret = {match.state.number: match for match, _ in (game.start(seed=n) for n in range(20))}
    first, second, third = (moves_of(Search(iterations), match) for match in by_secret.values())
    assert first == second == third


def test_a_rollout_may_name_a_move_that_is_open_but_not_listed():
    match, _ = game_of(
        games.name_a_price, rollout=lambda *_: Pick(1234), evaluate=lambda *_: 1
    ).start()
    assert Pick(1234) not in match.legal(0)
    assert choose(Search(1), match, 0) == Pick(1234)


@pytest.mark.parametrize("answer", [Pick(7), None])
def test_a_rollout_that_gives_no_legal_move_is_reported(answer):
    match, _ = game_of(games.race_to_ten, rollout=lambda *_: answer).start()
    with pytest.raises(FlowError, match="`rollout` must return a legal move"):
        choose(Search(5), match, 0)
