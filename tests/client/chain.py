"""A game in which any number will do, so that a lost or doubled move shows in the view."""

from msgspec import Struct

from parlour import Event, Game, Move, Result, State, ask, ask_all, flow


class Options(Struct, frozen=True):
    turns: int = 4
    together: bool = False
    seconds: float | None = None
    bet: int = 0


class Chain(State):
    options: Options
    seats: int
    said: list[tuple[int, int]] = []


class Say(Move):
    number: int


class Said(Event):
    seat: int
    number: int


def record(chain, seat, number):
    chain.said.append((seat, number))
    chain.emit(Said(seat, number))


@flow
async def play(chain):
    for turn in range(chain.options.turns):
        if chain.options.together:
            answers = await ask_all("all", range(chain.seats), Say)
            for seat in sorted(answers):
                record(chain, seat, answers[seat].number)
        else:
            seat = turn % chain.seats
            say = await ask("one", seat, Say, timeout=chain.options.seconds if turn == 0 else None)
            record(chain, seat, say.number if say else -1)
    return Result([0], {0: 2 * chain.options.bet})


game = Game(
    "chain",
    seats=range(1, 4),
    options=Options,
    stake=lambda options: options.bet,
    setup=lambda deal: Chain(deal.options, deal.seats),
    play=play,
    view=lambda chain, seat: {"said": chain.said},
)
