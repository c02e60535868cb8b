"""A game with what no bundled one has: open choices, and a rest in which no clock runs."""

from parlour import Anytime, Game, Move, Result, State, ask, between, flow, subset, until


class Bid(Move):
    chips: int


class Keep(Move):
    goods: list[str]


class Close(Move):
    pass


class Market(State):
    is_closed: bool = False


@flow
async def play(market: Market) -> Result:
    await ask("bid", 0, Bid, options=lambda: [Bid(between(10, 30, 10))], prompt="How much?")
    await ask("keep", 0, Keep, options=lambda: [Keep(subset(["fig", "oil"], 1))], data={"most": 2})
    await ask("last bid", 0, Bid, options=lambda: [Bid(1)])
    await until("closed", lambda: market.is_closed)
    return Result(winners=[1], scores={0: 3, 1: 8})


def close(market: Market, seat: int, move: Close) -> None:
    market.is_closed = True


game = Game(
    "market",
    seats=2,
    setup=lambda deal: Market(),
    play=play,
    view=lambda market, seat: {"is_closed": market.is_closed},
    anytime=[Anytime(Close, close)],
    spectators=False,
)
