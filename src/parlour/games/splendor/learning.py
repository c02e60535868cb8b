"""Splendor as numbers, for a learning environment. They mean the same at a table of any size."""

from itertools import combinations
from typing import Any

from parlour import Move
from parlour.games.splendor.moves import Buy, ChooseNoble, Reserve, ReserveTop, TakeThree
from parlour.games.splendor.pieces import (
    CARDS,
    COLORS,
    MOST_RESERVED,
    MOST_TOKENS,
    NOBLES,
    PILE_FOR_SEATS,
    POINTS_TO_END,
    TIERS,
    TOKENS,
)

MOST_SEATS = max(PILE_FOR_SEATS)

# The other moves are bounded by their types.
ACTIONS: list[Move] = [
    *(TakeThree(colors) for count in (3, 2, 1) for colors in combinations(COLORS, count)),
    *map(Buy, CARDS),
    *map(Reserve, CARDS),
    *map(ReserveTop, TIERS),
    *map(ChooseNoble, NOBLES),
]


def observation(view: dict[str, Any], seat: int) -> list[float]:
    """Returns a view as numbers. Players come in the order of play, the observer first."""
    players = view["players"][seat:] + view["players"][:seat]
    numbers: list[float] = [seat == each for each in range(MOST_SEATS)]
    numbers += [view["bank"][token] / MOST_TOKENS for token in TOKENS]
    numbers += [size / len(CARDS) for size in view["deck_sizes"]]
    numbers += [noble in view["nobles"] for noble in NOBLES]

    holdings = [_holdings(player) for player in players]
    for each in holdings + [[0.0] * len(holdings[0])] * (MOST_SEATS - len(players)):
        numbers += each

    face_up = {card for row in view["table"] for card in row}
    own = {held["card"] for held in players[0]["reserved"]}
    rivals = {held["card"] for player in players[1:] for held in player["reserved"]}
    for cards in (face_up, own, rivals):
        numbers += [card in cards for card in CARDS]
    short = {int(card): price["short"] / MOST_TOKENS for card, price in view["prices"].items()}
    return numbers + [short.get(card, 0) for card in CARDS]


def _holdings(player: dict[str, Any]) -> list[float]:
    reserved = [held["tier"] for held in player["reserved"]]
    return [
        1,  # The seat is taken.
        player["points"] / POINTS_TO_END,
        *(player["tokens"][token] / MOST_TOKENS for token in TOKENS),
        *(player["bonuses"][color] / MOST_TOKENS for color in COLORS),
        *(reserved.count(tier) / MOST_RESERVED for tier in TIERS),
    ]
