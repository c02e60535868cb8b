"""A small card game in which a test can plant a flaw. With no options it is perfectly fair."""

from msgspec import Struct

from parlour import Event, Game, Move, Result, State, ask, flow

CARDS = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fox", "Gnu", "Hen"]


class Flaws(Struct):
    strong: int = 0
    """The points that the Fox has over the other cards."""
    head_start: int = 0
    crown: bool = False
    """Whether a seat that is well ahead is offered the Crown, which is as good as any card."""


class Stall(State):
    flaws: Flaws
    points: list[int]


class Take(Move):
    card: str
    slot: int


class Scored(Event):
    seat: int
    points: int


@flow
async def play(stall: Stall) -> Result:
    for _ in range(4):
        before = [*stall.points]
        for seat in (0, 1):
            cards = stall.rng.sample(CARDS, 3)
            if stall.flaws.crown and before[seat] - before[1 - seat] >= 3:
                cards.append("Crown")
            take = await ask(
                "take", seat, Take, options=[Take(x, at) for at, x in enumerate(cards)]
            )
            points = stall.rng.randint(1, 6) + stall.flaws.strong * (take.card == "Fox")
            stall.points[seat] += points
            stall.emit(Scored(seat, points))
    first, second = stall.points
    winners = [] if first == second else [int(second > first)]
    return Result(winners, scores={0: first, 1: second})


def greedy(turn):
    """Takes the Crown whenever it can, and is otherwise fond of the start of the alphabet."""
    return min(turn.legal, key=lambda take: (take.card != "Crown", take.card))


game = Game(
    "stall",
    seats=2,
    options=Flaws,
    setup=lambda deal: Stall(deal.options, [deal.options.head_start, 0]),
    play=play,
    view=lambda stall, seat: stall,
    evaluate=lambda stall, seat: (stall.points[seat] + 1) / (sum(stall.points) + 2),
    bots={"greedy": greedy},
)

FOX, FIRST_SEAT = ("dominant_move", "Take: Fox"), ("seat_advantage", 0)
PLANTED = {
    "A strong card, random bots": ({"strong": 3}, "random", FOX),
    "A strong card, greedy bots": ({"strong": 8}, "greedy", FOX),
    "A first-seat edge": ({"head_start": 2}, "random", FIRST_SEAT),
    "A fair game": ({}, "random", None),
    "A card for leaders, random bots": ({"crown": True}, "random", None),
    "A card for leaders, greedy bots": ({"crown": True}, "greedy", None),
}
"""For each trial, the options, the bot, and the finding that it should give."""
