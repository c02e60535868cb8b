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
from parlour.hall import history
from parlour.hall.hall import Hall
from parlour.store import matches
from parlour.store.database import Query


class Prize(Struct):
    round: int
    at: datetime
    winner: str
    product: Product
    moves: int


def round_id(hall: Hall, number: int) -> str:
    return hall.ids.derived("hopper", str(number))


def _stored(hall: Hall, number: int) -> Query[matches.Stored | None]:
    match_id = round_id(hall, number)
    return (yield from matches.load_matches([match_id])).get(match_id)


async def last_round(hall: Hall, known: int = 0) -> int:
    """The highest number in use, or 0. The search starts from a round that is `known` to exist."""

    def search() -> Query[int]:
        last, stride = known, 1
        while stride:
            if (yield from _stored(hall, last + stride)):
                last, stride = last + stride, stride * 2
            else:
                stride //= 2
        return last

    return await hall.database.read(search())


async def prizes_of(hall: Hall, numbers: Iterable[int]) -> list[Prize]:
    found = [await hall.database.read(_prize(hall, number)) for number in numbers]
    return [prize for prize in found if prize]


def _prize(hall: Hall, number: int) -> Query[Prize | None]:
    stored = yield from _stored(hall, number)
    if stored is None or stored[0].result is None:
        return None
    row, seats = stored
    for entry in (yield from matches.entries_after(row.id, row.seq - 1, 1)):
        for event, _ in history.events_in(entry):
            picked = msgspec.convert(event, Picked) if event["type"] == "picked" else None
            if picked and picked.product:
                winner = seats[picked.seat].name
                return Prize(number, picked.at, winner, picked.product, picked.racer.moves)
    return None


async def prune_round(hall: Hall, number: int) -> int:
    """Drops all of a round's log but its last step, which holds the prize. Gives the count."""
    stored = await hall.database.read(_stored(hall, number))
    total = 0
    if stored is not None and stored[0].seq > 2:
        while dropped := await hall.database.write(matches.prune_log(stored[0].id, stored[0].seq)):
            total += dropped
    return total
