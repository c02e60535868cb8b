"""The lock's judgement of a changed type, against what a load really does."""

from typing import Any, Literal

import msgspec
import pytest
from msgspec import Struct

from parlour import Game, IncompatibleSave, State, flow, until
from parlour.engine.tools import describe_types
from parlour.kit.locking.schema import type_changes


class Card(Struct, frozen=True):
    rank: int


class Tile(Struct, frozen=True):
    rank: int


class Gem(Struct, frozen=True):
    colour: str


@flow
async def play(state):
    await until("ever")


def game_with(kind, value):
    holder = msgspec.defstruct("Holder", [("field", kind)], bases=(State,))
    return Game("g", seats=1, setup=lambda deal: holder(value), play=play, view=lambda s, seat: 0)


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        (int, 1, float),
        (float, 1.5, int),
        (int, 1, int | None),
        (int | None, None, int),
        (int, 1, int | str),
        (int, 1, Any),
        (int, 1, int | Card),
        (Literal["a"], "a", str),
        (str, "b", Literal["a"]),
        (list[int], [1], tuple[int, ...]),
        (list[int], [1], list[int | None]),
        (list[int], [1], list[str]),
        (list[int], [1], tuple[int, int]),
        (tuple[int, int], (1, 2), list[int]),
        (tuple[int, ...], (1, 2), tuple[int]),
        (tuple[int, int], (1, 2), tuple[int, int, int]),
        (dict[str, int], {"a": 1}, dict[str, float]),
        (dict[str, int], {"a": 1}, dict[int, int]),
        (dict[int, int], {1: 1}, dict[int | None, int]),
        (Card, Card(1), Card | None),
        (Card, Card(1), Tile),
        (Card, Card(1), Gem),
        (Card, Card(1), Card | Gem),
        (Card, Card(1), Any),
        (Card | Gem, Card(1), Card | Gem | Tile),
        (Card | Gem, Card(1), Tile | Gem),
        (Card | Gem, Gem("red"), Card),
    ],
    ids=str,
)
def test_the_lock_and_the_load_agree(old, value, new):
    before, after = game_with(old, value), game_with(new, None)
    try:
        after.load(before.start()[0].save())
        loads = True
    except IncompatibleSave:
        loads = False
    types = [describe_types(game, ["Holder"]) for game in (before, after)]
    assert (type_changes(*types, ["Holder"]) == []) == loads
