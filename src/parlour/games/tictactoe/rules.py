"""Tic-tac-toe, the smallest of the bundled games."""

from pathlib import Path
from typing import TypedDict

from parlour import Game, Move, Result, State, ask, flow

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
LINES_THROUGH = [[line for line in LINES if cell in line] for cell in range(9)]


class Board(State):
    """The `Board` has the seat that marked each of the nine cells, row by row, or None."""

    cells: list[int | None]


class Mark(Move):
    cell: int


MARKS = [Mark(cell) for cell in range(9)]


def free_marks(board: Board) -> list[Mark]:
    cells, free = board.cells, []
    for mark in MARKS:
        if cells[mark.cell] is None:
            free.append(mark)
    return free


def is_in_a_line(board: Board, cell: int) -> bool:
    cells = board.cells
    for a, b, c in LINES_THROUGH[cell]:  # noqa: SIM110 (any() takes twice as long)
        if cells[a] == cells[b] == cells[c]:
            return True
    return False


@flow
async def play(board: Board) -> Result:
    for turn in range(9):
        seat = turn % 2
        mark = await ask("mark", seat, Mark, options=lambda: free_marks(board))
        board.cells[mark.cell] = seat
        if is_in_a_line(board, mark.cell):
            return Result(winners=[seat])
    return Result(winners=[])


class View(TypedDict):
    cells: list[int | None]


def view(board: Board, seat: int | None) -> View:
    return {"cells": board.cells}


def observation(view: View, seat: int) -> list[int]:
    """Returns, for a learner, which cells are its own and then which are the other seat's."""
    return [1 if owner == each else 0 for each in (seat, 1 - seat) for owner in view["cells"]]


game = Game(
    "tictactoe",
    seats=2,
    setup=lambda deal: Board([None] * 9),
    play=play,
    view=view,
    actions=MARKS,
    observation=observation,
    title="Tic-tac-toe",
    blurb="Three in a row. Send a friend the link, or take on a bot.",
    board=Path(__file__).with_name("board.html"),
    open_record=True,
)
