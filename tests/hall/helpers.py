import asyncio
from collections import Counter

from parlour import Game, ask, flow
from parlour.hall import replays
from parlour.hall.audit import audit_hall
from parlour.hall.errors import Refused
from parlour.hall.lobby import NewTable
from parlour.hall.pictures import picture_of
from parlour.hall.table.viewer import Viewer
from parlour.hall.time import SECOND
from parlour.store.matches import load_matches
from parlour.store.players import player_by_id
from tests.sample_games import Pace, Say, Tally, view

TICK = 1 / SECOND
"""The least time that a hall can tell, in seconds."""


class Clock:
    """A wall clock that stands still until it is moved. PostgreSQL keeps its own, so use SQLite."""

    def __init__(self):
        self._now = 1_800_000_000 * SECOND

    def __call__(self):
        return self._now

    def jump(self, seconds):
        """Nothing else runs meanwhile. A hall takes more than a second for a stall."""
        self._now += round(seconds * SECOND)

    async def run(self, hall, seconds):
        """Lets time pass with the heart beating, so that all of it counts as hall time."""
        while seconds > 0:
            self.jump(min(seconds, 1))
            await hall.time.beat()
            seconds -= 1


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


def picture_at(update, seat):
    """What the player in a seat is sent, or with None a stranger."""
    holder = None if seat is None else update.table.seats[seat].holder
    return picture_of(update, Viewer.of(update.table, holder))


def replay(hall, update, step, player=None):
    return replays.replay_for(hall, update, Viewer.of(update.table, player and player.id), step)


async def chips_of(hall, player):
    return (await hall.database.read(player_by_id(player.id))).chips


async def stored(hall, match_id):
    return (await hall.database.read(load_matches([match_id])))[match_id][0]


async def wait_until_stored(hall, match_id, condition):
    """Reads the database and not the hall, which would take that as a cue to set a timer."""
    async with asyncio.timeout(20):
        while not condition(await stored(hall, match_id)):
            await asyncio.sleep(0.01)


async def said_and_timeouts(hall, match_id):
    seen = await view_of(hall, match_id)
    return seen["said"], seen["timeouts"]


async def assert_sound(hall):
    assert (await audit_hall(hall)).faults == []


async def watching(hall, match_id, holder=None):
    """A queue of the match's later updates."""
    queue = asyncio.Queue()
    await hall.watch(match_id, queue.put_nowait, holder)
    return queue


async def next_of(queue):
    return await asyncio.wait_for(queue.get(), 20)


@flow
async def count(tally):
    await ask("renamed", 0, Say, timeout=tally.limit)
    raise KeyError


edited = Game(
    "count",
    seats=1,
    options=Pace,
    setup=lambda deal: Tally(limit=deal.options.limit),
    play=count,
    view=view,
)
"""The sample game with rules that its saves do not fit, and whose timeout raises."""
