"""Small games with ongoing waits, amounts, teams and drawings."""

from parlour import Drawing, Game, Move, Result, State, Teams, amounts, ask, ask_all, ask_any, flow


class Sides(State):
    picks: list[int] = []


class Pick(Move):
    red: bool


class Done(Move):
    pass


def choosing(name, *, closers=(0,), timeout=None, seats=3):
    """Everyone picks a side as often as they like, until one of `closers` says Done."""

    def options(seat):
        return [Pick(True), Pick(False)] + [Done()] * (seat in closers)

    @flow
    async def play(sides):
        while answer := await ask_any(
            "pick", range(seats), Pick | Done, options=options, timeout=timeout, ongoing=True
        ):
            if isinstance(answer[1], Done):
                break
            sides.picks.append(answer[0])
        return Result([0])

    bots = {"chatty": lambda turn: Pick(True)}
    return Game(name, seats=seats, setup=lambda _: Sides(), play=play, view=shown, bots=bots)


def shown(state, seat):
    return state


class Stall(State):
    goods: dict[str, int]
    taken: dict[int, dict[str, int]] = {}


class Take(Move):
    goods: dict[str, int]


@flow
async def share_out(stall):
    """Seats 0 and 1 take goods until none is left. The team that took more gold wins."""
    while any(stall.goods.values()):
        seat, take = await ask_any(
            "take", [0, 1], Take, options=lambda: [Take(amounts(stall.goods, 1, 9))], ongoing=True
        )
        for good, count in take.goods.items():
            stall.goods[good] -= count
            stall.taken.setdefault(seat, {})[good] = stall.taken.get(seat, {}).get(good, 0) + count
    gold = [stall.taken.get(seat, {}).get("gold", 0) for seat in (0, 1)]
    return Result([2 + gold.index(max(gold))])  # It names only the partner.


stall = Game(
    "stall",
    seats=4,
    teams=Teams("Red", "Blue", roles=["Buyer"]),
    setup=lambda _: Stall({"gold": 9, "old rope": 9, "tea": 9}),
    play=share_out,
    view=shown,
)


class Pad(State):
    pictures: dict[int, Drawing] = {}


class Draw(Move):
    picture: Drawing


@flow
async def sketch(pad):
    drawn = await ask_all("draw", [0, 1], Draw, check=lambda draw: bool(draw.picture.strokes))
    pad.pictures = {seat: each.picture for seat, each in drawn.items()}
    await ask("done", 0, Done)
    return Result([0])


sketching = Game("sketching", seats=2, setup=lambda _: Pad(), play=sketch, view=shown)
