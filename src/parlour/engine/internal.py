"""What Parlour's own server and tools need of a game or a match, beyond the public names.

Nothing here, or in any other module of `parlour.engine`, is kept from one release to the next.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from parlour.engine.game import Game
from parlour.engine.match import Match
from parlour.engine.messages import tag_of
from parlour.engine.pending import Pending
from parlour.engine.run import Run
from parlour.engine.values.registry import Registry
from parlour.flows.tree import TRUNK

Ends = Callable[[Pending], datetime | None]


def run_of(match: Match[Any]) -> Run:
    """It is sealed, and shared with the match. To change it, take `sealing.copy_of` it."""
    return match._run


def registry_of(game: Game[Any]) -> Registry:
    return game._registry


def shown_to(match: Match[Any], seat: int | None) -> object:
    """What the game's `view` returns. Unlike `match.view`, it may hold parts of the state."""
    return match._shown_to(seat)


def is_due(match: Match[Any], now: datetime) -> bool:
    """Whether a deadline has passed."""
    return match._is_due(now)


def open_waits(match: Match[Any]) -> list[Pending]:
    """Those that ask a seat, secret ones too, in the order of `match.waiting`."""
    strands = match._run.tree.strands
    if len(strands) == 1:
        return [strands[TRUNK].request] if strands[TRUNK].request.seats else []
    return [strands[path].request for path in sorted(strands) if strands[path].request.seats]


def turn_as_sent(
    match: Match[Any], seat: int | None, ends: Ends, *, may_move: bool = True
) -> dict[str, Any]:
    """The API's `waiting`, `legal` and `choices`, for a seat or a spectator.

    `ends` gives the deadline to show for a wait. Whoever has handed over to a bot may not move.
    """
    waiting: list[dict[str, Any]] = []
    own = []
    for wait in open_waits(match):
        deadline = ends(wait)
        for asked in wait.seats:
            if asked == seat or not wait.secret:
                waiting.append({"seat": asked, "deadline": deadline})
            if asked == seat:
                own.append(waiting[-1])
    if seat is None or not may_move or not (own or match.game.anytime):
        return {"waiting": waiting, "legal": [], "choices": []}
    requests, legal = match.turn(seat)
    for entry, request in zip(own, requests, strict=True):
        entry["name"], entry["moves"] = request.name, [*map(tag_of, request.moves)]
        if request.prompt is not None:
            entry["prompt"] = request.prompt
        if request.data is not None:
            entry["data"] = request.data
    return {"waiting": waiting, "legal": legal, "choices": match.choices(seat)}
