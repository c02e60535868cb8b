"""A command in the dispatcher's queue, and how one with a repeated key is answered."""

from collections.abc import Callable, Mapping, Sequence

import msgspec
from msgspec import Struct

from parlour.engine import HOST
from parlour.hall.errors import Refused, key_reused, log
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.undo import Undo
from parlour.hall.history import events_in
from parlour.hall.meter.shares import Payer
from parlour.hall.table.changes import Purses
from parlour.hall.table.commands import Command
from parlour.hall.table.table import Table
from parlour.hall.table.updates import Update
from parlour.store import matches
from parlour.store.database import Database
from parlour.store.matches import LogEntry

Reply = Callable[[Update | Refused], None]


class Job(Struct):
    match_id: str
    command: Command
    reply: Reply
    arrived: int
    payer: Payer
    seconds: float = 0
    """What it cost to handle."""
    earlier: LogEntry | None = None
    """The move that used this key before."""
    tries: int = 0
    wakings: int = 0
    """How often it has been put back, so that its table's timeouts could be made first."""
    alone: bool = False
    """Its commit failed together with others, and is now tried without them."""
    purses: Purses | None = None
    steps: Sequence[Update] = ()
    outcome: Update | Refused | None = None

    def tell(self, outcome: Update | Refused) -> None:
        try:
            self.reply(outcome)
        except Exception:
            log.exception("A reply could not be sent.")

    def preceded_by(self, command: Command) -> "Job":
        """Gives a job for what must be done first, with the same time and payer."""
        return Job(self.match_id, command, lambda _: None, self.arrived, self.payer, alone=True)

    def as_a_repeat(self, now: Update) -> Update | Refused:
        assert isinstance(self.command, MakeMove | Undo) and self.earlier is not None
        move = self.command.move if isinstance(self.command, MakeMove) else None
        if _sorted(msgspec.json.decode(self.earlier.body or b"null")) != _sorted(move):
            return key_reused()
        now.events, now.seat, now.key = events_in(self.earlier), self.earlier.seat, self.command.key
        now.repeat = True
        return now


def _sorted(move: object) -> bytes | None:
    try:
        return msgspec.json.encode(move, order="sorted")
    except (UnicodeError, TypeError, RecursionError):
        return None


def may_be_an_unnoticed_repeat(job: Job, table: Table | None) -> bool:
    """Whether a move's key must be looked for first, since a repeat might take effect again.

    That is so if its player has a new seat by now, or if it would take their seat back.
    """
    command = job.command
    if type(command) is not MakeMove or command.key is None or table is None:
        return False
    if not (table.terms.former or table.terms.away or table.has_bots):
        return False
    seat = table.seat_of(command.holder)
    is_stood_in_for = seat in table.seats and table.seats[seat].bot is not None
    has_left_before = table.former_seat_of(command.holder) is not None
    return is_stood_in_for or has_left_before or seat in table.terms.away


async def find_earlier_moves(
    database: Database, jobs: list[Job], tables: Mapping[str, Table]
) -> None:
    keyed, keys = [], []
    for job in jobs:
        command, table = job.command, tables.get(job.match_id)
        if isinstance(command, MakeMove | Undo) and command.key is not None and table:
            for seat in _seats_that_have_been(table, command):
                keyed.append(job)
                keys.append((table.id, seat, command.key))
    if keys:
        entries = await database.read(matches.entries_by_key(keys))
        for job, entry in zip(keyed, entries, strict=True):
            job.earlier = job.earlier or entry


def _seats_that_have_been(table: Table, command: MakeMove | Undo) -> list[int]:
    """Gives the seats under which this command's sender may have used its key."""
    holder, terms = command.holder, table.terms
    seat = table.seat_for(holder, getattr(command, "move", None) or {})
    seats = [each.seat for each in terms.former if each.holder == holder]
    was_the_host = holder == (terms.first_host or terms.made_by) and holder != terms.maker
    return [*([] if seat is None else [seat]), *seats, *([HOST] if was_the_host else [])]
