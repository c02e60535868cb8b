"""A game with no template, which has every kind of field."""

from enum import Enum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from parlour import (
    Drawing,
    Event,
    Game,
    Move,
    Result,
    State,
    Text,
    amounts,
    ask,
    between,
    flow,
    require,
    subset,
)


class Crop(Enum):
    WHEAT = "wheat"
    SUGAR_CANE = "sugar_cane"


class Options(Struct):
    pace: Literal["brisk", "leisurely"] = "brisk"
    rounds: Annotated[int, Meta(ge=1, title="Market days", description="One is enough.")] = 1


class Stall(Struct):
    crop: Crop
    is_open: bool


class Market(State):
    stalls: list[Stall]
    stocks_by_seat: list[dict[Crop, int]]
    shouts: dict[str, int] = {}
    slogan: str = ""


class Give(Move):
    cards: list[str]


class Bid(Move):
    to: int


class Trade(Move):
    goods: dict[Crop, int]


class Plant(Move):
    crop: Crop


class Haggle(Move):
    firmly: bool


class Shout(Move):
    slogan: str
    volume: Annotated[int, Meta(ge=0)] = 1
    pitch: float = 0.5
    mood: Literal["cheerful", "gruff"] | None = None
    twice: bool = False
    notes: list[int] = []
    sign: Drawing = Drawing()


class Shouted(Event):
    seat: int
    slogan: str
    crop: Crop


@flow
async def play(market: Market) -> Result:
    hand = [Give(subset(["A♠", "7♥", "Q♦"], 2, 2))]
    await ask("give", 0, Give, options=hand, prompt=Text("Give your partner two cards"))
    offered = [Bid(between(10, 5000, 10)), Trade(amounts(dict.fromkeys(Crop, 2), 1, 3))]
    offered += [*map(Plant, Crop), Haggle(True), Haggle(False)]
    await ask("do_business", 0, Bid | Trade | Plant | Haggle, options=offered)
    for seat in (0, 1):
        shout = await ask("cry_wares", seat, Shout)
        require(shout.slogan, "too_quiet")
        market.slogan, market.shouts[shout.slogan] = shout.slogan, shout.volume
        market.emit(Shouted(seat, shout.slogan, Crop.WHEAT))
    return Result([0, 1])


def view(market: Market, seat: int | None) -> dict[str, object]:
    shown = {name: getattr(market, name) for name in ("stalls", "stocks_by_seat", "shouts")}
    return shown | {"slogan": market.slogan, "takings": 12_345}


def sly(turn):
    return turn.legal[0]


game = Game(
    "market",
    seats=2,
    options=Options,
    setup=lambda deal: Market([Stall(x, True) for x in Crop], [{Crop.WHEAT: 2}, {}]),
    play=play,
    view=view,
    bots={"sly-trader": sly},
)
