"""A game that seat 1 ends, and that seat 0 always wins. It is served with --game."""

from parlour import Anytime, Game, Move, Result, State, ask, flow


class Race(State):
    seats: int


class Finish(Move):
    also: tuple[int, ...] = ()
    """Who shares the win."""


class Cheer(Move):
    """It changes nothing, but a seat that has never moved is not rated."""


@flow
async def play(race):
    winners = [0, *(await ask("finish", 1, Finish, options=[Finish()], check=lambda _: True)).also]
    return Result(winners, scores={n: 9 if n in winners else 1 for n in range(race.seats)})


game = Game(
    "race",
    seats=(2, 3),
    setup=lambda deal: Race(deal.seats),
    play=play,
    view=lambda *_: {},
    anytime=[Anytime(Cheer, lambda *_: None)],
)
