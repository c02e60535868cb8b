"""A game whose plugin loops, computes for long, or fails to start."""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from litestar import get, post

from parlour import Game, Move, State, ask, flow
from parlour.engine import watchdog
from parlour.plugin import Plugin

progress = {"slices": 0, "stopped": 0, "finished": 0}
breaking = asyncio.Event()


class Nothing(State):
    pass


class Pass(Move):
    pass


@flow
async def play(state):
    await ask("pass", 0, Pass)


def spin(*_):
    while True:
        pass


async def work(slices):
    try:
        for _ in range(slices):
            progress["slices"] += 1
            await asyncio.sleep(0.01)
    except asyncio.CancelledError:
        progress["stopped"] += 1
        raise
    progress["finished"] += 1


@get("/troubled/loop")
async def loop() -> None:
    spin()


@get("/troubled/loop-in-a-task")
async def loop_in_a_task() -> None:
    async def child():
        spin()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(child())


@get("/troubled/long")
async def long_read() -> None:
    sum(range(2_000_000))
    await work(10**6)


@post("/troubled/long")
async def long_change() -> None:
    sum(range(2_000_000))
    await work(50)


@get("/troubled/progress")
async def so_far() -> dict[str, int]:
    return progress


async def listen(socket):
    socket.post({"ready": True})
    await socket.listen(spin)


@post("/troubled/break")
async def break_down() -> None:
    breaking.set()


async def fail_when_told():
    await breaking.wait()
    raise RuntimeError("A task broke.")


@asynccontextmanager
async def lifespan(server):
    start = os.environ.get("TROUBLED_START")
    if start == "fails":
        raise RuntimeError("No such luck.")
    watchdog.PATIENCE = 0.5
    if start == "slow":
        time.sleep(1.5)
        await asyncio.sleep(3)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(fail_when_told())
        yield


plugin = Plugin(
    routes=[loop, loop_in_a_task, long_read, long_change, so_far, break_down],
    sockets={"/troubled/socket": listen},
    lifespan=lifespan,
    home="/troubled/progress",
)
game = Game(
    "troubled",
    seats=1,
    setup=lambda deal: Nothing(),
    play=play,
    view=lambda *_: {},
    plugin=f"{__name__}:plugin",
)
