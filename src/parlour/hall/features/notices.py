"""Which notices a table's steps cause, and whether one is still worth sending when it is due.

`hall/notices/` sends them.
"""

from collections.abc import Iterator
from datetime import datetime

from parlour.engine import open_waits
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.feature import Feature, Part
from parlour.hall.table.table import Table
from parlour.hall.time import SECOND
from parlour.store.addresses import WEBHOOK
from parlour.store.notices import NO_SEAT, Notice, NoticeKind

_HURRY_AT = 10
"""Time is nearly up when one part in so many is left."""
_LEAST_TO_HURRY = 3
"""A seat is hurried only if it had at least so many times `notice_seconds` to move in."""


class Asked(Part, frozen=True):
    notices: bool = False
    """Whether the host's webhook is told of this table. Only an owner of the server may set it."""


def caused_by(changes: TableChanges) -> list[Notice]:
    """Gives the notices to store in the same commit. Each is for a player, or for the webhook."""
    before, table = changes.stored, changes.table
    notices = _of_turns(changes) if table.status == "playing" else []
    if table.seq and not (before and before.seq):
        notices += _of_the_match(changes, "started", told={each.seat for each in notices})
    if table.seq and table.status == "done" and not (before and before.status == "done"):
        notices += _of_the_match(changes, "ended", told=set())
    return notices


def _of_turns(changes: TableChanges) -> list[Notice]:
    table, now, notices = changes.table, changes.now, []
    delay = int(changes.conditions.settings.notice_seconds * SECOND)
    for seat, is_secret, ends in _newly_asked(changes.stored, table):
        if not (holder := person_at(table, seat)):
            continue
        turn = Notice(holder, table.id, "turn", seat, table.revision, now + delay)
        if _has_company(table, holder):
            notices.append(turn)
        if ends and (left := table.hall_time(ends) - now) >= _LEAST_TO_HURRY * delay:
            notices.append(turn._replace(kind="hurry", due_at=now + left - left // _HURRY_AT))
        if _has_the_webhook(changes) and not (is_secret or table.is_large):
            notices.append(turn._replace(to=WEBHOOK.id))
    return notices


def _of_the_match(changes: TableChanges, kind: NoticeKind, told: set[int]) -> list[Notice]:
    """Whoever made the step knows of it, and so does whoever is `told` that it is their turn."""
    table, now = changes.table, changes.now
    due_at = now + int(changes.conditions.settings.notice_seconds * SECOND)
    movers = {x.seat for x in changes.entries if x.kind in ("start", "move") and x.seat is not None}
    notices = [
        Notice(holder, table.id, kind, seat, table.revision, due_at)
        for seat in table.seats.keys() - told - movers
        if (holder := person_at(table, seat)) and _has_company(table, holder)
    ]
    if _has_the_webhook(changes):
        due_at = now - (kind == "started")  # So that it is sent before any other of this commit.
        notices.append(Notice(WEBHOOK.id, table.id, kind, NO_SEAT, table.revision, due_at))
    return notices


def _has_the_webhook(changes: TableChanges) -> bool:
    """The webhook hears only what a spectator may, which in some games is nothing."""
    table, is_set = changes.table, changes.conditions.settings.notice_webhook
    return bool(Asked.of(table).notices and is_set and table.game and table.game.spectators)


def _newly_asked(before: Table | None, table: Table) -> Iterator[tuple[int, bool, datetime | None]]:
    """Gives each seat that is asked afresh, whether that is a secret, and when its time ends."""
    if table.match is None:
        return
    earlier = open_waits(before.match) if before and before.match else ()
    asked = {(wait.opened, wait.deadline, seat) for wait in earlier for seat in wait.seats}
    turns = table.turns
    for wait in open_waits(table.match):
        for seat in wait.seats:
            if (wait.opened, wait.deadline, seat) not in asked:
                yield seat, wait.secret, turns.ends(seat, wait.deadline) if turns else wait.deadline


def person_at(table: Table, number: int) -> str | None:
    """Gives the player who is playing a seat themselves, if one is."""
    seat = table.seats.get(number)
    if seat is None or seat.bot or not seat.is_player or number in table.terms.away:
        return None
    is_out = seat.holder in table.terms.removed or seat.holder in table.terms.shut_out
    return None if is_out else seat.holder


def _has_company(table: Table, holder: str) -> bool:
    """Whether anyone else is there to be kept waiting."""
    for seat in table.seats.values():
        if seat.holder and seat.holder != holder:
            return True
    return table.terms.maker not in (None, holder)


def is_asked(table: Table, seat: int, *, openly: bool) -> bool:
    waits = open_waits(table.match) if table.match and table.status != "done" else ()
    return any(seat in wait.seats and not (openly and wait.secret) for wait in waits)


def time_left(table: Table, seat: int, now: int) -> int | None:
    """Gives the microseconds that a seat has left to move in, if there is a limit."""
    waits, turns = open_waits(table.match) if table.match else (), table.turns
    ends = (turns.ends(seat, x.deadline) if turns else x.deadline for x in waits if seat in x.seats)
    first = min(filter(None, ends), default=None)
    return table.hall_time(first) - now if first else None


FEATURE = Feature("notices", Asked)
