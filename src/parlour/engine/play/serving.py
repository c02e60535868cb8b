"""What a server needs to know of a match, beyond what `Match` tells an author."""

import ast
from collections.abc import Container, Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from parlour.engine.choices.legality import Offer
from parlour.engine.play import timer
from parlour.engine.play.match import Match
from parlour.engine.play.pending import Pending
from parlour.engine.play.routing import legal_moves
from parlour.engine.play.step import Step
from parlour.engine.play.turns import TimeControl, Turns
from parlour.engine.play.undo import STANDS
from parlour.engine.rules.asks import ask, ask_all, ask_any
from parlour.engine.rules.game import Features, Game
from parlour.engine.rules.messages import Move, menu_of
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.syntax import waits_in
from parlour.flows.tree import TRUNK


def turns_of(match: Match[Any]) -> Turns | None:
    """Gives the table's clock, if the match has one."""
    return match._run.turns


def step_due(match: Match[Any], now: datetime, bots: Container[int] = ()) -> Step[datetime] | None:
    """Gives the first step that `match.tick(now)` would take, given the seats that bots play."""
    return timer.next_due(match._run, now, bots)


def move_at_a_timeout(match: Match[Any], seat: int) -> Move | None:
    """Gives the move that would be made for a seat if its time on the table's clock ran out."""
    return timer.timeout_move(match._run, seat)


def shown_to(match: Match[Any], seat: int | None) -> object:
    """Gives what the game's `view` returns. Unlike `match.view`, it may hold parts of the state."""
    return match._run.ask(match._run.shown_to, seat)


def features_of(
    game: Game[Any], clock: TimeControl | None, sizes: Mapping[str, int] | None = None
) -> Features:
    """Gives the features of a match that is dealt now, with this clock and teams of these sizes."""
    return game._features(clock, sizes)


@lru_cache(maxsize=256)
def has_timeouts(game: Game[Any]) -> bool:
    """Whether the rules give a `timeout` to any wait that asks a seat. No clock lengthens one."""
    waits = (wait for flow in game._registry.flows.values() for wait in waits_in(flow.body))
    return any(
        given.arg == "timeout" and ast.unparse(given.value) != "None"
        for wait in waits
        if wait.primitive in (ask, ask_all, ask_any)
        for given in wait.written.keywords
    )


def open_waits(match: Match[Any]) -> list[Pending]:
    """Lists the waits that ask a seat, secret ones too, in the order of `match.waiting`."""
    strands = match._run.tree.strands
    if len(strands) == 1:
        return [strands[TRUNK].request] if strands[TRUNK].request.seats else []
    return [strands[path].request for path in sorted(strands) if strands[path].request.seats]


def is_at_its_first_pause(match: Match[Any]) -> bool:
    """Whether the rules are still at the wait that followed the deal, and it asks no seat."""
    wait = match._run.tree.strands[TRUNK].request
    return type(wait) is Pending and wait.opened == 1 and not wait.seats


def why_a_step_stands(match: Match[Any], seat: int) -> str | None:
    """Says why a seat that is still on its turn cannot take back the step that it just made."""
    undoable = match._run.undoable
    return (
        STANDS[undoable.stands] if undoable and undoable.stands and undoable.seat == seat else None
    )


def waits_known_to(match: Match[Any], seat: int | None) -> list[Pending]:
    """Lists the open waits, except those that are other seats' secrets."""
    strands = match._run.tree.strands
    if len(strands) == 1:
        wait = strands[TRUNK].request
        return [wait] if wait.seats and (not wait.secret or seat in wait.seats) else []
    known = [
        path
        for path, strand in strands.items()
        if (wait := strand.request).seats and (not wait.secret or seat in wait.seats)
    ]
    return [strands[path].request for path in sorted(known)]


def turn_as_sent(
    match: Match[Any],
    seat: int | None,
    shift: timedelta = timedelta(),
    *,
    may_move: bool = True,
    most: int | None = None,
) -> dict[str, Any]:
    """Gives the API's `waiting`, `legal` and `choices`, for a seat or a spectator.

    `shift` is added to each deadline. Whoever has resigned to a bot may not move. If the seat has
    more than `most` moves, it stops listing them and raises a `FlowError` that names the wait.
    """
    run = match._run
    waiting: list[dict[str, Any]] = []
    legal: list[Move] = []
    asked: list[tuple[Frame, Offer]] = []
    choices: list[dict[str, Any]] = []
    if seat is not None and may_move and run.only_mover in (None, seat):
        legal = run.ask(legal_moves, run, seat, False, asked, most)
        choices = match.choices(seat) if run.registry.has_open_fields else choices
    for wait in waits_known_to(match, seat):
        for each in wait.seats:
            if each == seat or not wait.secret:
                ends = wait.deadline if run.turns is None else run.turns.ends(each, wait.deadline)
                waiting.append({"seat": each, "deadline": ends and ends + shift})
                if each == seat and asked:
                    _add_the_question(waiting[-1], each, *asked.pop(0))
    return {"waiting": waiting, "legal": legal, "choices": choices}


def _add_the_question(entry: dict[str, Any], seat: int, strand: Frame, offer: Offer) -> None:
    """Adds to an entry of `waiting` what only the seat that is asked may know."""
    entry["name"], entry["moves"] = strand.site.name, [*menu_of(offer.moves).by_tag]
    if strand.request.ongoing:
        entry["ongoing"] = True
    if strand.request.prompt is not None or strand.request.data is not None:
        told = zip(("prompt", "data"), strand.request.told_to(seat), strict=True)
        entry |= {name: value for name, value in told if value is not None}


def channels_of(match: Match[Any], seat: int) -> dict[str, list[int] | None]:
    """Gives each channel in which the game's `chat` lets a seat talk now, and who would hear."""
    chat = match.game.chat
    assert callable(chat)

    def read() -> dict[str, list[int] | None]:
        given = chat(match.state, seat)
        if not isinstance(given, Mapping) or not all(type(name) is str for name in given):
            raise FlowError('`chat` gives names and who hears, as in {"wolves": [1, 4]}, or {}.')
        return {name: None if seats is None else [*seats] for name, seats in given.items()}

    return match._run.ask(read)
