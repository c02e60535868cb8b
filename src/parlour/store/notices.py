"""Notices that have yet to be sent, and the pace at which each address may be sent them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from parlour.store import addresses
from parlour.store.database import Many, Query, Sql

NoticeKind = Literal["turn", "hurry", "started", "ended"]
NO_SEAT = -2
"""The seat of a notice that is about the whole match."""


class Notice(NamedTuple):
    """A `Notice` is one row of the table `notices`."""

    to: str
    """The id of its address. Until it is stored, that of a player or of the webhook."""
    match_id: str
    kind: NoticeKind
    seat: int
    revision: int
    """The table's revision just after the step that caused it."""
    due_at: int
    tries: int = 0


_COLUMNS = "address_id, match_id, kind, seat, revision, due_at, tries"
_IS_THIS = "address_id = ? AND match_id = ? AND kind = ? AND seat = ? AND revision = ?"


def add(notices: Sequence[Notice]) -> Query[None]:
    """Stores each notice once for every address at which its player has asked for them."""
    reach = {addresses.WEBHOOK.id: [addresses.WEBHOOK.id]}
    for address in (yield from addresses.of_players([*{each.to for each in notices}])):
        if address.is_on:
            reach.setdefault(address.player_id, []).append(address.id)
    if rows := [(to, *each[1:]) for each in notices for to in reach.get(each.to, ())]:
        yield Many(
            f"INSERT INTO notices ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (address_id, match_id, kind, seat) DO UPDATE"
            " SET revision = excluded.revision, due_at = excluded.due_at, tries = 0",
            rows,
        )


def addresses_due(now: int, limit: int) -> Query[list[str]]:
    """Returns addresses that have a notice due and may be sent it, the longest waiting first."""
    rows = yield Sql(
        "SELECT address_id FROM notices WHERE due_at <= ? AND NOT EXISTS (SELECT 1 FROM paces"
        " WHERE paces.address_id = notices.address_id AND not_before > ?)"
        " GROUP BY address_id ORDER BY min(due_at), address_id LIMIT ?",
        [now, now, limit],
    )
    return [address_id for (address_id,) in rows]


def claim(address_id: str, now: int, until: int) -> Query[tuple[Notice, int] | None]:
    """Keeps other servers from an address, and returns its first notice and its `spent_until`.

    It returns None if no notice is due, or if the address must wait.
    """
    due = yield Sql(
        f"SELECT {_COLUMNS} FROM notices WHERE address_id = ? AND due_at <= ?"
        " ORDER BY due_at, revision, kind, seat LIMIT 1",
        [address_id, now],
    )
    if not due:
        return None
    paced = yield Sql(
        "INSERT INTO paces VALUES (?, ?, 0) ON CONFLICT (address_id) DO UPDATE"
        " SET not_before = excluded.not_before WHERE paces.not_before <= ? RETURNING spent_until",
        [address_id, until, now],
    )
    if not paced:
        return None
    # Another server may have sent it, and let go of the address, since it was read above.
    if (yield Sql(f"SELECT 1 FROM notices WHERE {_IS_THIS}", due[0][:5])):
        return Notice(*due[0]), paced[0][0]
    yield Sql("UPDATE paces SET not_before = ? WHERE address_id = ?", [now, address_id])
    return None


def settle(notice: Notice, again: Notice | None, not_before: int, spent_until: int) -> Query[None]:
    """Removes a claimed notice, or keeps it as `again`, and lets go of its address."""
    if again is None:
        yield Sql(f"DELETE FROM notices WHERE {_IS_THIS}", notice[:5])
    else:
        query = f"UPDATE notices SET due_at = ?, tries = ? WHERE {_IS_THIS}"
        yield Sql(query, [again.due_at, again.tries, *notice[:5]])
    query = "UPDATE paces SET not_before = ?, spent_until = ? WHERE address_id = ?"
    yield Sql(query, [not_before, spent_until, notice.to])


def last_move(match_id: str, seat: int, after: int) -> Query[int | None]:
    """Returns the match time of the last move that a seat made after that revision, if any."""
    rows = yield Sql(
        "SELECT max(at) FROM log WHERE match_id = ? AND revision > ? AND seat = ?"
        " AND kind = 'move'",
        [match_id, after, seat],
    )
    return None if rows[0][0] is None else int(rows[0][0])
