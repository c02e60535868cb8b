"""The race under load: 200 bots and 20 screens, one of them stalled, on a server with one core.

Run `python benchmarks/hopper.py` on Linux with two idle cores. It exits 1 if a mark is missed.
At the end the server is killed, and every move that was answered must be there after a restart.
"""

import argparse
import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import uvloop
from websockets.asyncio.client import connect

HOST = "127.0.0.1"
LEAST_MOVES_A_SECOND = 1500
SLOWEST_P99 = 0.250
MOST_GROWTH_MB = 5
WARM_UP = 8


class Bot:
    """HTTP on a bare socket, so that the load takes less than its core."""

    def __init__(self) -> None:
        self.id = ""
        self.attempts = 0

    async def connect(self, port: int) -> None:
        self._reader, self._writer = await asyncio.open_connection(HOST, port)

    async def call(self, request: str, body: str = "") -> tuple[int, Any]:
        head = f"{request} HTTP/1.1\r\nhost: {HOST}\r\ncontent-length: {len(body)}\r\n\r\n"
        self._writer.write((head + body).encode())
        reply = await self._reader.readuntil(b"\r\n\r\n")
        length = int(reply.partition(b"content-length: ")[2].partition(b"\r")[0])
        return int(reply[9:12]), json.loads(await self._reader.readexactly(length))

    async def pace(self, port: int, number: int, until: float, waits: list[float]) -> None:
        """Steps in and out at the border, with one move in flight, so that nobody arrives."""
        await self.connect(port)
        _, joined = await self.call("POST /game", json.dumps({"player_name": f"Bot {number}"}))
        self.id, x = joined["player"]["id"], joined["player"]["position"]["x"]
        directions = ("right", "left") if x < joined["board"]["width"] / 2 else ("left", "right")
        while (sent := time.perf_counter()) < until:
            direction = directions[self.attempts % 2]
            status, reply = await self.call(f"POST /player/{self.id}/move/{direction}")
            assert status in (201, 409), reply
            self.attempts += 1
            waits.append(time.perf_counter() - sent)

    async def lost_moves(self, port: int) -> int:
        await self.connect(port)
        status, reply = await self.call(f"GET /player/{self.id}")
        return self.attempts - int(reply["player"]["move_attempt_count"] if status == 200 else 0)


async def watch(port: int, dumps: list[int], number: int) -> None:
    async with connect(f"ws://{HOST}:{port}/hopper/feed", proxy=None) as feed:
        while True:
            await feed.recv(decode=False)
            dumps[number] += 1


def stalled_screen(port: int) -> socket.socket:
    screen = socket.create_connection((HOST, port))
    screen.sendall(
        f"GET /hopper/feed HTTP/1.1\r\nhost: {HOST}\r\nupgrade: websocket\r\n"
        "connection: upgrade\r\nsec-websocket-version: 13\r\n"
        "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    assert screen.recv(12) == b"HTTP/1.1 101"
    return screen


@contextmanager
def serving(folder: str, cores: list[int]) -> Iterator[tuple[int, int]]:
    """Gives the server's process id and port, and ends by killing it."""
    command = [sys.executable, "-m", "parlour", "serve", "--port", "0", "--feed-port", "0"]
    os.sched_setaffinity(0, cores[:1])
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        os.sched_setaffinity(0, cores[-1:])
        try:
            for line in server.stdout or ():
                if found := re.search(r"open at http://[\d.]+:(\d+)", line):
                    yield server.pid, int(found[1])
                    return
            sys.exit("The server did not start.")
        finally:
            server.kill()


def usage(pid: int) -> tuple[float, float]:
    """A process's megabytes in memory, and its seconds of processor time."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    megabytes = int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return megabytes, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def load(pid: int, port: int, bots: list[Bot], screens: int, seconds: float) -> bool:
    waits: list[float] = []
    dumps = [0] * (screens - 1)
    until = time.perf_counter() + WARM_UP + seconds
    with stalled_screen(port):
        async with asyncio.TaskGroup() as tasks:
            watching = [tasks.create_task(watch(port, dumps, n)) for n in range(len(dumps))]
            for number, bot in enumerate(bots):
                tasks.create_task(bot.pace(port, number, until, waits))
            await asyncio.sleep(WARM_UP)
            waits.clear()
            dumps[:] = [0] * len(dumps)
            began, samples = time.perf_counter(), [usage(pid)]
            for _ in range(4):
                await asyncio.sleep(seconds / 4)
                samples.append(usage(pid))
            took, timed = time.perf_counter() - began, sorted(waits)
            for task in watching:
                task.cancel()
    rate, p99 = len(timed) / took, timed[len(timed) * 99 // 100]
    memory = [megabytes for megabytes, _ in samples]
    busy = samples[-1][1] - samples[0][1]
    print(f"{rate:,.0f} moves/s; p50 {timed[len(timed) // 2] * 1e3:.0f} ms, p99 {p99 * 1e3:.0f} ms")
    print(f"server: {busy / took:.0%} of a core, {busy / len(timed) * 1e6:.0f} µs a move")
    print("memory, by quarter:", ", ".join(f"{each:.1f}" for each in memory), "MB")
    print(f"the slowest screen that reads: {min(dumps, default=0) / took:.0f} dumps/s")
    is_flat = memory[-1] - memory[0] < MOST_GROWTH_MB
    return rate >= LEAST_MOVES_A_SECOND and p99 < SLOWEST_P99 and is_flat


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--screens", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=30)
    asked = parser.parse_args()
    cores, bots = sorted(os.sched_getaffinity(0)), [Bot() for _ in range(asked.bots)]
    with tempfile.TemporaryDirectory() as folder:
        with serving(folder, cores) as (pid, port):
            met = await load(pid, port, bots, asked.screens, asked.seconds)
        with serving(folder, cores) as (_, port):
            lost = sum(await asyncio.gather(*(bot.lost_moves(port) for bot in bots)))
    print(f"after a kill: {lost} of {sum(bot.attempts for bot in bots):,} answered moves are lost")
    return 0 if met and not lost else 1


if __name__ == "__main__":
    sys.exit(uvloop.run(main()))
