"""The protocol's JSON."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid5

from msgspec import Struct, field

from parlour.games.hopper.settings import MOST_RACERS, Plan, Product


class Position(Struct):
    x: int
    y: int


class Board(Struct):
    width: int
    height: int


class Destination(Struct):
    position: Position


class Hopper(Struct):
    """A racer. The protocol calls it a player."""

    id: str
    name: str
    position: Position
    move_count: int
    move_attempt_count: int


class ShownHopper(Hopper):
    state: str
    active: bool


class Entrant(Struct):
    player_name: str


class Purchase(Struct):
    product_id: str


class Entered(Struct):
    board: Board
    destination: Destination
    player: Hopper


class Whereabouts(Struct):
    player: Hopper


class Overview(Struct):
    player_id: str | None = field(name="playerId")
    board: Board
    destination_position: Position = field(name="destinationPosition")
    player_position: Position | None = field(name="playerPosition")
    destination: Destination


class Products(Struct):
    products: tuple[Product, ...]


class Purchased(Struct):
    product: Product


def board_of(plan: Plan) -> tuple[Board, Destination]:
    return Board(plan.width, plan.height), Destination(Position(*plan.destination))


def hopper(racer_id: str, name: str, racer: Mapping[str, Any]) -> Hopper:
    """`racer` is as a view or an event gives it."""
    position = Position(racer["x"], racer["y"])
    return Hopper(racer_id, name, position, racer["moves"], racer["attempts"])


def shown_hopper(shown_id: str, name: str, racer: Mapping[str, Any]) -> ShownHopper:
    position, state = Position(racer["x"], racer["y"]), racer["state"]
    counts = racer["moves"], racer["attempts"]
    return ShownHopper(shown_id, name, position, *counts, state, state != "INACTIVE")


@lru_cache(MOST_RACERS)
def alias_of(racer_id: str) -> str:
    """A hash of the id, from which the id cannot be worked out."""
    return str(uuid5(UUID(racer_id), "alias"))
