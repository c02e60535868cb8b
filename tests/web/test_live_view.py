"""`LiveView` and `Pace`, on a socket whose client reads only when the test lets it."""

import asyncio
import json
from contextlib import closing

import pytest

from parlour.games.tictactoe import game
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.plugin import Refused, Seat
from parlour.plugin.web import LiveView, Pace, Server, Socket
from parlour.web.site.shared import Site


class Client:
    def __init__(self, house, site):
        self.socket = Socket({}, None, self._send, site.socket_writer)
        self.socket.server = house
        self._messages = asyncio.Queue(1)

    async def _send(self, message):
        await self._messages.put(json.loads(message["text"]))

    async def read(self, count=1):
        async with asyncio.timeout(10):
            return [await self._messages.get() for _ in range(count)]

    async def stall(self):
        """After this, nothing more is written until the client has read twice."""
        self.socket.post({})
        self.socket.post({})
        while self.socket.backlog:
            await asyncio.sleep(0)


@pytest.fixture
async def site(tmp_path):
    async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), [game]) as hall:
        yield Site(hall, {}, None, None, False)


@pytest.fixture
async def house(site):
    house = Server(site, game)
    for id in "ab":
        await house.matches.create([Seat("0", "Ada"), Seat("1", "Bo")], id=id)
    return house


async def play(site, house, id, moves):
    for _ in range(moves):
        match = (await site.hall.look(id)).table.match
        seat = match.waiting[0].seat
        await house.matches.move(id, str(seat), match.legal(seat)[0])


@pytest.mark.parametrize("pause", [0, 0.01])
async def test_a_slow_client_hears_of_every_step_and_gets_one_drawing(site, house, pause):
    client = Client(house, site)
    first = (await house.matches.get("a")).seq

    def draw(step):
        return ["drawn", step and step.seq - first]

    with LiveView(client.socket, draw, tell=lambda x: ["told", x.seq - first], pause=pause) as view:
        await view.follow("a")
        assert await client.read() == [["drawn", None]]
        await client.stall()
        await play(site, house, "a", 3)
        assert await client.read(5) == [{}, {}, ["told", 1], ["told", 2], ["drawn", 3]]


async def test_it_follows_just_the_matches_last_named_until_it_is_closed(site, house):
    client = Client(house, site)
    with LiveView(client.socket, lambda step: [*view.matches]) as view:
        await view.follow("a", "b")
        assert await client.read() == [["a", "b"]]
        await view.follow("b")
        assert await client.read() == [["b"]]
        assert site.hall.audience.matches() == ["b"]
        with pytest.raises(Refused) as refusal:
            await view.follow("b", "unknown")
        assert refusal.value.status == 404
    assert site.hall.audience.matches() == []


async def test_sockets_share_what_is_drawn_once_for_a_step(site, house):
    clients, drawings = [Client(house, site) for _ in range(2)], iter(range(10))

    def draw(step):
        return [step and house.once(step, "board", lambda: next(drawings))]

    with LiveView(clients[0].socket, draw) as one, LiveView(clients[1].socket, draw) as other:
        await one.follow("a")
        await other.follow("a")
        for expected in (None, 0, 1):
            assert [await client.read() for client in clients] == [[[expected]]] * 2
            await play(site, house, "a", 1)


@pytest.mark.slow
async def test_a_pace_merges_requests_and_keeps_its_beat():
    loop, calls = asyncio.get_running_loop(), []
    began = loop.time()
    with closing(Pace(0.02, lambda: calls.append(loop.time()))) as pace:
        while len(calls) < 5:
            pace.ask()
            await asyncio.sleep(0)
        assert calls[-1] - began > 4 * 0.02 - 0.005
        pace.ask()
    await asyncio.sleep(0.05)
    assert len(calls) == 5
