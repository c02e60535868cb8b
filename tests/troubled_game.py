"""A game with whichever bug its table asks for."""

import asyncio
import sys
import time

from msgspec import Struct

from parlour import Event, Game, Move, Result, State, ask, flow


class Options(Struct, frozen=True):
    bug: str = ""
    limit: float | None = None
    bet: int = 0


class House(Struct):
    pass


class Trouble(State):
    bug: str
    limit: float | None
    seats: int
    steps: int = 0
    ballast: str = ""


class Go(Move):
    way: int = 0


class Shout(Event):
    text: str


def trip(bug):
    while bug == "loop":
        pass
    if bug == "sleep":
        time.sleep(600)
    if bug == "exit":
        sys.exit(1)


def ways(trouble):
    assert not (trouble.bug == "options" and trouble.steps)
    return [Go(0), Go(1)]


@flow
async def play(trouble):
    while True:
        seat = trouble.steps % trouble.seats
        await ask("go", seat, Go, options=lambda: ways(trouble), timeout=trouble.limit)
        trip(trouble.bug)
        trouble.steps += 1
        if trouble.bug == "ante":
            trouble.raise_stake(seat, 400)
        if trouble.bug == "shout":
            trouble.emit(Shout("x" * 2_000_000))
        if trouble.bug == "lavish":
            return Result([0], {0: 10**14})
        if trouble.bug == "grow":
            trouble.ballast += "x" * 600_000
        if trouble.bug in ("unstorable", "unmet"):
            return Result([0])


async def provide(supply):
    if supply.options.bug == "thread":
        asyncio.get_running_loop().run_in_executor(None, time.sleep, 600)
    trip(supply.options.bug.removeprefix("provider ") if "provider" in supply.options.bug else "")
    return House()


game = Game(
    "troubled",
    seats=(1, 2),
    options=Options,
    house=House,
    provider=provide,
    stake=lambda options: options.bet,
    setup=lambda deal: Trouble(deal.options.bug, deal.options.limit, deal.seats),
    play=play,
    view=lambda trouble, seat: {"steps": trouble.steps},
    unmet=lambda trouble: {"unstorable": ["\ud800"], "unmet": [Go()]}.get(trouble.bug, []),
    resample=lambda trouble, seat, rng: None,
    evaluate=lambda trouble, seat: trip("loop" if trouble.bug == "evaluate" else "") or 0.5,
)
