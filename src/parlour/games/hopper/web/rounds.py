"""Rounds as they are stored: matches whose ids are derived from 1, 2, 3 and so on.

Nothing else is written, so servers that share a database agree on the current round, and a prize
is on record from the commit in which it was picked.
"""

from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct

from parlour.games.hopper.rules import Picked
from parlour.games.hopper.settings import Product
from parlour.plugin import House


class Prize(Struct):
    round: int
    at: datetime
    winner: str
    product: Product
    moves: int


def round_id(house: House, number: int) -> str:
    return house.secret_id("hopper", str(number))


async def last_round(house: House, known: int = 0) -> int:
    """The highest number in use, or 0. The search starts from a round that is `known` to exist."""
    last, stride = known, 1
    while stride:
        if await house.matches.peek(round_id(house, last + stride)):
            last, stride = last + stride, stride * 2
        else:
            stride //= 2
    return last


async def prizes_of(house: House, numbers: Iterable[int]) -> list[Prize]:
    return [prize for number in numbers if (prize := await _prize(house, number))]


async def _prize(house: House, number: int) -> Prize | None:
    stored = await house.matches.peek(round_id(house, number))
    if stored is None or stored.result is None:
        return None
    for event in await house.matches.events(stored.id, stored.seq, None):
        picked = msgspec.convert(event, Picked) if event["type"] == "picked" else None
        if picked and picked.product:
            winner = stored.seated(picked.seat).name
            return Prize(number, picked.at, winner, picked.product, picked.racer.moves)
    return None


async def prune_round(house: House, number: int) -> int:
    """Drops all of a round's log but its last step, which holds the prize. Gives the count."""
    stored = await house.matches.peek(round_id(house, number))
    if stored is None or stored.seq <= 2:
        return 0
    return await house.matches.forget_steps(stored.id, stored.seq)
