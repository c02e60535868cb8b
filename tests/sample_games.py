"""Small games, each with one trait that the engine or the hall must get right."""

from typing import Any

from msgspec import Struct

from parlour import (
    Anytime,
    Event,
    Game,
    Move,
    Result,
    State,
    ask,
    ask_all,
    flow,
    require,
)

SECRET = "the-marked-secret"


class Tally(State):
    seats: int = 1
    limit: float | None = None
    said: list[int] = []
    timeouts: int = 0
    waves: int = 0
    secret: str = SECRET
    junk: Any = None


class Say(Move):
    n: int = 0


class Wave(Move):
    pass


class Said(Event):
    n: int


class Whisper(Event):
    text: str


class TimedOut(Event):
    pass


class Pace(Struct):
    limit: float | None = None
    bet: int = 0


END, REFUSE, CRASH, UNSAVABLE, BLIND, DOUBLE, SPIN = range(-1, -8, -1)


def spin():
    while True:
        pass


@flow
async def count(tally):
    """Seats take turns to say a number. Negative ones end the match, or go wrong."""
    while True:
        seat = len(tally.said) % tally.seats
        said = await ask(
            "say", seat, Say, options=lambda: [Say(1)], check=lambda _: True, timeout=tally.limit
        )
        if said is None:
            tally.timeouts += 1
            tally.limit = None
            tally.emit(TimedOut())
            continue
        tally.said.append(said.n)
        tally.emit(Said(said.n))
        tally.emit(Whisper(f"for {seat}"), to=seat)
        require(said.n != REFUSE, "no_thanks", "Not that one.")
        if said.n == END:
            return Result([seat], {seat: 250}, rake=7) if tally.junk else Result([seat])
        if said.n == CRASH:
            raise KeyError(tally.secret)
        if said.n == UNSAVABLE:
            tally.junk = object()
        if said.n == DOUBLE:
            tally.raise_stake(seat, 500)
        if said.n == SPIN:
            spin()


def view(tally, seat):
    assert BLIND not in tally.said, tally.secret
    return {"said": tally.said, "timeouts": tally.timeouts, "waves": tally.waves, "at": tally.now}


def wave(tally, seat, move):
    tally.waves += 1


game = Game(
    "count",
    seats=(1, 4),
    options=Pace,
    stake=lambda pace: pace.bet,
    setup=lambda deal: Tally(deal.seats, deal.options.limit, junk=deal.options.bet),
    play=count,
    view=view,
    anytime=[Anytime(Wave, wave)],
)


@flow
async def bid(tally):
    while True:
        bids = await ask_all("bid", range(tally.seats), Say, timeout=tally.limit)
        tally.said += [each.n for each in bids.values()]


bidding = Game(
    "bidding",
    seats=(2, 4),
    setup=lambda deal: Tally(deal.seats),
    play=bid,
    view=view,
    spectators=False,
)
