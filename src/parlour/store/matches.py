"""Stored matches: their rows, and the ways to read them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from parlour.store import texts
from parlour.store.database import Query, Sql, marks

MatchStatus = Literal["open", "playing", "done", "parked"]
SeatOutcome = Literal["won", "lost", "drawn", "resigned", "void"]


class MatchRow(Struct):
    """A `MatchRow` is one row of the table `matches`."""

    id: str
    game: str
    status: MatchStatus
    listed: int
    terms: bytes
    result: bytes | None
    created_at: int
    time_offset: int
    """Hall time less match time."""
    due_at: int | None
    """The hall time at which the match next needs the server, with nobody asking."""
    revision: int
    seq: int
    active_at: int
    save: bytes | None


class Seat(Struct, frozen=True):
    """A `Seat` is one row of the table `seats`: who sits there, and how they fared."""

    holder: str | None
    """A player's id, or a plugin's secret for whoever may move here. None for a bot."""
    name: str
    is_player: bool = False
    bot: str | None = None
    stake: int = 0
    outcome: SeatOutcome | None = None
    payout: int = 0

    @property
    def who(self) -> str:
        """This tells a table's players apart, whatever their seats: a holder, or a bot's name."""
        return self.holder or self.name

    @property
    def has_given_up(self) -> bool:
        """Whether a bot plays on in this seat, and its holder may not come back."""
        return bool(self.bot and self.holder and self.outcome)


class LogEntry(Struct):
    """A `LogEntry` is one line of a match's log."""

    revision: int
    seq: int
    kind: str
    at: int
    """Match time."""
    seat: int | None = None
    body: bytes | None = None
    events: bytes | None = None
    move_key: str | None = None


Stored = tuple[MatchRow, dict[int, Seat]]
PageCursor = tuple[int, str]
"""The creation time and id of the last match of a page."""

MATCH_COLUMNS = ", ".join(MatchRow.__struct_fields__)
SEAT_COLUMNS = ", ".join(Seat.__struct_fields__)
ENTRY_COLUMNS = ", ".join(LogEntry.__struct_fields__)

_PRUNED = b'"pruned"'
_NEWEST: PageCursor = (2**62, "")


def load_matches(ids: Sequence[str], saves: bool = True) -> Query[dict[str, Stored]]:
    """Returns matches by id. Pass `saves=False` for a list, since a save is most of a row."""
    if not ids:
        return {}
    columns = MATCH_COLUMNS if saves else MATCH_COLUMNS.removesuffix("save") + "NULL"
    rows = yield Sql(f"SELECT {columns} FROM matches WHERE id IN ({marks(ids)})", ids)
    found: dict[str, Stored] = {row[0]: (MatchRow(*row), {}) for row in rows}
    if shared := (yield from texts.marked_in(row.save for row, _ in found.values())):
        for row, _ in found.values():
            row.save = row.save and texts.whole(shared, row.save)
    rows = yield Sql(
        f"SELECT match_id, seat, {SEAT_COLUMNS} FROM seats"
        f" WHERE match_id IN ({marks(ids)}) ORDER BY match_id, seat",
        ids,
    )
    for match_id, number, holder, name, is_player, *rest in rows:
        found[match_id][1][number] = Seat(holder, name, bool(is_player), *rest)
    return {match_id: found[match_id] for match_id in ids if match_id in found}


def last_step_by(match_id: str, seat: int) -> Query[tuple[int, int] | None]:
    """Returns the `seq` and the time of a seat's last move, or else of its first step."""
    rows = yield Sql(
        "SELECT seq, at FROM log WHERE match_id = ?"
        " AND (kind = 'start' OR (seat = ? AND kind IN ('move', 'join')))"
        " ORDER BY revision DESC LIMIT 1",
        [match_id, seat],
    )
    return (rows[0][0], rows[0][1]) if rows else None


def entries_after(match_id: str, seq: int, limit: int) -> Query[list[LogEntry]]:
    """Returns the steps of play after `seq`, without the entries that concern only the table."""
    # A revision is never below its seq, which lets the primary key find the place.
    rows = yield Sql(
        f"SELECT {ENTRY_COLUMNS} FROM log WHERE match_id = ? AND revision > ? AND seq > ?"
        " AND kind <> 'table' ORDER BY revision LIMIT ?",
        [match_id, seq, seq, limit],
    )
    entries = [LogEntry(*row) for row in rows]
    if entries and (first := entries[0]).kind == "start" and first.body:
        first.body = texts.whole((yield from texts.marked_in([first.body])), first.body)
    return entries


def entries_by_key(keys: Sequence[tuple[str, int, str]]) -> Query[list[LogEntry | None]]:
    """Returns, for each match id, seat and retry key, the move that used the key."""
    found: list[LogEntry | None] = []
    for key in keys:
        rows = yield Sql(
            f"SELECT {ENTRY_COLUMNS} FROM log WHERE match_id = ? AND seat = ? AND move_key = ?", key
        )
        found.append(LogEntry(*rows[0]) if rows else None)
    return found


def prune_log(match_id: str, before_seq: int, limit: int = 5000) -> Query[int]:
    """Drops up to `limit` of a long match's early steps and keys. It can then not replay."""
    # The first revision stays, as it is what stops the match from being made a second time.
    yield Sql(
        "UPDATE log SET kind = 'table', body = NULL, events = ?"
        " WHERE match_id = ? AND revision = 1",
        [_PRUNED, match_id],
    )
    rows = yield Sql(
        "DELETE FROM log WHERE match_id = ? AND revision IN (SELECT revision FROM log"
        " WHERE match_id = ? AND revision > 1 AND seq < ? ORDER BY revision LIMIT ?) RETURNING 1",
        [match_id, match_id, before_seq, limit],
    )
    return len(rows)


def is_pruned(match_id: str) -> Query[bool]:
    rows = yield Sql("SELECT events FROM log WHERE match_id = ? AND revision = 1", [match_id])
    return bool(rows) and rows[0][0] == _PRUNED


def due_before(hall_time: int, limit: int) -> Query[list[tuple[str, int]]]:
    rows = yield Sql(
        "SELECT id, due_at FROM matches WHERE due_at < ? ORDER BY due_at LIMIT ?",
        [hall_time, limit],
    )
    return [(match_id, due_at) for match_id, due_at in rows]


def ids_by_status(status: MatchStatus, after: str, limit: int) -> Query[list[str]]:
    rows = yield Sql(
        "SELECT id FROM matches WHERE status = ? AND id > ? ORDER BY id LIMIT ?",
        [status, after, limit],
    )
    return [match_id for (match_id,) in rows]


def parked_revisions() -> Query[dict[str, int]]:
    rows = yield Sql("SELECT id, revision FROM matches WHERE status = 'parked'")
    return {row[0]: row[1] for row in rows}


def ids_after(after: str, limit: int) -> Query[list[str]]:
    rows = yield Sql("SELECT id FROM matches WHERE id > ? ORDER BY id LIMIT ?", [after, limit])
    return [match_id for (match_id,) in rows]


def listed_matches(
    status: MatchStatus,
    games: list[str],
    before: PageCursor | None,
    limit: int,
    saves: bool = False,
) -> Query[dict[str, Stored]]:
    """Returns a page of the public matches of these games, or with none named, of all."""
    rows = yield Sql(
        "SELECT id FROM matches WHERE status = ? AND listed = 1"
        + (f" AND game IN ({', '.join('?' * len(games))})" if games else "")
        + " AND (created_at, id) < (?, ?) ORDER BY created_at DESC, id DESC LIMIT ?",
        [status, *games, *(before or _NEWEST), limit],
    )
    return (yield from load_matches([match_id for (match_id,) in rows], saves))


def matches_of(
    holder: str,
    status: str | None,
    game: str | None,
    before: PageCursor | None,
    limit: int,
    saves: bool = False,
) -> Query[dict[str, Stored]]:
    """Returns a page of a holder's matches. The status "unfinished" means that they still play."""
    unfinished = status == "unfinished"
    rows = yield Sql(
        "SELECT match_id FROM seats JOIN matches ON id = match_id WHERE holder = ?"
        + (" AND outcome IS NULL" if unfinished else "")
        + " AND status = coalesce(?, status) AND game = coalesce(?, game)"
        " AND (seats.created_at, match_id) < (?, ?)"
        " ORDER BY seats.created_at DESC, match_id DESC LIMIT ?",
        [holder, None if unfinished else status, game, *(before or _NEWEST), limit],
    )
    return (yield from load_matches([match_id for (match_id,) in rows], saves))


def hosted_by(
    maker: str,
    status: str | None,
    game: str | None,
    before: PageCursor | None,
    limit: int,
    saves: bool = False,
) -> Query[dict[str, Stored]]:
    """Does as `matches_of` does, for the tables that someone made and took no seat at."""
    unfinished = status == "unfinished"
    rows = yield Sql(
        "SELECT id FROM rooms JOIN matches ON id = match_id WHERE maker = ?"
        + (" AND status <> 'done'" if unfinished else "")
        + " AND status = coalesce(?, status) AND game = coalesce(?, game)"
        " AND (created_at, id) < (?, ?) ORDER BY created_at DESC, id DESC LIMIT ?",
        [maker, None if unfinished else status, game, *(before or _NEWEST), limit],
    )
    return (yield from load_matches([match_id for (match_id,) in rows], saves))
