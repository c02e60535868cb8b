"""What comes in the box."""

import csv
from pathlib import Path
from typing import Literal

from msgspec import Struct

Color = Literal["white", "blue", "green", "red", "black"]
Token = Literal[Color, "gold"]

COLORS: tuple[Color, ...] = ("white", "blue", "green", "red", "black")
TOKENS: tuple[Token, ...] = (*COLORS, "gold")
TIERS = (1, 2, 3)

PILE_FOR_SEATS = {2: 4, 3: 5, 4: 7}
GOLD_PILE = 5
CARDS_IN_A_ROW = 4

PILE_TO_TAKE_TWO = 4
MOST_RESERVED = 3
MOST_TOKENS = 10
POINTS_TO_END = 15


class Card(Struct, frozen=True):
    """A `Card` is a development card: what it costs, and the bonus and points that it gives."""

    tier: int
    bonus: Color
    points: int
    cost: dict[Color, int]


class Noble(Struct, frozen=True):
    """A `Noble` visits a player who has the bonuses that it `needs`."""

    points: int
    needs: dict[Color, int]


def _rows(file: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(file).read_text("utf-8").splitlines()))


def _amounts(row: dict[str, str]) -> dict[Color, int]:
    return {color: int(row[color]) for color in COLORS if row[color] != "0"}


CARDS = {
    int(row["id"]): Card(
        int(row["tier"]), COLORS[COLORS.index(row["bonus"])], int(row["points"]), _amounts(row)
    )
    for row in _rows("cards.csv")
}
NOBLES = {int(row["id"]): Noble(int(row["points"]), _amounts(row)) for row in _rows("nobles.csv")}
DECKS = {tier: tuple(card for card in CARDS if CARDS[card].tier == tier) for tier in TIERS}


def _most_first(amounts: dict[Color, int]) -> tuple[tuple[Color, int], ...]:
    return tuple(sorted(amounts.items(), key=lambda each: -each[1]))


# In the order that soonest shows what a player lacks, since bots ask a million times.
COSTS = {number: _most_first(card.cost) for number, card in CARDS.items()}
NEEDS = {number: _most_first(noble.needs) for number, noble in NOBLES.items()}
