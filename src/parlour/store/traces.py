"""The rows that a player leaves outside their own: how to find, rename and remove them."""

from collections.abc import Sequence
from typing import NamedTuple

from parlour.store import addresses, owners
from parlour.store.database import Query, Sql, marks


class Glimpse(NamedTuple):
    """A `Glimpse` is as much of a match as it takes to tell whether it names a player."""

    id: str
    terms: bytes
    has_their_seat: bool
    speakers: set[str]


def glimpses_after(after: str, holder: str, limit: int) -> Query[list[Glimpse]]:
    """Returns a page of all the matches, since no index knows of spectators or a room's members."""
    query = "SELECT id, terms FROM matches WHERE id > ? ORDER BY id LIMIT ?"
    if not (rows := (yield Sql(query, [after, limit]))):
        return []
    among, span = "match_id > ? AND match_id <= ?", [after, rows[-1][0]]
    seated = yield Sql(
        f"SELECT match_id FROM seats WHERE {among} AND holder = ?"
        f" UNION SELECT match_id FROM cash_outs WHERE {among} AND holder = ?",
        [*span, holder, *span, holder],
    )
    theirs = {match_id for (match_id,) in seated}
    found = {id: Glimpse(id, terms, id in theirs, set()) for id, terms in rows}
    for id, speaker in (
        yield Sql(f"SELECT DISTINCT match_id, speaker FROM chat WHERE {among}", span)
    ):
        if id in found:
            found[id].speakers.add(speaker)
    return [*found.values()]


def unfinished_of(holder: str) -> Query[list[str]]:
    rows = yield Sql("SELECT match_id FROM seats WHERE holder = ? AND outcome IS NULL", [holder])
    return [match_id for (match_id,) in rows]


def rename_at(match_id: str, holder: str, speakers: Sequence[str], name: str) -> Query[None]:
    """Renames a player in the rows of a match that are no part of its table."""
    query = "UPDATE cash_outs SET name = ? WHERE match_id = ? AND holder = ? AND name <> ?"
    yield Sql(query, [name, match_id, holder, name])
    yield Sql(
        f"UPDATE chat SET name = ? WHERE match_id = ? AND speaker IN ({marks(speakers)})",
        [name, match_id, *speakers],
    )


def remove_chat(match_id: str, speakers: Sequence[str]) -> Query[None]:
    """The last line is left as a blank that nobody hears, so that its number is not used again."""
    theirs = f"match_id = ? AND speaker IN ({marks(speakers)})"
    yield Sql(
        f"DELETE FROM chat WHERE {theirs}"
        " AND number < (SELECT max(number) FROM chat WHERE match_id = ?)",
        [match_id, *speakers, match_id],
    )
    yield Sql(
        "UPDATE chat SET id = '', at = 0, speaker = '', name = '', seat = NULL, channel = '',"
        f" audience = '', text = '' WHERE {theirs}",
        [match_id, *speakers],
    )


def remove_own_rows(player_id: str) -> Query[None]:
    """Removes all that is filed under a player's id, but for their chips, seats and ratings."""
    yield Sql(
        "UPDATE players SET login = NULL, password_hash = NULL, topped_up_at = NULL WHERE id = ?",
        [player_id],
    )
    for table in ("tokens", "passes", "met"):
        yield Sql(f"DELETE FROM {table} WHERE player_id = ?", [player_id])
    yield Sql("DELETE FROM receipts WHERE holder = ?", [player_id])
    for address in (yield from addresses.of_players([player_id])):
        yield from addresses.remove(address.id)
    yield from owners.set_owner(player_id, False, 0)


def moves_of(
    match_id: str, seats: Sequence[int], after: int, limit: int
) -> Query[list[tuple[int, int, bytes]]]:
    """Returns the revision, the `seq` and the body of some seats' moves after a revision."""
    rows = yield Sql(
        "SELECT revision, seq, body FROM log WHERE match_id = ? AND revision > ? AND kind = 'move'"
        f" AND seat IN ({marks(seats)}) ORDER BY revision LIMIT ?",
        [match_id, after, *seats, limit],
    )
    return [(revision, seq, body) for revision, seq, body in rows]


def times_met(player_id: str) -> Query[dict[str, int]]:
    """Returns, by game, how many items of content a player has been dealt."""
    query = "SELECT game, count(*) FROM met WHERE player_id = ? AND times > 0 GROUP BY game"
    return {game: int(count) for game, count in (yield Sql(query, [player_id]))}
