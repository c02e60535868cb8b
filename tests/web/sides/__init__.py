"""Two seats pick sides at an ongoing wait. Each of the first seat's picks swaps the buttons."""

from pathlib import Path

from parlour import Game, Move, Result, State, ask_any, flow


class Sides(State):
    picks: list[str] = []


class Pick(Move):
    side: str


class Done(Move):
    pass


@flow
async def play(sides: Sides) -> Result:
    offered = [Pick("red"), Pick("blue"), Done()]
    while True:
        seat, move = await ask_any("pick", range(2), Pick | Done, options=offered, ongoing=True)
        if isinstance(move, Done):
            return Result([0])
        sides.picks.append(f"{seat} {move.side}")


game = Game(
    "sides",
    seats=2,
    setup=lambda deal: Sides(),
    play=play,
    view=lambda sides, seat: sides,
    board=Path(__file__).with_name("board.html"),
)
