"""What the hall tells of a committed step, and what one seat may know of it."""

from collections.abc import Callable, Container
from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine.match import Request, for_display
from parlour.engine.messages import Events, tag_of
from parlour.hall.errors import Refused, rules_failed
from parlour.hall.table import Table
from parlour.hall.time import to_datetime, wall_time

Told = list[tuple[dict[str, Any], list[int] | None]]
"""Events in their JSON form, each with the seats that may see it, or None for everyone."""


def told(events: Events, shift: timedelta) -> Told:
    plain = msgspec.to_builtins(events, builtin_types=(datetime,), enc_hook=for_display)
    audiences = events.audiences
    return [
        (event, sorted(audiences[index]) if index in audiences else None)
        for index, event in enumerate(_in_wall_time(plain, shift) if shift else plain)
    ]


def seen_by(events: Told, seat: int | None) -> list[dict[str, Any]]:
    return [event for event, audience in events if audience is None or seat in audience]


def refuse_spectators(table: Table, seat: int | None) -> None:
    """Where the game is missing, nothing says that spectators are welcome."""
    if seat is None and table.status != "open" and not (table.game and table.game.spectators):
        raise Refused(403, "no_spectators", "Only those who play in this match may see it.")


class Update(Struct, eq=False):
    """A table at one moment. Ask it only for the seat that a client holds."""

    table: Table
    downtime: int
    events: Told = []
    seat: int | None = None
    """The seat that moved, or sat down."""
    key: str | None = None
    quiet: bool = False
    repeat: bool = False
    """The key had been used before, so this tells of a move that was made then."""
    shared: dict[object, Any] = {}
    """Where watchers keep what they work out, such as a page that all spectators get."""
    _views: dict[int | None, Any] = {}

    @property
    def shift(self) -> timedelta:
        """Wall time less match time."""
        return timedelta(microseconds=self.table.offset + self.downtime)

    def events_for(self, seat: int | None) -> list[dict[str, Any]]:
        return seen_by(self.events, seat)

    def view(self, seat: int | None) -> Any:
        table = self.table
        if seat not in self._views and table.match is not None and table.status != "parked":
            try:
                view = table.match.view(seat)
            except Exception as error:
                raise self._fault(error) from None
            self._views[seat] = (
                _in_wall_time(view, self.shift) if table.offset + self.downtime else view
            )
        return self._views.get(seat)

    def picture(self, seat: int | None, connected: Container[str | None] = ()) -> dict[str, Any]:
        """The match as the API shows it."""
        return self.for_seat(self.public(connected), seat)

    def public(self, connected: Container[str | None]) -> dict[str, Any]:
        """The part of the picture that is the same for all who may see the match."""
        table, terms = self.table, self.table.terms
        waiting = []
        if table.match is not None and table.status == "playing":
            for seat, since, deadline in table.match.awaited():
                deadline = table.turn_ends(since, deadline) if terms.clock else deadline
                waiting.append({"seat": seat, "deadline": deadline and deadline + self.shift})
        public = {
            "id": table.id,
            "game": table.game_name,
            "status": table.status,
            "seq": table.seq,
            "now": to_datetime(wall_time()),
            "waiting": waiting,
            "result": table.result,
            "seats": terms.seats,
            "players": [
                {
                    "seat": n,
                    "name": each.name,
                    "bot": each.bot,
                    "connected": each.holder in connected,
                }
                for n, each in sorted(table.seats.items())
            ],
        }
        if terms.options or terms.stake or terms.clock or terms.private or terms.called_off:
            names = ("options", "stake", "clock", "private", "called_off")
            public |= {name: value for name in names if (value := getattr(terms, name))}
        return public

    def for_seat(self, public: dict[str, Any], seat: int | None) -> dict[str, Any]:
        table = self.table
        if seat is None:
            refuse_spectators(table, seat)
        picture = public.copy()
        picture["seat"], picture["view"], picture["legal"] = seat, self.view(seat), []
        if seat is None:
            return picture
        if table.terms.rematch:
            picture["rematch"] = table.terms.rematch
        has_resigned = seat in table.seats and table.seats[seat].bot
        if table.match is not None and table.status == "playing" and not has_resigned:
            try:
                own, picture["legal"] = table.match.turn(seat)
            except Exception as error:
                raise self._fault(error) from None
            if own:
                picture["waiting"] = [
                    each | _described(own.pop(0)) if each["seat"] == seat else each
                    for each in public["waiting"]
                ]
        return picture

    def _fault(self, error: Exception) -> Refused:
        return rules_failed(f"{self.table.game_name} match {self.table.id}", error)


Watcher = Callable[[Update], None]
"""Called after each commit, in order. It must not block, and must not raise."""


def _described(request: Request) -> dict[str, Any]:
    return {"name": request.name, "moves": [*map(tag_of, request.moves)]}


def _in_wall_time(value: Any, shift: timedelta) -> Any:
    if type(value) is dict:
        return {name: _in_wall_time(each, shift) for name, each in value.items()}
    if type(value) in (list, tuple):
        return [_in_wall_time(each, shift) for each in value]
    return value + shift if type(value) is datetime else value
