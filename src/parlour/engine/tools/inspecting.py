"""Ways to look inside a match, and to make altered copies of it, for bots and an author's tools."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from msgspec.inspect import DictType, IntType
from msgspec.structs import replace

from parlour.engine.choices.amounts import Amounts
from parlour.engine.choices.legality import Offer
from parlour.engine.play.match import Match
from parlour.engine.play.pending import Pending
from parlour.engine.play.routing import (
    Target,
    handlers_for,
    name_of_handler,
    offer_at,
    offer_of,
    route_of,
)
from parlour.engine.play.run import Run
from parlour.engine.rules.declared import is_counts, types_within
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.game import Game
from parlour.engine.rules.messages import Event, Move, parse_move
from parlour.engine.rules.rng import key_for
from parlour.engine.rules.state import RNG
from parlour.engine.saving.sealing import copy_of, seal
from parlour.engine.saving.values.registry import Registry
from parlour.engine.saving.values.shape import COPIERS, Memo
from parlour.engine.saving.values.untyped import UNTYPED
from parlour.flows.syntax import waits_in


def run_of(match: Match[Any]) -> Run:
    """Gives all that a match consists of. It is shared with the match, so only read it."""
    return match._run


def registry_of(game: Game[Any]) -> Registry:
    """Gives the classes, functions and constants that a game's saves may name."""
    return game._registry


def ongoing_waits(game: Game[Any]) -> set[tuple[str, str]]:
    """Gives the flow and the name of each wait that the rules' source may make `ongoing`."""
    return {
        (name, wait.name)
        for name, flow in game._registry.flows.items()
        for wait in waits_in(flow.body)
        if wait.primitive is not None
        for given in wait.written.keywords
        if given.arg == "ongoing" and getattr(given.value, "value", True) is not False
    }


def offers(match: Match[Any], seat: int) -> Iterator[tuple[str, Offer]]:
    """Yields each wait and any-time handler that is open to a seat, after its place or name."""
    run = match._run
    for _, strand in run.asking(seat):
        yield str(strand.site), run.within(offer_at, run, strand, seat)
    for handler in handlers_for(run, seat):
        yield name_of_handler(handler.moves), offer_of(run, handler, seat)


def judged(match: Match[Any], seat: int, given: object) -> tuple[Target, Move] | None:
    """Judges a move without making it. It gives who would take it and the move, or else None."""
    run = match._run
    with suppress(IllegalMove):
        if route := run.within(route_of, run, seat, given):
            target, offer, kind = route
            return target, run.within(offer.judge, parse_move(kind, given))
    return None


@contextmanager
def editable(match: Match[Any]) -> Iterator[Match[Any]]:
    """Lends a copy whose state may be changed, and then checks that it could still be saved."""
    run = copy_of(match._run)
    yield Match(run)
    seal(run)


def twin_of(match: Match[Any], seat: int, seed: str) -> Match[Any]:
    """Copies a match, and deals again all that the game's `resample` hides from a seat."""
    run = copy_of(match._run)
    assert run.game.resample is not None
    run.key, run.drawn = key_for(seed), 0
    run.within(run.game.resample, run.tree.root, seat, RNG)
    for path, strand in [*run.tree.awake.items()]:
        if type(strand.request) is Pending and strand.held:
            # Others' answers to an `ask_all` are secrets too, and must suit their new hands.
            held = dict(strand.held)
            for other in sorted(held.keys() - {seat}):
                offer = run.within(offer_at, run, strand, other)
                held[other] = run.within(RNG.choice, run.within(offer.legal, True) or [held[other]])
            run.tree.put(path, replace(strand, held=held))
    return Match(seal(run))


def copy_value(game: Game[Any], value: object) -> tuple[Any, dict[int, Any]]:
    """Copies a value as a step would. It also gives each copied part, by its original's id."""
    memo: Memo = {COPIERS: game._registry.copiers}
    copied = UNTYPED.copy(value, memo)
    del memo[COPIERS]
    return copied, memo


@lru_cache(maxsize=64)
def fields_of_amounts(game: Game[Any]) -> frozenset[str]:
    """Gives the names of the moves' and events' dicts of counts, in a game that uses `amounts`."""
    if Amounts not in game._registry.domains:
        return frozenset()
    kinds = [kind for kind in game._registry.classes.values() if issubclass(kind, Move | Event)]
    return frozenset(
        name
        for kind in kinds
        for name, each in types_within(kind)
        # Counts by seat, such as scores, keep their zeros.
        if isinstance(each, DictType) and is_counts(each) and not isinstance(each.key_type, IntType)
    )
