"""An update: a table just after a committed step, with its events and every seat's view."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct

from parlour.engine import (
    READER,
    Events,
    IllegalMove,
    as_json,
    as_original_json,
    as_plain_data,
    look_up,
    retold,
    shown_to,
    view_too_large,
    watchdog,
    with_texts_apart,
)
from parlour.hall.errors import Refused, RulesFailed, rules_failed
from parlour.hall.table.table import Table
from parlour.store.database import WallClock
from parlour.store.matches import Seat

AddressedEvents = list[tuple[dict[str, Any], list[int] | None]]
"""Events in their JSON form, each with the seats that may see it, or None for everyone."""


_Shown = tuple[object, bytes, object]
"""What a game's `view` returned, its JSON, and whether that has times to turn into wall time."""

_TEXTS = "$texts"
"""Under this name a stored event has each `Text` that was in it, untranslated."""
_MOST_RUNAWAYS = 3
_LEVEL = timedelta()
_TIME_OF_DAY = re.compile(rb"T\d\d:\d\d:")


def addressed(events: Events, shift: timedelta) -> AddressedEvents:
    texts: list[Any] = []
    plain = with_texts_apart(events, texts)
    for event, stored in zip(events, plain, strict=True) if texts else ():
        own: list[Any] = []
        with_texts_apart(event, own)
        if own:
            stored[_TEXTS] = own
    audiences = events.audiences
    return [
        (event, sorted(audiences[index]) if index in audiences else None)
        for index, event in enumerate(_in_wall_time(plain, shift) if shift else plain)
    ]


def seen_by(events: AddressedEvents, seat: int | None) -> list[dict[str, Any]]:
    """Gives the events that a seat may see, in the present reader's language."""
    return [
        _translated(event) if _TEXTS in event else event
        for event, audience in events
        if audience is None or seat in audience
    ]


def _translated(event: dict[str, Any]) -> Any:
    return retold({name: each for name, each in event.items() if name != _TEXTS}, event[_TEXTS])


def undone_by(events: AddressedEvents) -> list[int]:
    """The steps that these events take back."""
    return [event["step"] for event, _ in events if event["type"] == "step_undone"]


class Update(Struct, eq=False):
    """A table at one moment. Ask it only for the seat that a client holds."""

    table: Table
    downtime: int
    wall: WallClock
    events: AddressedEvents = []
    seat: int | None = None
    """The seat that moved, or sat down."""
    key: str | None = None
    move: bytes | None = None
    """The JSON of its move, which may be a secret from every other seat."""
    quiet: bool = False
    repeat: bool = False
    """The key had been used before, so this tells of a move that was made then."""
    cashed_out: dict[int, Seat] | None = None
    _views: dict[int | None, _Shown] = {}

    @property
    def shift(self) -> timedelta:
        """Wall time less match time."""
        behind = self.table.offset + self.downtime
        return timedelta(0, 0, behind) if behind else _LEVEL

    def with_events(self, events: AddressedEvents) -> "Update":
        """The same table, with other events and no mover."""
        return Update(self.table, self.downtime, self.wall, events)

    def events_for(self, seat: int | None) -> list[dict[str, Any]]:
        return seen_by(self.events, seat)

    def view(self, seat: int | None) -> Any:
        """In wall time, as plain data that is the caller's own."""
        shown, _, is_behind = self._views.get(seat) or self._show(seat)
        view = as_plain_data(shown)
        return _in_wall_time(view, self.shift) if is_behind else view

    def view_json(self, seat: int | None) -> bytes:
        _, encoded, is_behind = self._views.get(seat) or self._show(seat)
        return as_json(self.view(seat)) if is_behind or READER.get().translates else encoded

    @watchdog.entry
    def _show(self, seat: int | None) -> _Shown:
        if self.table.runaways:
            self.refuse_to_run_away_again(seat)
        try:
            return self.prove(seat)
        except BaseException as error:
            raise self.fault(error, seat) from None

    def prove(self, seat: int | None) -> _Shown:
        """Makes a seat's view. A step calls it before its commit, and fails if the view does."""
        table, match = self.table, self.table.match
        shown = shown_to(match, seat) if match and table.status != "parked" else None
        encoded = as_original_json(shown)
        if len(encoded) > table.terms.largest_view and table.status == "playing":
            raise view_too_large(len(encoded))
        is_behind = table.offset + self.downtime and _TIME_OF_DAY.search(encoded)
        kept = self._views[seat] = shown, encoded, is_behind
        return kept

    @watchdog.entry
    def why_not_join(self) -> str | None:
        """The game's own words, if its `join` would refuse someone just now."""
        table, match = self.table, self.table.match
        if match and table.status == "playing" and match.game.listed and table.free_seats > 0:
            try:
                match.join(match.now)
            except IllegalMove as refusal:
                return look_up(refusal.message)
            except watchdog.Runaway as error:
                raise self.fault(error, None) from None
            except (Exception, SystemExit):
                pass  # A bug there is met by whoever joins, and need not stop others watching.
        return None

    def fault(self, error: BaseException, seat: int | None) -> Refused:
        """Logs a bug that was met in showing the table to a seat."""
        table = self.table
        if isinstance(error, watchdog.Runaway):
            table.runaways.add((table.revision, seat))
        if seat in table.seats:
            table.unshown.add((table.revision, table.active_at))
        return rules_failed(f"{table.game_name} match {table.id}", error)

    def refuse_to_run_away_again(self, seat: int | None) -> None:
        """Or anyone could hold up the server by reading the match over and over."""
        table, seen = self.table, self.table.runaways
        is_known = (table.revision, seat) in seen or len(seen) >= _MOST_RUNAWAYS
        if is_known and table.status != "parked":
            raise RulesFailed(ran_away=True)


Watcher = Callable[[Update], None]
"""Called after each commit, in order. It must not block, and must not raise."""


def _in_wall_time(value: Any, shift: timedelta) -> Any:
    if type(value) is dict:
        return {name: _in_wall_time(each, shift) for name, each in value.items()}
    if type(value) in (list, tuple):
        return [_in_wall_time(each, shift) for each in value]
    return value + shift if type(value) is datetime else value
