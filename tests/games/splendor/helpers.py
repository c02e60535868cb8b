"""Ways to reach a position of Splendor."""

from collections import Counter
from datetime import UTC, datetime
from random import Random

import msgspec
import pytest

from parlour import IllegalMove
from parlour.games.splendor import game
from parlour.games.splendor.pieces import DECKS

NOW = datetime(2000, 1, 1, tzinfo=UTC)
IN_ORDER = [list(deck) for deck in DECKS.values()]
"""Face up: 0 to 3, 40 to 43 and 70 to 73."""


def position(*players, seats=2, decks=IN_ORDER, nobles=(0, 1, 2, 3, 4), bank=None):
    """A first turn, with the given holdings written into its save."""
    match, _ = game.start(seats, house={"decks": decks, "nobles": nobles})
    save = msgspec.json.decode(match.save())
    state = save["state"]
    for player, holdings in zip(state["players"], players, strict=False):
        for name, value in holdings.items():
            player[name] = player[name] | value if isinstance(value, dict) else value
        for token, count in player["tokens"].items():
            state["bank"][token] -= count
    state["bank"] |= bank or {}
    return game.load(msgspec.json.encode(save))


def move(kind, **fields):
    return {"type": kind, **fields}


def take(*colors):
    return move("take_three", colors=list(colors))


def play(match, *moves):
    """Makes each move for whoever is being asked."""
    for each in moves:
        match, _ = match.apply(match.waiting[0].seat, each, NOW)
    return match


def refusal(match, refused):
    with pytest.raises(IllegalMove) as caught:
        play(match, refused)
    return caught.value.code


def asked(match):
    (request,) = match.waiting
    return request.seat, request.name


def holdings(match, seat):
    return match.view(seat)["players"][seat]


def pieces(table):
    tokens, cards, nobles = Counter(table.bank), table.face_up, list(table.nobles)
    for deck in table.decks:
        cards += deck
    for player in table.players:
        tokens.update(player.tokens)
        cards += [*player.cards, *(held.card for held in player.reserved)]
        nobles += player.nobles
    return tokens, sorted(cards), sorted(nobles)


def random_positions(seats, seed):
    """Every position of one game of random moves, the last included."""
    dice = Random(seed)
    match, _ = game.start(seats, seed=seed)
    yield match
    while match.result is None:
        match = play(match, dice.choice(match.legal(match.waiting[0].seat)))
        yield match
