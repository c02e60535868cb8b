import asyncio
from collections import Counter

from parlour.hall.audit import audit_hall
from parlour.hall.errors import Refused
from parlour.hall.lobby import NewTable
from parlour.store.players import player_by_id


async def people(hall, count):
    return [(await hall.players.add(f"Player {n}"))[0] for n in range(count)]


async def table_for(hall, count=1, game="count", **asked):
    """A started match's id, and its players."""
    players = await people(hall, count)
    match_id = (await hall.lobby.create(players[0], NewTable(game, count, **asked))).table.id
    for player in players[1:]:
        await hall.lobby.join(match_id, player)
    return match_id, *players


def say(hall, match_id, player, n=1, key=None, seq=None):
    return hall.move(match_id, player.id, {"type": "say", "n": n}, key, seq)


async def code_of(request):
    try:
        await request
    except Refused as refusal:
        return refusal.code
    return "ok"


async def codes_of(requests):
    return Counter(await asyncio.gather(*map(code_of, requests)))


async def view_of(hall, match_id, seat=0):
    return (await hall.look(match_id)).view(seat)


async def chips_of(hall, player):
    return (await hall.database.read(player_by_id(player.id))).chips


async def assert_sound(hall):
    assert (await audit_hall(hall)).faults == []


async def watching(hall, match_id, holder=None):
    """A queue of the match's later updates."""
    queue = asyncio.Queue()
    await hall.watch(match_id, queue.put_nowait, holder)
    return queue


async def next_of(queue):
    return await asyncio.wait_for(queue.get(), 20)
