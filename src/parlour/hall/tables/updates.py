"""What the hall tells of a committed step, and what one seat may know of it."""

import re
from collections.abc import Callable, Container
from datetime import datetime, timedelta
from typing import Any

from msgspec import Struct

from parlour.engine import watchdog
from parlour.engine.display import as_json, as_plain_data
from parlour.engine.errors import IllegalMove
from parlour.engine.internal import shown_to, turn_as_sent
from parlour.engine.messages import HOST, Events
from parlour.engine.turns import SeatClock
from parlour.hall.errors import Refused, RulesFailed, rules_failed
from parlour.hall.tables.table import Table
from parlour.hall.time import to_datetime
from parlour.store.database import WallClock
from parlour.store.matches import Seat

AddressedEvents = list[tuple[dict[str, Any], list[int] | None]]
"""Events in their JSON form, each with the seats that may see it, or None for everyone."""


_Shown = tuple[object, bytes, object]
"""What a game's `view` returned, its JSON, and whether that has times to turn into wall time."""

_MOST_RUNAWAYS = 3
_TIME_OF_DAY = re.compile(rb"T\d\d:\d\d:")


def addressed(events: Events, shift: timedelta) -> AddressedEvents:
    plain = as_plain_data(events)
    audiences = events.audiences
    return [
        (event, sorted(audiences[index]) if index in audiences else None)
        for index, event in enumerate(_in_wall_time(plain, shift) if shift else plain)
    ]


def seen_by(events: AddressedEvents, seat: int | None) -> list[dict[str, Any]]:
    return [event for event, audience in events if audience is None or seat in audience]


def undone_by(events: AddressedEvents) -> list[int]:
    """The steps that these events take back."""
    return [event["step"] for event, _ in events if event["type"] == "step_undone"]


def is_hidden(table: Table, seat: int | None) -> bool:
    """Where the game is missing, nothing says that spectators are welcome."""
    return seat is None and table.status != "open" and not (table.game and table.game.spectators)


def refuse_spectators(table: Table, seat: int | None) -> None:
    if is_hidden(table, seat):
        raise Refused(403, "no_spectators", "Only those who play in this match may see it.")


def no_play() -> dict[str, Any]:
    """In place of `Update.private`, for someone who is told of a table and nothing of its play."""
    return {"seat": None, "waiting": [], "legal": [], "choices": []}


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
        return timedelta(microseconds=self.table.offset + self.downtime)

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
        return as_json(self.view(seat)) if is_behind else encoded

    @watchdog.entry
    def _show(self, seat: int | None) -> _Shown:
        table, match = self.table, self.table.match
        if table.runaways:
            self._refuse_to_run_away_again(seat)
        try:
            shown = shown_to(match, seat) if match and table.status != "parked" else None
            encoded = as_json(shown)
        except BaseException as error:
            raise self.fault(error, seat) from None
        is_behind = table.offset + self.downtime and _TIME_OF_DAY.search(encoded)
        kept = self._views[seat] = shown, encoded, is_behind
        return kept

    def picture(self, seat: int | None, connected: Container[str | None] = ()) -> dict[str, Any]:
        """The match as the API shows it."""
        return self.public(connected) | self.private(seat) | {"view": self.view(seat)}

    def public(self, connected: Container[str | None]) -> dict[str, Any]:
        """The part of the picture that is the same for all who may see the match."""
        table, terms = self.table, self.table.terms
        players = []
        for seat, each in sorted(table.seats.items()):
            is_here = each.holder in connected
            players.append({"seat": seat, "name": each.name, "bot": each.bot, "connected": is_here})
        public = {
            "id": table.id,
            "game": table.game_name,
            "status": table.status,
            "seq": table.seq,
            "now": to_datetime(self.wall()),
            "result": table.result and table.announced_result,
            "seats": terms.seats if table.match is None else len(players),
            "players": players,
        }
        if terms.options or terms.stake or terms.clock or terms.private or terms.called_off:
            names = ("options", "stake", "clock", "private", "called_off")
            public |= {name: value for name in names if (value := getattr(terms, name))}
        if terms.time_bank or terms.practice or terms.quick:
            names_ = ("time_bank", "practice", "quick", "out_of_time")
            public |= {name: value for name in names_ if (value := getattr(terms, name))}
        if terms.maker is not None:
            public["host"] = terms.maker_name
        if terms.locked:
            public["locked"] = True
        if terms.code and table.free_seats > 0:
            public["code"] = terms.code
        if terms.former:
            public["former"] = [
                {"seat": each.seat, "name": each.name, "chips": each.chips} for each in terms.former
            ]
        if table.game is not None and table.game.join is not None:
            public["free_seats"] = table.free_seats
        if terms.clock or terms.time_bank or terms.ratings:
            for player, seat in zip(players, sorted(table.seats), strict=True):
                player |= self._clock_and_rating(seat)
        return public

    def _clock_and_rating(self, seat: int) -> dict[str, Any]:
        table, terms, shown = self.table, self.table.terms, dict[str, Any]()
        if (holder := table.seats[seat].holder) in terms.ratings:
            shown["rating"] = terms.ratings[holder]
            if holder in terms.rating_changes:
                shown["rating_change"] = terms.rating_changes[holder]
        if table.match and (turns := table.turns) and (clock := turns.clocks.get(seat)):
            if clock.secret:
                clock = SeatClock(clock.kept, missed=clock.missed)
            ends = clock.deadline if table.status == "playing" else None
            shown["clock"] = {
                "left": clock.left(table.match.now).total_seconds(),
                "deadline": ends and ends + self.shift,
                "missed": clock.missed,
            }
        return shown

    @watchdog.entry
    def private(self, seat: int | None) -> dict[str, Any]:
        """The rest of the picture, but for the view."""
        table = self.table
        match, terms = table.match, table.terms
        if seat is None:
            refuse_spectators(table, seat)
        private: dict[str, Any]
        if match is None or table.status != "playing":
            private = {"waiting": [], "legal": [], "choices": []}
        else:
            if table.runaways:
                self._refuse_to_run_away_again(seat)
            may_move = seat is None or seat not in table.seats or not table.seats[seat].has_given_up
            try:
                private = turn_as_sent(match, seat, self.shift, may_move=may_move)
            except BaseException as error:
                raise self.fault(error, seat) from None
            if seat is None and match.game.join and (why := self.why_not_join()):
                private["cannot_join"] = why
        private["seat"] = seat
        private["can_undo"] = match is not None and match.game.undo and self._can_undo(seat)
        if terms.rematch and seat is not None and table.offers_rematch_to(seat):
            private["rematch"] = terms.rematch
        return private

    @watchdog.entry
    def why_not_join(self) -> str | None:
        """The game's own words, if its `join` would refuse someone just now."""
        table, match = self.table, self.table.match
        if match and table.status == "playing" and match.game.listed and table.free_seats > 0:
            try:
                match.join(match.now)
            except IllegalMove as refusal:
                return refusal.message
            except watchdog.Runaway as error:
                raise self.fault(error, None) from None
            except (Exception, SystemExit):
                pass  # A bug there is met by whoever joins, and need not stop others watching.
        return None

    @watchdog.entry
    def hosting(self, seat: int | None) -> dict[str, Any]:
        """As `private`, for the table's host. With no seat they see what a spectator may."""
        table, match, terms = self.table, self.table.match, self.table.terms
        told = no_play() if is_hidden(table, seat) else self.private(seat)
        told["is_host"] = True
        if terms.muted:
            told["muted"] = [{"speaker": each, "name": name} for each, name in terms.muted.items()]
        if match and match.game.hosted and table.status == "playing" and not table.is_staked:
            try:
                told["host_moves"], told["host_choices"] = match.legal(HOST), match.choices(HOST)
            except BaseException as error:
                raise self.fault(error, None) from None
        if terms.rematch and terms.maker_stands and terms.rematch_for != ():
            told["rematch"] = terms.rematch
        return told

    def picture_for(self, holder: str | None, connected: Container[str | None]) -> dict[str, Any]:
        """The match as the API shows it to a person, whether they play, host or watch."""
        table, seat = self.table, self.table.seat_of(holder)
        if table.is_run_by(holder):
            view = None if is_hidden(table, seat) else self.view(seat)
            return self.public(connected) | self.hosting(seat) | {"view": view}
        return self.picture(seat, connected)

    def _can_undo(self, seat: int | None) -> bool:
        table = self.table
        if table.match is None or table.status != "playing" or seat not in table.seats:
            return False
        now = table.match_time(self.wall() - self.downtime)
        return table.match.can_undo(seat, now) and not table.seats[seat].bot

    def fault(self, error: BaseException, seat: int | None) -> Refused:
        """Logs a bug that was met in showing the table to a seat."""
        table = self.table
        if isinstance(error, watchdog.Runaway):
            table.runaways.add((table.revision, seat))
        if seat in table.seats:
            table.unshown.add((table.revision, table.active_at))
        return rules_failed(f"{table.game_name} match {table.id}", error)

    def _refuse_to_run_away_again(self, seat: int | None) -> None:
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
