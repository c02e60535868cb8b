"""Two ways to play without looking ahead: a bot that hires money, and a guide for `search`."""

from collections.abc import Container, Iterable

from parlour import Move, Rng
from parlour.bots import Turn

from .cards import ACTS
from .moves import Choose, Climb, Hire, SendStrongman, Stage
from .table import Table

MONEY = "Elephant", "Juggler", "Pickpocket"
"""The two acts that bring the most coins, and the one to spend them on."""
LAST_HIRE = 28
"""With more fans than this, the game will be over before a new act has paid for itself."""

_ACTS = {act.name: act for act in ACTS}
_GLAD_TO_LOSE = {"Heckler": 2, "Stagehand": 1}


def money(turn: Turn) -> Move:
    """Hires an Elephant if it can, or else coins. Near the end it buys only posters."""
    return _plain_move(turn.legal, MONEY, turn.view["players"][turn.seat]["fans"])


def at_a_glance(table: Table, seat: int, legal: list[Move], rng: Rng) -> Move:
    """As `money`, but any act will do."""
    return _plain_move(legal, _ACTS, table.players[seat].fans)


def _plain_move(legal: Iterable[Move], wanted: Container[str], fans: int) -> Move:
    def liking(move: Move) -> float:
        match move:
            case Hire(name):
                return _ACTS[name].cost if name in wanted and fans <= LAST_HIRE else -1
            case Stage(name):  # Those that allow another act go first.
                return _ACTS[name].cost + 10 * _ACTS[name].acts
            case Choose(cards):  # Most choices are of cards to lose. Any act will do for a star.
                return sum(_GLAD_TO_LOSE.get(name, 0.1) for name in cards)
            case Climb(height):
                return height == 2
        return move == SendStrongman()

    return max(legal, key=liking)
