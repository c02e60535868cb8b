"""Tic-tac-toe on a board that is wiped when a game ends, so that a match can be of any length."""

from parlour import Game, Move, State, ask, flow
from parlour.games.tictactoe.rules import LINES


class Board(State):
    cells: list[int]
    """0 where free, or else one more than the owner's seat."""
    moves: int


class Place(Move):
    cell: int


def free_places(board: Board) -> list[Place]:
    return [Place(cell) for cell in range(9) if board.cells[cell] == 0]


def is_finished(cells: list[int], mark: int) -> bool:
    return 0 not in cells or any(mark == cells[a] == cells[b] == cells[c] for a, b, c in LINES)


@flow
async def play(board: Board) -> None:
    while True:
        mark = 1 + board.moves % 2
        place = await ask("place", mark - 1, Place, options=lambda: free_places(board))
        board.cells[place.cell] = mark
        board.moves += 1
        if is_finished(board.cells, mark):
            board.cells = [0] * 9


game = Game(
    "endless",
    seats=2,
    setup=lambda deal: Board([0] * 9, 0),
    play=play,
    view=lambda board, seat: {"cells": board.cells, "moves": board.moves},
    open_record=True,
)
