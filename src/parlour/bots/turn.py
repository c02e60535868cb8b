"""What a bot is told, and how it is asked for a move."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec import Struct

from parlour.bots.secrecy import unseen_part
from parlour.engine import (
    Game,
    IllegalMove,
    Match,
    Move,
    Playout,
    Request,
    Rng,
    Run,
    Seed,
    parse_move,
    route_of,
    run_of,
)


class NoMove(LookupError):
    """The game lists no move for the seat, so a bot has nothing to choose from."""


class CannotImagine(Exception):
    """A copy of the match would give away a secret, since the game has no `resample`."""


class Turn(Struct, frozen=True):
    """All that a bot may know."""

    game: Game[Any]
    seat: int
    view: Any
    legal: tuple[Move, ...]
    """Never empty."""
    rng: Rng
    """The bot's own generator, which has nothing to do with the match's."""
    seconds: float
    """How long the bot may think."""
    imagine: Callable[[], Playout[Any]]
    """Gives a fresh copy to play on, with the unseen reshuffled, or raises `CannotImagine`."""
    choices: tuple[dict[str, Any], ...] = ()
    """The moves with a field left open. Of a large one, `legal` has only a spread."""
    requests: tuple[Request, ...] = ()
    """What the seat is asked, with each wait's name, prompt and data."""
    read: Callable[[Mapping[str, Any]], Move | None] = lambda _: None
    """Gives the move that has this JSON form, or None if the seat's wait would refuse it."""


Bot = Callable[[Turn], Move]


def choose(
    bot: Bot, match: Match[Any], seat: int, seed: Seed | None = None, seconds: float = 1.0
) -> Move:
    """Asks `bot` for the seat's move. The match is only read, so any thread may call this."""
    requests, legal = match.turn(seat)
    if not legal:
        raise NoMove(f"{match.game.title} lists no move for seat {seat} here.")
    rng = Rng(seed)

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
        run = run_of(match)
        return run.within(_if_legal, run, seat, move)

    view, choices, asked = match.view(seat), tuple(match.choices(seat)), tuple(requests)
    return bot(Turn(match.game, seat, view, (*legal,), rng, seconds, imagine, choices, asked, read))


def _if_legal(run: Run, seat: int, given: Mapping[str, Any]) -> Move | None:
    """It asks only what `legal` asks. To make the move would show what comes of it."""
    with suppress(IllegalMove):
        if route := route_of(run, seat, given):
            _, offer, kind = route
            offer.judge(move := parse_move(kind, given))
            return move
    return None


def at_random(turn: Turn) -> Move:
    return turn.rng.choice(turn.legal)
