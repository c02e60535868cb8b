"""A game whose every update is 300 KB."""

from parlour import Game, Move, State, ask, flow


class Count(State):
    n: int = 0


class Add(Move):
    pass


@flow
async def play(count):
    while True:
        await ask("add", 0, Add)
        count.n += 1


game = Game(
    "big",
    seats=1,
    setup=lambda deal: Count(),
    play=play,
    view=lambda count, seat: {"n": count.n, "text": "x" * 300_000},
)
