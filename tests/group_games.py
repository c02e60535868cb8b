"""Small games of teams, trades and drawings, on which an author's tools are tried."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from parlour import (
    Drawing,
    Game,
    Move,
    Result,
    State,
    Teams,
    amounts,
    ask,
    ask_all,
    ask_any,
    flow,
)

Good = Literal["wood", "ore"]
Goods = dict[Good, Annotated[int, Meta(ge=0, le=12)]]


class Rope(State):
    teams: dict[str, list[int]]
    pulled: dict[str, int] = {}


class Pull(Move):
    strength: Literal[0, 1, 2]


class Pulled(Struct):
    red: Annotated[int, Meta(ge=0, le=40)]
    blue: Annotated[int, Meta(ge=0, le=40)]


def rope_view(rope: Rope, seat: int | None) -> Pulled:
    return Pulled(rope.pulled.get("Red", 0), rope.pulled.get("Blue", 0))


def tug_of_war(result=lambda rope, team: Result(rope.teams[team]), **changes):
    """Everyone pulls once. Red wins a tie."""

    @flow
    async def play(rope):
        for team, seats in rope.teams.items():
            pulls = await ask_all("pull", seats, Pull)
            rope.pulled[team] = sum(pull.strength for pull in pulls.values())
        return result(rope, max(rope.pulled, key=rope.pulled.get))

    usual = {
        "seats": (4, 8),
        "teams": Teams("Red", "Blue", roles=["Anchor"]),
        "setup": lambda deal: Rope(deal.teams),
        "view": rope_view,
    }
    return Game("tug", play=play, **usual | changes)


tug = tug_of_war()


class Market(State):
    hands: list[Goods]
    offer: tuple[int, Goods, Goods] | None = None
    days: int = 0


class Offer(Move):
    give: Goods
    want: Goods


class Accept(Move):
    pass


class Close(Move):
    pass


def trades(market, seat, may_close):
    hand = market.hands[seat]
    moves = [Offer(amounts(hand, least=1), amounts({"wood": 9, "ore": 9}, 1, 9))]
    if market.offer and market.offer[0] != seat:
        moves += [Accept()] * all(hand[good] >= n for good, n in market.offer[2].items())
    return moves + [Close()] * may_close


def is_an_exchange(offer):
    return not any(offer.give[good] and offer.want[good] for good in offer.give)


def market_game(seconds=None, ongoing=True):
    """Three days of trade. A day ends by time if it has `seconds`, or else when its host says."""

    @flow
    async def play(market):
        for host in range(3):
            market.offer, market.days = None, market.days + 1
            await day(market, None if seconds else host)
        return Result([max(range(3), key=lambda seat: market.hands[seat]["ore"])])

    @flow
    async def day(market, host):
        while answer := await ask_any(
            "trade",
            range(3),
            Offer | Accept | Close,
            options=lambda seat: trades(market, seat, seat == host),
            check={Offer: is_an_exchange},
            timeout=seconds,
            ongoing=ongoing,
        ):
            match answer:
                case seat, Offer(give, want):
                    market.offer = seat, give, want
                case seat, Accept():
                    (maker, give, want), market.offer = market.offer, None
                    for good in give:
                        market.hands[maker][good] += want[good] - give[good]
                        market.hands[seat][good] += give[good] - want[good]
                case _:
                    return

    return Game(
        "market",
        seats=3,
        setup=lambda deal: Market([{"wood": 4, "ore": 2} for _ in range(3)]),
        play=play,
        view=lambda market, seat: market,
        observation=lambda view, seat: [*view["hands"][seat].values(), view["days"]],
    )


market = market_game()


class Easel(State):
    picture: Drawing = Drawing()


class Draw(Move):
    picture: Drawing


@flow
async def sketch(easel: Easel) -> Result:
    easel.picture = (await ask("draw", 0, Draw)).picture
    return Result([0] if easel.picture.strokes else [])


def easel_view(easel: Easel, seat: int | None) -> Easel:
    return easel


drawing = Game("sketch", seats=1, setup=lambda deal: Easel(), play=sketch, view=easel_view)
