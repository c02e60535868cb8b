"""Tells whether a seat sees the whole of a match. When in doubt, it does not."""

from collections import deque
from fractions import Fraction
from typing import Any

import msgspec

from parlour.engine import Match, as_sent
from parlour.engine.tools import for_display

_NAMES_FOR_A_SEAT = ("seat", "player", "mover", "turn")
_THE_STATE = {"$ref": ["state"]}


def unseen_part(match: Match[Any], seat: int) -> str | None:
    """Names something in the match that the seat's view does not show, if there is any."""
    if any(each.secret and each.seat != seat for each in match.waiting):
        return "who is asked in secret"
    view = match.view(seat)
    shown = as_sent(view) if isinstance(view, dict) else {}
    teams = match.teams  # Everyone knows them, whether or not the view has them.
    for name, value in msgspec.structs.asdict(match.state).items():
        if not _shows(shown, name, value) and not (teams and _shows({name: teams}, name, value)):
            return f"the state's `{name}`"

    # A flow can keep a secret in a local as well as in the state.
    save = msgspec.json.decode(match.save())
    asked = [request.seat for request in match.waiting]
    own_options = [f"options of {each.name}" for each in match.waiting if each.seat == seat]
    by_chance = save["match"]["drawn"] > 0 or match.game.house is not None
    for strand in save["strands"]:
        if "fork" in strand and strand["held"]:
            return "what a finished branch returned"
        for frame in strand["frames"]:
            for name, value in frame["locals"].items():
                if not (
                    value == _THE_STATE
                    or _shows(shown, name, value)
                    or name in own_options
                    or (name in _NAMES_FOR_A_SEAT and value in asked)
                    or (
                        name.startswith("for ")
                        and _only_counts(value, match.seats)
                        and not by_chance
                    )
                ):
                    return f"the local `{name}` of the flow `{frame['flow']}`"
    return None


def _shows(view: dict[str, Any], name: str, value: object) -> bool:
    try:
        return name in view and view[name] == as_sent(value) and _is_sent_whole(value)
    except TypeError:
        return False


def _is_sent_whole(value: object) -> bool:
    """A plain object is shown without its private attributes, and perhaps without its class."""
    try:
        msgspec.to_builtins(value, enc_hook=_whole)
    except TypeError:
        return False
    return True


def _whole(value: object) -> object:
    if isinstance(value, Fraction | deque | range):
        return for_display(value)
    raise TypeError


def _only_counts(saved: object, seats: tuple[int, ...]) -> bool:
    """Whether this is the place of a loop over a range, a count or the seats."""
    match saved:
        case {"$type": "range" | "CountCursor"} | None:
            return True
        case {"$type": "SequenceCursor", "items": items}:
            return _only_counts(items, seats)
        case {"$type": "CycleCursor", "source": source, "seen": list(seen)}:
            return _only_counts(source, seats) and tuple(seen) == seats[: len(seen)]
        case {"$type": "tuple", "$value": list(items)} | list(items):
            return tuple(items) == seats
    return False
