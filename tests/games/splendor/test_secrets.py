import pytest

from parlour.bots import Search, choose, find_bot
from parlour.games.splendor import game
from tests.games.splendor.helpers import IN_ORDER, NOW, move, pieces, play, position, refusal, take

REORDERED = [deck[:5] + deck[:4:-1] for deck in IN_ORDER]
"""The same face-up cards and top card, over decks in another order."""
OTHER_TOP = [deck[:4] + deck[:3:-1] for deck in IN_ORDER]
BLIND = move("reserve_top", tier=2)


def as_seen_by(seat, decks, seed):
    """Seat 0 reserves blind, and then it is seat 1's turn."""
    match, _ = game.start(2, house={"decks": decks, "nobles": [0, 1, 2]}, seed=seed)
    match, events = match.apply(0, BLIND, NOW)
    return match, (match.view(seat), events.seen_by(seat), match.waiting, match.legal(1))


@pytest.mark.parametrize("decks", [REORDERED, OTHER_TOP], ids=["deck order", "blind reserve"])
def test_what_a_seat_has_not_seen_changes_neither_its_view_its_events_nor_its_bot(decks):
    assert as_seen_by(None, IN_ORDER, 1)[1] == as_seen_by(None, decks, 2)[1]
    (one, seen_in_one), (other, seen_in_other) = as_seen_by(1, IN_ORDER, 1), as_seen_by(1, decks, 2)
    assert one.state != other.state
    assert seen_in_one == seen_in_other
    for seed in range(3):
        assert one.playout(1, seed).state == other.playout(1, seed).state
        for bot in (find_bot("random"), Search(iterations=60), game.bots["easy"]):
            assert choose(bot, one, 1, seed, seconds=60) == choose(bot, other, 1, seed, seconds=60)


def test_the_holder_alone_sees_a_blind_reserve():
    match, events = position().apply(0, BLIND, NOW)
    assert [event.card for event in events.seen_by(0)] == [None, 44]
    assert match.view(0)["players"][0]["reserved"] == [{"tier": 2, "card": 44}]
    assert match.view(1)["players"][0]["reserved"] == [{"tier": 2, "card": None}]


def test_a_card_reserved_from_the_table_stays_in_sight():
    match = play(position(), move("reserve", card=70))
    assert match.view(None)["players"][0]["reserved"] == [{"tier": 3, "card": 70}]


def test_a_refusal_does_not_tell_where_a_card_is_hidden():
    match = play(position(), BLIND)
    assert refusal(match, move("buy", card=44)) == refusal(match, move("buy", card=45))


def test_an_imagined_table_keeps_what_the_seat_has_seen_and_varies_the_rest():
    match = play(position(), BLIND, BLIND, move("reserve", card=0), take("red", "blue", "white"))
    worlds = [match.playout(0, seed).state for seed in range(10)]
    for world in worlds:
        assert pieces(world) == pieces(match.state)
        assert game.view(world, 0) == game.view(match.state, 0)
    assert len({world.players[1].reserved for world in worlds}) > 1
    assert len({tuple(world.decks) for world in worlds}) == 10
