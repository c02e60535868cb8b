"""Makes a bot of a trained policy."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, SupportsIndex

from parlour.bots import Bot, CannotImagine, Turn
from parlour.engine import Game, Move
from parlour.engine.tools import by_type_alone, offered
from parlour.learning.actions import Actions
from parlour.learning.decision import Decision
from parlour.learning.encoding import Encoding, Observation, Observe


def as_bot(
    policy: Callable[[Observation], SupportsIndex],
    *,
    actions: Iterable[Move] | None = None,
    observation: Observe | None = None,
) -> Bot:
    """Returns a bot that plays as a trained policy does.

    `policy(seen)` takes an observation and returns an action, once for each step of a move. If you
    gave the environment `actions` or `observation`, give the same here.
    """
    given = None if actions is None else tuple(actions)

    @lru_cache(maxsize=16)
    def encoding_of(game: Game[Any]) -> Encoding:
        return Encoding(game, given, observation)

    def bot(turn: Turn) -> Move:
        encoding = encoding_of(turn.game)
        decision, move = _decision_at(turn, encoding.actions), None
        while move is None:
            move = decision.take(
                policy(encoding.observe(turn.view, turn.seat, turn.teams, decision))
            )
        return move

    return bot


def _decision_at(turn: Turn, actions: Actions) -> Decision:
    if _lists_every_move(turn):
        return Decision(actions, turn.legal, ())
    # A turn has only some of an open move's ways. An imagined match can judge any of them.
    with suppress(CannotImagine):
        return Decision(actions, *offered(turn.imagine(), turn.seat))
    return Decision(actions, [*filter(actions.spell, turn.legal)] or turn.legal, ())


def _lists_every_move(turn: Turn) -> bool:
    by_type = (by_type_alone(kind) for request in turn.requests for kind in request.moves)
    return not turn.choices and all(each is None or each.every() is not None for each in by_type)
