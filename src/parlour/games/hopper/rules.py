"""A round of the grid race. Each racer is a branch, with a clock of its own."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from parlour import (
    Deal,
    Event,
    Game,
    Move,
    Result,
    State,
    Verdict,
    ask,
    flow,
    require,
    run_any,
    until,
)
from parlour.games.hopper.course import STEPS, Course, Direction, lay_out
from parlour.games.hopper.settings import MOST_RACERS, Plan, Product, RaceSettings

LINGER = 3
"""Seconds for which a racer who is out can still be seen."""

LOCKED = ("locked", "A racer has arrived, and the race is locked while they pick a prize.")


class Racer(Struct, frozen=True):
    x: int
    y: int
    moves: int = 0
    attempts: int = 0
    state: Literal["CREATED", "MOVING", "ON_DESTINATION", "INACTIVE"] = "CREATED"


class Race(State):
    plan: Plan
    course: Course
    racers: dict[int, Racer] = {}
    picking: int | None = None
    """The seat on the destination. While there is one, the race is locked."""


class Hop(Move):
    direction: Direction


class Pick(Move):
    product: str


class Bumped(Event):
    """The hop was off the board, or into an obstacle."""


class Arrived(Event):
    seat: int
    racer: Racer


class Picked(Event):
    seat: int
    racer: Racer
    product: Product | None
    """None if the time ran out."""
    at: datetime


HOPS = tuple(map(Hop, STEPS))


@flow
async def play(race: Race) -> Result:
    winner, _ = await run_any(
        "race",
        race.racers,
        lambda seat: compete(race, seat),
        where=lambda took_a_prize: took_a_prize,
        joiners=True,
    )
    return Result(winners=[winner])


@flow
async def compete(race: Race, seat: int) -> bool:
    while race.picking != seat:
        hop = await ask(
            "hop",
            seat,
            Hop,
            options=HOPS,
            check=lambda hop: race.picking is None or LOCKED,
            timeout=race.plan.move_timeout,
        )
        if hop is None:
            put_out(race, seat)
            break
        make_hop(race, seat, hop.direction)
    else:
        if await claim_prize(race, seat):
            return True
    await until("linger", timeout=LINGER)
    del race.racers[seat]
    race.unseat(seat)
    return False


@flow
async def claim_prize(race: Race, seat: int) -> bool:
    race.clock.pause(wait="hop")
    pick = await ask(
        "pick",
        seat,
        Pick,
        options=lambda: [Pick(product.id) for product in race.plan.products],
        check=lambda pick: is_on_offer(race, pick),
        timeout=race.plan.selection_timeout,
    )
    race.picking = None
    prize = None if pick is None else product_for(race, pick)
    if prize is None:
        put_out(race, seat)
        race.clock.resume(wait="hop")
    race.emit(Picked(seat, race.racers[seat], prize, race.now))
    return prize is not None


def enter(race: Race, seat: int) -> None:
    require(race.picking is None, *LOCKED)
    most = race.plan.max_racers
    require(len(race.racers) < most, "table_full", f"The race is full: it takes {most} at once.")
    race.racers[seat] = Racer(*race.course.cell(race.rng.choice(race.course.starts)))


def make_hop(race: Race, seat: int, direction: Direction) -> None:
    racer = race.racers[seat]
    across, down = STEPS[direction]
    x, y = racer.x + across, racer.y + down
    if not race.course.is_free(x, y):
        race.racers[seat] = replace(racer, attempts=racer.attempts + 1, state="MOVING")
        race.emit(Bumped(), to=seat)
    elif (x, y) != race.course.destination:
        race.racers[seat] = Racer(x, y, racer.moves + 1, racer.attempts + 1, "MOVING")
    else:
        race.racers[seat] = Racer(x, y, racer.moves + 1, racer.attempts + 1, "ON_DESTINATION")
        race.picking = seat
        race.emit(Arrived(seat, race.racers[seat]))


def put_out(race: Race, seat: int) -> None:
    race.racers[seat] = replace(race.racers[seat], state="INACTIVE")


def product_for(race: Race, pick: Pick) -> Product | None:
    return next((each for each in race.plan.products if each.id == pick.product), None)


def is_on_offer(race: Race, pick: Pick) -> Verdict:
    offered = ", ".join(product.id for product in race.plan.products)
    return bool(product_for(race, pick)) or ("bad_product", f"The products are {offered}.")


def setup(deal: Deal[None, Plan]) -> Race:
    plan = deal.house
    race = Race(plan, lay_out(plan.width, plan.height, plan.obstacle_count, deal.rng))
    for seat in range(deal.seats):
        enter(race, seat)
    return race


def view(race: Race, seat: int | None) -> object:
    """A racer sees only itself, and learns of obstacles by bumping into them."""
    if seat is not None:
        return {"racer": race.racers.get(seat), "destination": race.course.destination}
    return {
        "plan": race.plan,
        "destination": race.course.destination,
        "obstacles": race.course.obstacles,
        "racers": race.racers,
        "picking": race.picking,
    }


game = Game(
    "hopper",
    seats=(0, MOST_RACERS),
    setup=setup,
    play=play,
    view=view,
    join=enter,
    house=Plan,
    settings=RaceSettings,
    listed=False,
    title="The grid race",
    blurb="Write a bot, race it to the middle of the big screen, and pick a prize.",
    plugin=".web.plugin:plugin",
)
