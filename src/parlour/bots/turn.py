"""What a bot is told, and how it is asked for a move."""

from collections.abc import Callable, Mapping
from functools import cache
from random import Random
from typing import Any

from msgspec import Struct

from parlour.bots.secrecy import unseen_part
from parlour.engine import Game, Match, Move, Playout, Request, Rng, Seed
from parlour.engine.tools import judged, made_up, takes_a_drawing


class NoMove(LookupError):
    """The game lists no move for the seat, so a bot has nothing to choose from."""


class CannotImagine(Exception):
    """A copy of the match would give away a secret, since the game has no `resample`."""


class Turn(Struct, frozen=True):
    """A `Turn` is all that a bot may know when it is asked for a move."""

    game: Game[Any]
    """The rules."""
    seat: int
    """The seat to move for."""
    view: Any
    """What that seat sees, as plain data."""
    legal: tuple[Move, ...]
    """The seat's listed moves, and a made-up one for a `Drawing`. It is never empty."""
    rng: Rng
    """The bot's own generator. If a bot draws only from this, one seed gives one game."""
    seconds: float
    """How long the bot may think. It must keep to this by itself."""
    imagine: Callable[[], Playout[Any]]
    """`imagine()` returns a fresh `Playout`, with all that the seat has not seen dealt anew.

    It raises `CannotImagine` if that would give a secret away.
    """
    choices: tuple[dict[str, Any], ...] = ()
    """The moves with a field left open, as `Match.choices` describes them.

    Of a large one, `legal` has only a spread, but the bot may return any move that fits.
    """
    requests: tuple[Request, ...] = ()
    """What the seat is asked, with each wait's `name`, `prompt` and `data`."""
    read: Callable[[Mapping[str, Any]], Move | None] = lambda _: None
    """`read(data)` returns the move with this JSON form, or `None` if the wait would refuse it."""
    teams: Mapping[str, list[int]] = {}
    """Each team's seats, as `Match.teams` gives them."""


Bot = Callable[[Turn], Move]
"""A `Bot` is any function that takes a `Turn` and returns a move."""


def choose(
    bot: Bot, match: Match[Any], seat: int, seed: Seed | None = None, seconds: float = 1.0
) -> Move:
    """Asks a bot for a seat's move, and returns it. Raises `NoMove` if the seat has none listed.

    The match is only read, so any thread may call this.

    >>> from parlour import find_game
    >>> def centre(turn):
    ...     return min(turn.legal, key=lambda mark: abs(mark.cell - 4))
    >>> match, _ = find_game("tictactoe").start()
    >>> choose(centre, match, seat=0)
    Mark(cell=4)
    """
    requests, legal = match.turn(seat)
    rng = Rng(seed)
    legal += _drawn(match, seat, requests, legal, seed)
    if not legal:
        raise NoMove(f"{match.game.title} lists no move for seat {seat} here.")

    @cache
    def secret() -> str | None:
        return None if match.game.resample else unseen_part(match, seat)

    def imagine() -> Playout[Any]:
        if secret():
            raise CannotImagine(
                f"{match.game.title} has no `resample`, and a seat's view does not show {secret()}."
            )
        return match.playout(seat, rng.randrange(1 << 64))

    def read(move: Mapping[str, Any]) -> Move | None:
        # To make the move would show the bot what comes of it, so it is only judged.
        return found[1] if (found := judged(match, seat, move)) else None

    view, choices, asked = match.view(seat), tuple(match.choices(seat)), tuple(requests)
    known = view, (*legal,), rng, seconds, imagine, choices, asked, read, match.teams
    return bot(Turn(match.game, seat, *known))


def has_a_move(match: Match[Any], seat: int) -> bool:
    """Whether a bot would have anything to choose from."""
    return bool(match.legal(seat) or _drawn(match, seat, match.requests(seat), [], 0))


def _drawn(
    match: Match[Any], seat: int, requests: list[Request], legal: list[Move], seed: Seed | None
) -> list[Move]:
    """Gives a move with a made-up drawing, for each type that takes one and is not listed."""
    kinds = [kind for each in requests for kind in each.moves if takes_a_drawing(kind)]
    if not kinds:
        return []
    dice, listed = Random(Rng(seed).randrange(1 << 64)), {type(move) for move in legal}
    moves = (made_up(kind, dice) for kind in kinds if kind not in listed)
    return [found[1] for move in moves if (found := judged(match, seat, move))]


def at_random(turn: Turn) -> Move:
    return turn.rng.choice(turn.legal)
