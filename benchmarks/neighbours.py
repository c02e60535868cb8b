"""What an ordinary match feels of costly work beside it, on a server with one core."""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from benchmarks.hopper import Bot, watch
from benchmarks.machine import LOAD_CORE, SERVER_CORE, allow_open_files, hardware, on_core
from benchmarks.report import figure, percentile, table
from benchmarks.servers import ENDLESS
from tests.serving import Player, Server, parlour

SETTINGS = """
unfinished_matches = 1000
starting_chips = 1_000_000_000
[hopper]
max_racers = 1000
width = 101
height = 101
"""
_WON_IN_FIVE = (0, 3, 1, 4, 2)

Nuisance = Callable[[Server], Awaitable[None]]


class Endless:
    def __init__(self, server: Server) -> None:
        self.players = server.player("Ada"), server.player("Bo")
        self.id = self.players[0].create("endless")
        self.players[1].join(self.id)
        self._moves = itertools.count()

    def move(self) -> None:
        made = next(self._moves)
        reply = self.players[made % 2].move(self.id, "place", cell=_WON_IN_FIVE[made % 5])
        assert reply.status_code == 200, reply.text


async def _read_twenty_a_second(player: Player, path: str) -> None:
    """With up to twenty in flight, as from as many browsers."""

    async def read_each_second(delay: float) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", player.server.port)
        request = f"GET {path} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {player.token}\r\n\r\n"
        await asyncio.sleep(delay)
        while True:
            sent = time.monotonic()
            writer.write(request.encode())
            head = await reader.readuntil(b"\r\n\r\n")
            assert head[9:12] == b"200", head
            await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            await asyncio.sleep(sent + 1 - time.monotonic())

    _ready.set()
    await asyncio.gather(*(read_each_second(n / 20) for n in range(20)))


async def nothing(server: Server) -> None:
    _ready.set()
    await asyncio.Event().wait()


async def lists(server: Server) -> None:
    owner, other = server.player(), server.player()
    for _ in range(100):
        other.join(owner.create("splendor", seats=2))
    await _read_twenty_a_second(owner, "/api/matches?status=playing&limit=100")


async def replays(server: Server) -> None:
    match = Endless(server)
    for _ in range(2000):
        match.move()
    match.players[0].post(f"/api/matches/{match.id}/resign")
    await _read_twenty_a_second(match.players[0], f"/matches/{match.id}/replay?step=2000")


async def deals(server: Server) -> None:
    words = ["".join(each) for each in itertools.product("abcde", repeat=4)]
    pairs = itertools.islice(itertools.product(words, repeat=2), 200_000)
    (file := server.folder / "phrases.txt").write_text("\n".join(map(" ".join, pairs)))
    parlour("hangman", "import", file, "--db", server.db, check=True)
    player = server.player()
    while True:
        match_id = player.create("hangman", options={"tier": "short"})
        player.post(f"/api/matches/{match_id}/resign")
        _ready.set()
        await asyncio.sleep(0.05)


async def large_state(server: Server) -> None:
    player = server.player()
    match_id = player.create("large")
    while True:
        assert player.move(match_id, "shift").status_code == 200
        _ready.set()


async def racers(server: Server) -> None:
    async def hop_each_second(bot: Bot, x: int, delay: float) -> None:
        await asyncio.sleep(delay)
        for direction in itertools.cycle(("right", "left") if x < 50 else ("left", "right")):
            status, reply = await bot.call(f"POST /player/{bot.id}/move/{direction}")
            assert status in (201, 409), reply
            await asyncio.sleep(1)

    hopping = [asyncio.create_task(watch(server.port, [0], 0))]
    for number in range(1000):
        await (bot := Bot()).connect(server.port)
        _, joined = await bot.call("POST /game", json.dumps({"player_name": f"Bot {number}"}))
        bot.id, x = joined["player"]["id"], joined["player"]["position"]["x"]
        hopping.append(asyncio.create_task(hop_each_second(bot, x, number / 1000)))
    _ready.set()
    await asyncio.gather(*hopping)


NUISANCES: dict[str, Nuisance] = {
    "Nothing": nothing,
    "Twenty lists of 100 Splendor matches a second": lists,
    "Twenty replays of 2,000 steps a second": replays,
    "Deals from 200,000 phrases": deals,
    "A state of 30,000 records, moved without pause": large_state,
    "1,000 racers who each hop once a second, and a screen": racers,
}
_forks = multiprocessing.get_context("fork")
_ready = _forks.Event()


def measure(nuisance: Nuisance, seconds: float) -> list[float]:
    """The milliseconds of each move, made over HTTP a fiftieth of a second after the last."""
    games = "--game", ENDLESS, "--game", ENDLESS.with_name("large.py")
    with tempfile.TemporaryDirectory() as folder:
        with on_core(SERVER_CORE):
            server = Server(Path(folder), "--unlimited", *games, config=SETTINGS).start()
        beside = _forks.Process(target=lambda: asyncio.run(nuisance(server)))
        try:
            with on_core(LOAD_CORE):
                _ready.clear()
                beside.start()
                while not _ready.wait(0.2):
                    assert beside.is_alive()
                match, waits, ends = Endless(server), [], time.monotonic() + seconds
                while (sent := time.monotonic()) < ends:
                    match.move()
                    waits.append((time.monotonic() - sent) * 1000)
                    time.sleep(0.02)
                assert beside.is_alive()
        finally:
            beside.kill()
            server.kill()
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("only", nargs="*", help=", ".join(n.__name__ for n in NUISANCES.values()))
    asked = parser.parse_args()
    allow_open_files(4000)
    rows = []
    for name, nuisance in NUISANCES.items():
        if nuisance.__name__ in asked.only or not asked.only:
            waits = measure(nuisance, asked.seconds)
            rows.append([name, *(figure(percentile(waits, each)) for each in (50, 99))])
    print(table(["Beside", "Median, ms", "p99, ms"], rows, [f"Hardware: {hardware()}"]))


if __name__ == "__main__":
    main()
