"""Commits many matches' changes in one transaction, in which each stands or falls alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from parlour.store import cash_outs, ledger, notices, ratings, receipts, texts
from parlour.store.database import (
    Database,
    Deadlock,
    Duplicate,
    Many,
    Notify,
    Query,
    Sql,
    Unavailable,
    marks,
)
from parlour.store.matches import (
    ENTRY_COLUMNS,
    MATCH_COLUMNS,
    SEAT_COLUMNS,
    LogEntry,
    MatchRow,
    Seat,
)
from parlour.store.notices import Notice
from parlour.store.receipts import Receipt

T = TypeVar("T")


class Advance(Struct):
    """An `Advance` is the part of a match's row that an ordinary move changes."""

    active_at: int
    save: bytes | None
    due_at: int | None
    is_due_changed: bool
    """Whether `due_at` must be written. It is left out if it can be, to spare its index."""


class Change(Struct):
    """A `Change` is all that some steps did to one match. It follows the stored revision."""

    match_id: str
    entries: list[LogEntry]
    row: MatchRow | Advance
    follows_at: int
    """The stored `active_at`. After a failover, the same revision may belong to another history."""
    notices: Sequence[Notice] = ()
    # What follows comes only with a whole row.
    seats: dict[int, Seat | None] = {}
    """The seats that changed. None for one that was given up."""
    transfers: list[ledger.Transfer] = []
    newcomers: list[str] = []
    """Players who sat down, and must now be within their limit of unfinished matches."""
    met: dict[tuple[str, str], int] = {}
    """By player id and item key: how many more times, or fewer, the item has been met."""
    cashed_out: dict[int, Seat] = {}
    rated: list[ratings.RatingChange] = []
    receipts: Sequence[Receipt] = ()


class Added(NamedTuple):
    """`Added` says about how many bytes a change adds to the database."""

    own: int
    """The bytes of the match's own rows."""
    shared: dict[str, int]
    """The size of each text that it was dealt, by digest. Only a text's first holder adds it."""


class Failure(Enum):
    """A `Failure` says why one match's change was not stored."""

    CONFLICT = auto()
    """The match has moved on, or a move's key was used before."""
    KEY_USED = auto()
    NOT_ENOUGH_CHIPS = auto()
    TOO_MANY_MATCHES = auto()
    SHUT_OUT = auto()


class _TooManyMatches(Exception):
    """A player who sat down would be over their limit of unfinished matches."""


class _ShutOut(Exception):
    """A player who sat down has been barred or erased since they asked to."""


class _Stale(Exception):
    """The batch went stale before its commit, and is rolled back."""


_FAILURES: dict[type[Exception], Failure] = {
    Duplicate: Failure.CONFLICT,
    Deadlock: Failure.CONFLICT,
    receipts.KeyWasUsed: Failure.KEY_USED,
    ledger.NotEnoughChips: Failure.NOT_ENOUGH_CHIPS,
    _TooManyMatches: Failure.TOO_MANY_MATCHES,
    _ShutOut: Failure.SHUT_OUT,
}

_ROW = 100
"""About how many bytes a row takes for its keys, its numbers and its indexes."""

_ADD_ENTRY = (
    f"INSERT INTO log (match_id, {ENTRY_COLUMNS}) VALUES (?, {marks(LogEntry.__struct_fields__)})"
)
_PUT_MATCH = (
    f"INSERT INTO matches ({MATCH_COLUMNS}) VALUES ({marks(MatchRow.__struct_fields__)})"
    # A server that lacks a match's game cannot tell why it left the lists, so it stays off them.
    " ON CONFLICT (id) DO UPDATE SET listed = matches.listed * excluded.listed, "
    + ", ".join(f"{x} = excluded.{x}" for x in MatchRow.__struct_fields__[2:] if x != "listed")
)
_ADD_ENTRIES = (
    f"INSERT INTO log (match_id, {ENTRY_COLUMNS}) SELECT * FROM unnest(?::text[], ?::bigint[],"
    " ?::bigint[], ?::text[], ?::bigint[], ?::bigint[], ?::bytea[], ?::bytea[], ?::text[])"
)
_ADVANCE_MATCH = (
    "UPDATE matches SET revision = ?, seq = ?, active_at = ?, save = ?"
    " WHERE id = ? AND revision = ? AND active_at = ?"
)
_ADVANCE_MATCHES = (
    "UPDATE matches SET revision = n.revision, seq = n.seq, active_at = n.active_at, save = n.save"
    " FROM unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bytea[], ?::text[], ?::bigint[],"
    " ?::bigint[]) AS n (revision, seq, active_at, save, id, follows, follows_at)"
    " WHERE matches.id = n.id AND matches.revision = n.follows AND matches.active_at = follows_at"
)
_ADD_SEAT = (
    f"INSERT INTO seats (match_id, seat, created_at, {SEAT_COLUMNS})"
    f" VALUES (?, ?, ?, {marks(Seat.__struct_fields__)})"
)


Failures = dict[str, Failure | Exception]
"""Why each match's change failed. An exception is a cause that nothing foresaw."""


async def commit(
    database: Database,
    changes: Sequence[Change],
    at: int,
    most_matches: int,
    is_stale: Callable[[], bool] = lambda: False,
) -> Failures:
    """Stores the changes, and returns those that failed. It raises only `Unavailable`.

    `is_stale` is called just before the commit. If it returns true, every change is a conflict.
    """
    # In one order, so that two servers' batches seldom each wait for the other.
    in_order = sorted(changes, key=attrgetter("match_id"))
    with suppress(_Stale):
        try:
            # A savepoint copies every page that is changed under it, so the first try has none.
            await database.write(unless_stale(write_all(in_order, at, most_matches), is_stale))
        except _Stale:
            raise
        except Exception as error:
            failure = _failure_in(error)
            if len(changes) == 1:
                return {changes[0].match_id: failure}
            return await database.write(unless_stale(_sift(in_order, at, most_matches), is_stale))
        return {}
    return {change.match_id: Failure.CONFLICT for change in changes}


def bytes_added(change: Change) -> Added:
    """Measures a change, with no query. A save counts at the deal, since later ones replace it."""
    own, row, shared = 0, change.row, {}
    if isinstance(row, MatchRow):
        if record := _record_in(change):
            change = _without(dealt := texts.dealt_in(record), change)
            own, shared = len(change.row.save or b""), {d: len(t) for d, t in dealt.items()}
        own += len(row.terms) + _ROW if change.entries[0].revision == 1 else 0
        own += _ROW * (len(change.seats) + len(change.receipts) + 2 * len(change.transfers))
    for each in change.entries:
        own += _ROW + len(each.body or b"") + len(each.events or b"") + len(each.move_key or "")
    return Added(own, shared)


def unless_stale(query: Query[T], is_stale: Callable[[], bool]) -> Query[T]:
    outcome = yield from query
    if is_stale():
        raise _Stale
    return outcome


async def rehearse(database: Database, change: Change, most_matches: int) -> None:
    """Writes a change and takes it back. It raises `Unavailable` if the real write would."""

    def write_and_take_back() -> Query[None]:
        yield Sql("SAVEPOINT rehearsal")
        yield from _attempt([change], 0, most_matches)
        yield Sql("ROLLBACK TO rehearsal")

    await database.write(write_and_take_back())


def _failure_in(error: Exception) -> Failure | Exception:
    if isinstance(error, Unavailable) and not isinstance(error, Deadlock):
        raise error
    return _FAILURES.get(type(error), error)


def _sift(changes: Sequence[Change], at: int, most_matches: int) -> Query[Failures]:
    """Writes what it can of changes that failed together, a half at a time."""
    failures: Failures = {}
    for half in (changes[: len(changes) // 2], changes[len(changes) // 2 :]):
        if failure := (yield from _attempt(half, at, most_matches)):
            if len(half) == 1:
                failures[half[0].match_id] = failure
            else:
                failures |= yield from _sift(half, at, most_matches)
    return failures


def moved_on(known: dict[str, tuple[int, int]]) -> Query[Failures]:
    """Returns the matches that no longer have this revision and `active_at` (0 if unmade)."""
    ids = list(known)
    rows = yield Sql(f"SELECT id, revision, active_at FROM matches WHERE id IN ({marks(ids)})", ids)
    stored = {row[0]: (row[1], row[2]) for row in rows}
    return {each: Failure.CONFLICT for each in ids if stored.get(each, (0, 0)) != known[each]}


def _attempt(
    changes: Sequence[Change], at: int, most_matches: int
) -> Query[Failure | Exception | None]:
    failure = None
    yield Sql("SAVEPOINT attempt")
    try:
        yield from write_all(changes, at, most_matches)
    except Exception as error:
        failure = _failure_in(error)
        yield Sql("ROLLBACK TO attempt")
    yield Sql("RELEASE attempt")
    return failure


def write_all(changes: Sequence[Change], at: int, most_matches: int) -> Query[None]:
    if large := [each for each in changes if _may_have_texts(each)]:
        changes = yield from _set_texts_aside(changes, large)
    entries, advances, due, whole = [], [], [], []
    for change in changes:
        match_id, row = change.match_id, change.row
        follows = change.entries[0].revision - 1, change.follows_at
        for last in change.entries:
            entries.append((match_id, *astuple(last)))
        if isinstance(row, MatchRow):
            whole.append((change, row, follows))
        else:
            advances.append((last.revision, last.seq, row.active_at, row.save, match_id, *follows))
            if row.is_due_changed:
                due.append((row.due_at, match_id))
    # The insert is the lock, but where the log was pruned it cannot tell that the match moved on.
    yield Many(_ADD_ENTRY, entries, _ADD_ENTRIES)
    if advances:
        ((advanced,),) = yield Many(_ADVANCE_MATCH, advances, _ADVANCE_MATCHES)
        if advanced < len(advances):
            raise Duplicate
    if due:
        yield Many("UPDATE matches SET due_at = ? WHERE id = ?", due)
    if whole:
        if (yield from moved_on({row.id: follows for _, row, follows in whole})):
            raise Duplicate
        yield Many(_PUT_MATCH, [astuple(row) for _, row, _ in whole])
    for change, row, _ in whole:
        if change.receipts:
            yield from receipts.add(change.receipts)
        if change.seats:
            yield from _write_seats(change, row, most_matches)
        if change.transfers:
            yield from ledger.post(change.transfers, at)
        if change.cashed_out:
            yield from cash_outs.add(row, change.cashed_out)
        if change.rated:
            yield from ratings.write(change.rated)
        if change.met:
            yield from _write_met(change, row.game)
    if caused := [notice for change in changes for notice in change.notices]:
        yield from notices.add(caused)
    yield Notify([change.match_id for change in changes])


def _may_have_texts(change: Change) -> bool:
    row = change.row
    return len(row.save or b"") >= texts.SHORTEST or (
        isinstance(row, MatchRow) and len(_record_in(change)) >= texts.SHORTEST
    )


def _set_texts_aside(changes: Sequence[Change], large: list[Change]) -> Query[list[Change]]:
    """Returns the changes as they are to be stored, with marks for the texts of the `large`."""
    held = yield from texts.in_saves_of([each.match_id for each in large])
    marked = {}
    for change in large:
        match_id, dealt = change.match_id, texts.dealt_in(_record_in(change))
        marked[match_id] = _without(dealt or held.get(match_id, {}), change)
        if dealt:
            yield from texts.hold(match_id, dealt, marked[match_id].row.save or b"")
    return [marked.get(each.match_id, each) for each in changes]


def _record_in(change: Change) -> bytes:
    """Returns the match's record, if this is the change that deals it."""
    return next((each.body or b"" for each in change.entries if each.kind == "start"), b"")


def _without(shared: texts.Texts, change: Change) -> Change:
    entries = [
        replace(each, body=texts.without(shared, each.body or b""))
        if each.kind == "start"
        else each
        for each in change.entries
    ]
    save = change.row.save and texts.without(shared, change.row.save)
    return replace(change, entries=entries, row=replace(change.row, save=save))


def _write_seats(change: Change, row: MatchRow, most_matches: int) -> Query[None]:
    yield Many(
        "DELETE FROM seats WHERE match_id = ? AND seat = ?", [(row.id, n) for n in change.seats]
    )
    yield Many(
        _ADD_SEAT,
        [
            (row.id, number, row.created_at, s.holder, s.name, int(s.is_player), *astuple(s)[3:])
            for number, s in change.seats.items()
            if s is not None
        ],
    )
    for player_id in change.newcomers:
        # Locks the player, so that two transactions cannot each count one too few.
        lock = "UPDATE players SET name = name WHERE id = ? RETURNING shut_out"
        if any(why for (why,) in (yield Sql(lock, [player_id]))):
            raise _ShutOut
        ((unfinished,),) = yield Sql(
            "SELECT count(*) FROM seats WHERE holder = ? AND outcome IS NULL", [player_id]
        )
        if unfinished > most_matches:
            raise _TooManyMatches


def _write_met(change: Change, game: str) -> Query[None]:
    yield Many(
        "INSERT INTO met VALUES (?, ?, ?, ?) ON CONFLICT (player_id, game, item_key)"
        " DO UPDATE SET times = met.times + excluded.times",
        [(player, game, key, n) for (player, key), n in sorted(change.met.items())],
    )
