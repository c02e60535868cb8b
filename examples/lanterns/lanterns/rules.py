"""Lanterns: grow one thing well, trade for the rest, and light up the valley."""

from itertools import cycle
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from parlour import Deal, Game, Result, ask, flow

from .bot import trader
from .market import hold_market
from .moves import Claim, Claimed, Light, Lit, Rest
from .valley import CROPS, LAND, POSTS, Crop, Valley
from .view import view


class Options(Struct):
    nights: Annotated[int, Meta(ge=1, le=4, description="A night takes about four minutes.")] = 3


def setup(deal: Deal) -> Valley:
    """Of twenty ways to sow the valley, the most mixed is taken. All start with one of each."""
    seed = [crop for crop, _ in zip(cycle(deal.rng.shuffled(CROPS)), LAND.cells, strict=False)]
    sowings = [dict(zip(LAND.cells, deal.rng.shuffled(seed), strict=True)) for _ in range(20)]
    goods = [dict.fromkeys(CROPS, 1) for _ in range(deal.seats)]
    return Valley(max(sowings, key=variety), goods, [0] * deal.seats, deal.options.nights)


@flow
async def play(valley: Valley) -> Result:
    while valley.night < valley.nights and valley.dark_posts:
        valley.night += 1
        hindmost_first = sorted(valley.seats, key=lambda seat: (valley.scores[seat], -seat))

        # 1. Each player claims a field, the leader first.
        valley.phase = "claim"
        for seat in reversed(hindmost_first):
            await claim_a_field(valley, seat)

        # 2. Every claimed field is harvested.
        for seat in valley.seats:
            valley.exchange(seat, give={}, get=valley.harvest_of(seat))

        # 3. Everybody trades at once.
        await hold_market(valley)

        # 4. They light a lantern each in turn, the leader last, until all have stopped.
        valley.phase, lighting = "light", hindmost_first
        while lighting:
            lighting = [seat for seat in lighting if await light_a_lantern(valley, seat)]

    valley.phase = "over"
    return score(valley)


@flow
async def claim_a_field(valley: Valley, seat: int) -> None:
    move = await ask(
        "claim", seat, Claim, options=lambda: map(Claim, valley.free_fields), prompt="Claim a field"
    )
    valley.farmers[move.field] = seat
    valley.emit(Claimed(seat, move.field, valley.crops[move.field]))


@flow
async def light_a_lantern(valley: Valley, seat: int) -> bool:
    """Returns whether the player lit one. Whoever cannot pay for any is not asked."""
    posts = [post for post in valley.dark_posts if valley.has(seat, valley.price(post))]
    if not posts:
        return False
    move = await ask(
        "light",
        seat,
        Light | Rest,
        options=lambda: [*map(Light, posts), Rest()],
        prompt="Light a lantern",
    )
    if isinstance(move, Rest):
        return False
    points = valley.points(seat, move.post)
    valley.exchange(seat, give=valley.price(move.post), get={})
    valley.lanterns[move.post] = seat
    valley.scores[seat] += points
    valley.emit(Lit(seat, move.post, points))
    return True


def score(valley: Valley) -> Result:
    """The most points win. A tie is shared."""
    winners = [seat for seat in valley.seats if valley.scores[seat] == max(valley.scores)]
    return Result(winners, scores=dict(enumerate(valley.scores)))


def variety(crops: dict[str, Crop]) -> int:
    return sum(len({crops[field] for field in LAND.cells_of(post)}) for post in POSTS)


game = Game(
    "lanterns",
    seats=(3, 4),
    options=Options,
    setup=setup,
    play=play,
    view=view,
    resample=lambda valley, seat, rng: None,  # Nothing is hidden.
    bots={"trader": trader},
    blurb="Grow one thing well, haggle for the rest, and light up the valley in three nights.",
    open_record=True,
    board=Path(__file__).with_name("board.html"),
)
