"""What has been said at tables."""

from msgspec import Struct
from msgspec.structs import astuple, replace

from parlour.store.database import Notify, Query, Sql, marks

NOTICE = "chat:"
"""The prefix of a match's id, in a notice that tells other servers of new chat."""


class Line(Struct, frozen=True):
    """A `Line` is one thing that somebody said at a table."""

    number: int
    id: str
    at: int
    speaker: str
    name: str
    seat: int | None
    channel: str
    audience: str
    """Who may hear it: "players", "spectators", or the numbers of seats with spaces between."""
    text: str
    revision: int
    """The table's revision when this was said."""


_COLUMNS = ", ".join(Line.__struct_fields__)


def last_number(match_id: str) -> Query[int]:
    rows = yield Sql("SELECT max(number) FROM chat WHERE match_id = ?", [match_id])
    return int(rows[0][0] or 0)


def with_id(match_id: str, line_id: str) -> Query[Line | None]:
    query = f"SELECT {_COLUMNS} FROM chat WHERE match_id = ? AND id = ?"
    rows = yield Sql(query, [match_id, line_id])
    return Line(*rows[0]) if rows else None


def add(match_id: str, line: Line, kept: int) -> Query[Line]:
    """Returns the line as it is stored, or the earlier one with its id.

    A channel keeps `kept` lines for each audience, so that talk which someone cannot hear never
    pushes out any that they can. It raises `Duplicate` if another server took the number first.
    """
    number = (yield from last_number(match_id)) + 1
    if earlier := (yield from with_id(match_id, line.id)):
        return earlier
    line = replace(line, number=number)
    row = [match_id, *astuple(line)]
    yield Sql(f"INSERT INTO chat (match_id, {_COLUMNS}) VALUES ({marks(row)})", row)
    alike = "match_id = ? AND channel = ? AND audience = ?"
    same = [match_id, line.channel, line.audience]
    yield Sql(
        f"DELETE FROM chat WHERE {alike} AND number <="
        f" (SELECT number FROM chat WHERE {alike} ORDER BY number DESC LIMIT 1 OFFSET ?)",
        [*same, *same, kept],
    )
    yield Notify([NOTICE + match_id])
    return line


def lines_after(match_id: str, number: int) -> Query[list[Line]]:
    query = f"SELECT {_COLUMNS} FROM chat WHERE match_id = ? AND number > ? ORDER BY number"
    return [Line(*row) for row in (yield Sql(query, [match_id, number]))]
