"""Finds an object that two matches both hold, although it is no constant.

A cache or a class's registry hands out such objects. A match goes on with a copy, which does not
equal the one that the cache gives next time.
"""

import copy
from typing import Any

from parlour.engine import Deal, Game, Match
from parlour.engine.tools import copy_value, has_identity, is_plain_class, run_of
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.script import Setup


def require_own_objects(one: Match[Any], other: Match[Any]) -> None:
    """Both must have come from the same step, taken twice."""
    _require_apart(one.game, _held_by(one), _held_by(other))


def require_own_objects_at_the_deal(game: Game[Any], setup: Setup) -> None:
    states = []

    def noting(deal: Deal[Any, Any]) -> Any:
        states.append(game.setup(deal))
        return states[-1]

    twin = copy.copy(game)  # With the registry that the first deal made.
    twin.setup = noting
    setup.deal(twin)
    setup.deal(twin)
    _require_apart(game, *states)


def _held_by(match: Match[Any]) -> list[object]:
    frames = [frame for strand in run_of(match).tree.awake.values() for frame in strand.stack]
    return [match.state, *(each for frame in frames if not frame.frozen for each in frame.values)]


def _require_apart(game: Game[Any], one: object, other: object) -> None:
    (_, first), (_, second) = copy_value(game, one), copy_value(game, other)
    for key in first.keys() & second.keys():
        if is_plain_class(kind := type(first[key])) and has_identity(kind):
            raise Fault(
                "copy",
                f"Two matches were given the very same {kind.__name__}, as by a cache. Each goes "
                "on with a copy, which does not equal it. Make such objects at import, at the top "
                "of a module, or give the class `@dataclass(frozen=True)`.",
                where=kind.__name__,
            )
