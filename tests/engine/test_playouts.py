"""A playout shows what a match would, and its clones go their own ways."""

from pathlib import Path

import pytest

from parlour import Rng, find_game

GAMES = ["tictactoe", "splendor", Path(__file__).parents[2] / "examples/deckbuilder"]


def play_on(playout, seed, most=400):
    """Plays at random, and gives what each mover saw."""
    rng, seen = Rng(seed), []
    while (seat := playout.to_move) is not None and len(seen) < most:
        seen.append(playout.view(seat))
        playout.play(seat, rng.choice(playout.legal(seat)))
    return seen


@pytest.mark.parametrize("name", GAMES)
def test_a_playout_begins_with_the_seats_own_view_and_requests(name):
    match, _ = find_game(name).start(seed=1)
    playout = match.playout(0, seed=2)
    assert playout.view(0) == match.view(0)
    assert playout.view(None) == match.view(None)
    assert playout.requests(0) == match.requests(0) != playout.requests(1)
    with pytest.raises(ValueError, match="no seat 7"):
        playout.view(7)


@pytest.mark.parametrize("name", GAMES)
def test_a_clone_plays_as_its_original_would_and_leaves_it_alone(name):
    playout = find_game(name).start(seed=1)[0].playout(0, seed=2)
    play_on(playout, seed=3, most=3)
    clone = playout.clone()
    assert play_on(clone, seed=4) == play_on(playout, seed=4) != []
    assert clone.result == playout.result == playout.clone().result


def test_a_clone_with_a_seed_has_the_same_present_and_another_future():
    playout = find_game(GAMES[2]).start(seed=1)[0].playout(0, seed=2)
    clone = playout.clone(seed=9)
    assert clone.state == playout.state
    assert play_on(clone, seed=4) != play_on(playout, seed=4)
