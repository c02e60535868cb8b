"""What a batch has done to one table, before it is committed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine.match import Match
from parlour.engine.messages import HOST, Events
from parlour.hall import payouts
from parlour.hall.errors import no_such_match
from parlour.hall.settings import Settings
from parlour.hall.table import Table
from parlour.hall.time import SECOND, to_microseconds
from parlour.hall.updates import Update, told
from parlour.store.changes import Advance, Change
from parlour.store.matches import Entry

_BOT_PATIENCE = 3 * SECOND
_encode = msgspec.json.Encoder().encode

Met = Mapping[tuple[str, str], int]


class Draft(Struct):
    """Each step either happens whole, or raises and leaves the draft as it was."""

    stored: Table | None
    latest: Table | None
    settings: Settings
    downtime: int
    beside_a_server: bool
    now: int = 0
    """The hall time at which the command in hand arrived."""
    steps: list[Update] = []
    entries: list[Entry] = []
    """The log's line for each step."""
    met: Counter[tuple[str, str]] | None = None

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
            Update(table, self.downtime, seat=seat, quiet=quiet),
            Entry(table.revision, table.seq, "table", at, seat),
        )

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
    ) -> None:
        """A step of the engine's."""
        match, events = outcome
        seats, old, result, seq = table.seats, table.match, match.result, match.seq
        if not old or result or old.seats is not match.seats or old.stakes is not match.stakes:
            seats = payouts.seats_after(seats, match)
        table = replace(
            table,
            match=match,
            seats=seats,
            status="done" if result else "playing",
            result=result,
            seq=seq,
            revision=table.revision + 1,
            active_at=self.now,
        )
        update, logged = Update(table, self.downtime, [], seat, key), None
        if kind == "move":
            update.move = body
        if events:
            update.events = told(events, update.shift)
            logged = _encode(update.events)
        if seat is not None and (seat in seats or seat == HOST):
            # A move whose outcome its own seat could not be shown must fail.
            update.view_json(seat)
        if result and match.game.unmet:
            met = Counter(met)
            met.update(met_by(players_of(table), list(match.game.unmet(match.state)), -1))
        self._add(
            update, Entry(table.revision, seq, kind, to_microseconds(at), seat, body, logged, key)
        )
        if met:
            self.met = self.met or Counter()
            self.met.update(met)

    def _add(self, update: Update, entry: Entry) -> None:
        self.steps.append(update)
        self.entries.append(entry)
        self.latest = update.table

    def change(self) -> Change:
        """Closes the draft."""
        before, after = self.stored, self.table
        if (due_at := self.due_at(after)) != after.due_at:
            after = self.latest = replace(after, due_at=due_at)
        if (
            before is not None
            and before.seats is after.seats
            and before.terms is after.terms
            and before.status == after.status
            and before.offset == after.offset
        ):
            advance = Advance(after.active_at, after.save(), due_at, due_at != before.due_at)
            return Change(after.id, self.entries, advance)

        change = Change(after.id, self.entries, after.row(), met=dict(self.met or {}))
        previous = before
        for update in self.steps:
            change.transfers += payouts.transfers(previous, update.table)
            previous = update.table
        old = before.seats if before else {}
        for number in old.keys() | after.seats.keys():
            if old.get(number) is not after.seats.get(number):
                change.seats[number] = after.seats.get(number)
        change.newcomers = sorted({*players_of(after)} - {*(players_of(before) if before else ())})
        return change

    def due_at(self, table: Table) -> int | None:
        if self.beside_a_server:
            return 0  # At once, so that the server looks, and tells whoever is watching.
        if table.status == "open":
            return self.expires_at(table)
        if table.status != "playing" or table.match is None:
            return None
        # Rounded up, so that most moves leave the stored time, and its index, alone.
        span = self.idle_span
        grain = span // 100 + 1
        times = [-(-(table.active_at + span) // grain) * grain]
        if deadline := table.match.deadline:
            times.append(table.hall_time(deadline) + 1)
        if table.terms.clock or table.has_bots:
            for since, seat in table.awaited():
                if ends := table.turn_ends(since, None):
                    times.append(table.hall_time(ends) + 1)
                if table.seats[seat].bot:
                    times.append(self.now + _BOT_PATIENCE)
        return min(times)

    def expires_at(self, table: Table) -> int:
        return table.active_at + int(self.settings.open_table_minutes * 60 * SECOND)

    @property
    def idle_span(self) -> int:
        return int(self.settings.idle_days * 86_400 * SECOND)


def players_of(table: Table) -> list[str]:
    return [seat.holder for seat in table.seats.values() if seat.is_player and seat.holder]


def met_by(players: Iterable[str], keys: Sequence[str], times: int) -> Met:
    return {(player, key): times for player in players for key in keys}
