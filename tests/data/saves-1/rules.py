"""Rules with every form of wait that save format 1 began with. The files beside it are theirs."""

from collections import Counter
from itertools import count

from msgspec import Struct

from parlour import Game, Move, Result, State, ask, ask_all, ask_any, flow, run_all


class Num(Move):
    n: int


class Purse(Struct):
    coins: list[int] = []

    @flow
    async def fill(self, seat):
        __before = len(self.coins)
        move = await ask("fill", seat, Num, options=NUMS)
        self.coins.append(move.n + __before)


class Table(State):
    purses: list[Purse]
    tally: Counter[int]


class Raid:
    @flow
    async def hit(self, table, seat):
        move = await ask("hit", seat, Num, options=[Num(n) for n in range(seat + 2)])
        table.tally[seat] -= move.n


NUMS = (Num(0), Num(1), Num(2))
CARDS = {"raid": Raid()}


def is_small(move):
    return move.n < 2


@flow
async def bid(table, seat, judge=is_small):
    return await ask("bid", seat, Num, options=NUMS, check=judge, timeout=60)


@flow
async def play(table):
    ending = Result([1])
    for turn, purse in zip(count(), table.purses):
        favourite = turn + 1
        order = sorted(range(2), key=lambda seat: abs(seat - favourite))
        for seat in reversed(order):
            await purse.fill(seat)
            table.tally[seat] += favourite
        if not await bid(table, 0):
            break
        match await bid(table, 1):
            case Num(n):
                await CARDS["raid"].hit(table, n % 2)
        kept = await bid(table, 1).named("again")
        every = await ask_all("every", order, Num, options=lambda: [kept or Num(0), Num(turn)])  # noqa: B023
        seat, _ = await ask_any("first", every, Num, options=NUMS)
        bids = await run_all("bids", order, lambda each: bid(table, each))
        purse.coins += [move.n for move in (*every.values(), *bids.values()) if move]
    return ending


game = Game(
    "released",
    seats=2,
    setup=lambda deal: Table([Purse(), Purse()], Counter()),
    play=play,
    view=lambda table, seat: table,
)
