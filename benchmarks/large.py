"""A game whose state is nearly as large as a server takes by default."""

from msgspec import Struct

from parlour import Game, Move, State, ask, flow


class Cell(Struct):
    x: int
    y: int


class Field(State):
    cells: list[Cell]


class Shift(Move):
    pass


@flow
async def play(field: Field) -> None:
    while True:
        await ask("shift", 0, Shift)
        field.cells[0].x += 1


game = Game(
    "large",
    seats=1,
    setup=lambda deal: Field([Cell(n, n) for n in range(30_000)]),
    play=play,
    view=lambda field, seat: field.cells[0],
)
