"""What commands have done to one table, before it is committed."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import HOST, Events, Game, Match, watchdog
from parlour.flows.errors import FlowError
from parlour.hall.errors import Refused, no_such_match
from parlour.hall.settings import Settings
from parlour.hall.table import payouts
from parlour.hall.table.table import Table
from parlour.hall.table.updates import AddressedEvents, Update, addressed
from parlour.hall.time import LONGEST_PAUSE, SECOND, to_microseconds
from parlour.store.changes import Advance, Change
from parlour.store.database import WallClock, wall_time
from parlour.store.matches import LogEntry, Seat
from parlour.store.ratings import RatingChange
from parlour.store.receipts import Receipt

_BOT_PATIENCE = 3 * SECOND
_WEEK = 7 * 86_400 * SECOND
_TOO_LARGE = "The {} would take {:,} KB, and the setting largest_match_kb is {:,}."
_encode = msgspec.json.Encoder().encode


Met = Mapping[tuple[str, str], int]
"""By player and by the key of an item of content, how many more times they have met it."""

Mark = Literal["timed_out", "stand_in"]
"""A move was made for its player: by the table's clock, or by a bot in their seat."""

Purses = Mapping[str, int]
"""The chips that the players have. They are read only after a commit has found one short."""


class CannotPay(Refused):
    """A step would stake more chips than a seat's player has."""

    def __init__(self, seat: int, by: int | None) -> None:
        who = "You do" if by == seat else "Another player does"
        super().__init__(409, "not_enough_chips", f"{who} not have the chips for that stake.")
        self.seat = seat


class Conditions(Struct, frozen=True):
    """All that a command's outcome depends on, besides its table and its time."""

    games: Mapping[str, Game[Any]]
    settings: Settings
    downtime: int = 0
    """Wall time less hall time."""
    wall: WallClock = wall_time
    """Only handed on to updates, which tell clients the time when they are sent."""
    serving_since: int | None = None
    """None in a process that runs beside a server."""
    handled_at: int = 0
    """The hall time of the batch, which may be long after a command arrived."""

    def update(self, table: Table, events: AddressedEvents | None = None) -> Update:
        return Update(table, self.downtime, self.wall, events or [])

    def expiry_of(self, table: Table) -> int:
        span = int(self.settings.open_table_minutes * 60 * SECOND)
        return table.active_at + (max(span, _WEEK) if table.has_a_long_clock else span)

    @property
    def idle_span(self) -> int:
        return int(self.settings.idle_days * 86_400 * SECOND)


class TableChanges(Struct):
    """The steps that a table has taken. Each either happens whole, or raises and adds nothing."""

    stored: Table | None
    latest: Table | None
    conditions: Conditions
    now: int
    """The hall time at which the last command arrived."""
    purses: Purses | None = None
    steps: list[Update] = []
    entries: list[LogEntry] = []
    """The log's line for each step."""
    met: Counter[tuple[str, str]] | None = None
    refusal: Refused | None = None
    rated: Sequence[RatingChange] = ()
    receipts: tuple[Receipt, ...] = ()
    log_lines: tuple[tuple[int, str], ...] = ()
    """What the caller is to log, each with its level."""

    @property
    def outcome(self) -> Update | Refused:
        """What whoever sent the command is told."""
        return self.refusal or (
            self.steps[-1] if self.steps else self.conditions.update(self.table)
        )

    def extend(self, later: "TableChanges") -> None:
        """Takes on what the next command did, so that one commit stores both."""
        self.latest, self.now = later.latest, later.now
        self.steps += later.steps
        self.entries += later.entries
        self.receipts += later.receipts
        self.log_lines += later.log_lines
        self._meet(later.met)

    @property
    def table(self) -> Table:
        if self.latest is None:
            raise no_such_match()
        return self.latest

    def note(self, table: Table, seat: int | None = None, *, quiet: bool = False) -> None:
        """A step that concerns the table, and not the play. Nobody is told of a quiet one."""
        table = replace(table, revision=table.revision + 1)
        at = self.now - table.offset
        self._add(
            replace(self.conditions.update(table), seat=seat, quiet=quiet),
            LogEntry(table.revision, table.seq, "table", at, seat),
        )

    def set(self, **terms: object) -> None:
        """Adds a step that gives some terms new values, unless they have them already."""
        if (table := self.table.with_terms(**terms)).terms != self.table.terms:
            self.note(table)

    def amend(self, **terms: object) -> None:
        """Changes some terms within the last step, so that watchers hear of no other."""
        self.steps[-1].table = self.latest = self.table.with_terms(**terms)

    def log(self, line: str, level: int = logging.WARNING) -> None:
        self.log_lines += ((level, line),)

    def play(
        self,
        table: Table,
        kind: str,
        at: datetime,
        outcome: tuple[Match[Any], Events],
        seat: int | None = None,
        body: bytes | None = None,
        key: str | None = None,
        met: Met | None = None,
        mark: Mark | None = None,
    ) -> None:
        """Adds a step of the engine's. With a `mark`, its events say who really made the move."""
        match, events = outcome
        if (handled_at := self.conditions.handled_at) - self.now > LONGEST_PAUSE:
            # The step is timed by its arrival, and no clock may run while it waited to be made.
            waited = max(handled_at - max(self.now, table.active_at), 0)
            table, self.now = replace(table, offset=table.offset + waited), handled_at
        seats, old, result, seq = table.seats, table.match, match.result, match.seq
        terms, cashed = table.terms, None
        if not old or result or old.seats is not match.seats or old.stakes is not match.stakes:
            seats, cashed = payouts.seats_after(table, match), payouts.cashed_out(table, events)
            terms = payouts.terms_after(table, match, events, cashed)
            if self.purses is not None:
                self._check_purses(self.purses, seats | cashed, seat)
        table = replace(
            table,
            match=match,
            seats=seats,
            terms=terms,
            status="done" if result else "playing",
            result=result,
            seq=seq,
            revision=table.revision + 1,
            active_at=self.now,
        )
        if result:
            table = payouts.settled(table)
        update, logged = (
            Update(table, self.conditions.downtime, self.conditions.wall, [], seat, key),
            None,
        )
        if cashed:
            update.cashed_out = cashed
        if kind == "move":
            update.move = body
        if events:
            update.events = addressed(events, update.shift)
            if mark and seat is not None and old:
                _mark_events(update.events, mark, seat, old)
            logged = _encode(update.events)
            most_kb = terms.largest_match_kb or self.conditions.settings.largest_match_kb
            if len(logged) > most_kb * 1024:
                raise FlowError(_TOO_LARGE.format("step's events", len(logged) // 1024, most_kb))
        if seat is not None and (seat in seats or seat == HOST):
            # A move whose outcome its own seat could not be shown must fail.
            update.prove(table.seat_of(terms.maker) if seat == HOST and terms.maker else seat)
        if result and match.game.unmet:
            met = Counter(met)
            met.update(met_by(players_of(table), _keys_in(match.game.unmet(match.state)), -1))
        self._add(
            update,
            LogEntry(table.revision, seq, kind, to_microseconds(at), seat, body, logged, key),
        )
        if met:
            self._meet(met)

    def _check_purses(self, purses: Purses, seats: dict[int, Seat], by: int | None) -> None:
        before = self.stored.seats if self.stored else {}
        if self.stored and self.stored.status == "open":
            before = payouts.renumbered(before, seats)
        for number, seat in seats.items():
            more = seat.stake - (before[number].stake if number in before else 0)
            if seat.is_player and more > purses.get(seat.holder or "", more):
                raise CannotPay(number, by)

    def _meet(self, met: Met | None) -> None:
        if met:
            self.met = self.met or Counter()
            self.met.update(met)

    def _add(self, update: Update, entry: LogEntry) -> None:
        self.steps.append(update)
        self.entries.append(entry)
        self.latest = update.table

    @watchdog.entry
    def to_store(self) -> Change:
        """What to commit. No step may be added after this."""
        before, after = self.stored, self.table
        if (due_at := self.due_at(after)) != after.due_at:
            after = self.latest = replace(after, due_at=due_at)
        save = after.save()
        most_kb = after.terms.largest_match_kb or self.conditions.settings.largest_match_kb
        if save and len(save) > most_kb * 1024:  # noqa: SIM102
            # It can always be parked or ended, so that its chips are never trapped.
            if after.status == "playing" and after.seq != (before and before.seq):
                raise FlowError(_TOO_LARGE.format("match", len(save) // 1024, most_kb))
        if (
            before
            and after.is_set_as(before)
            and before.offset == after.offset
            and not self.receipts
        ):
            advance = Advance(after.active_at, save, due_at, due_at != before.due_at)
            return Change(after.id, self.entries, advance, before.active_at)

        follows = before.active_at if before else 0
        change = Change(after.id, self.entries, after.row(save), follows, met=dict(self.met or {}))
        previous, change.rated, change.receipts = before, list(self.rated), self.receipts
        for update in self.steps:
            change.transfers += payouts.transfers(previous, update.table, update.cashed_out or {})
            change.cashed_out |= update.cashed_out or {}
            previous = update.table
        old = before.seats if before else {}
        for number in old.keys() | after.seats.keys():
            if old.get(number) is not after.seats.get(number):
                change.seats[number] = after.seats.get(number)
        change.newcomers = sorted({*players_of(after)} - {*(players_of(before) if before else ())})
        return change

    def due_at(self, table: Table) -> int | None:
        if self.conditions.serving_since is None:
            return 0  # At once, so that the server looks, and tells whoever is watching.
        if table.status == "open":
            return self.conditions.expiry_of(table)
        if table.status == "parked":
            # A server whose rules it does not fit leaves the next try to any other.
            return table.due_at if table.match else None
        if table.status != "playing" or table.match is None:
            return None
        # Rounded up, so that most moves leave the stored time, and its index, alone.
        span = self.conditions.idle_span
        grain = span // 100 + 1
        times = [-(-(table.active_at + span) // grain) * grain] if table.can_idle else []
        if table.terms.bots_rest:
            return table.active_at + span
        if deadline := table.match.deadline:
            times.append(table.hall_time(deadline) + 1)
        if table.has_bots and table.awaited_bots():
            times.append(self.now + _BOT_PATIENCE)
        return min(times) if times else None


def _mark_events(events: AddressedEvents, mark: Mark, seat: int, before: Match[Any]) -> None:
    """Marks the first event that each audience sees. Of a secret wait, only the seat is told."""
    is_secret = all(request.secret for request in before.requests(seat))
    for event, audience in events:
        if audience == [seat] or not is_secret:
            event[mark] = True
            if audience is None or is_secret:
                return


def players_of(table: Table) -> list[str]:
    return [seat.holder for seat in table.seats.values() if seat.is_player and seat.holder]


def _keys_in(unmet: Iterable[object]) -> list[str]:
    keys = list(unmet)
    if not all(isinstance(key, str | int) for key in keys):
        raise FlowError("`unmet` gives the keys under which items were drawn, and not the items.")
    return [key if isinstance(key, str) else str(key) for key in keys]


def met_by(players: Iterable[str], keys: Sequence[str], times: int) -> Met:
    return {(player, key): times for player in players for key in keys}
