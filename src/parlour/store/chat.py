"""What has been said at tables."""

from msgspec import Struct
from msgspec.structs import astuple, replace

from parlour.store.database import Notify, Query, Sql, marks

NOTICE = "chat:"
"""Before a match's id, in a notice to other servers."""


class Line(Struct, frozen=True):
    number: int
    id: str
    at: int
    speaker: str
    name: str
    seat: int | None
    channel: str
    audience: str
    """"players", "spectators", or the numbers of seats with spaces between."""
    text: str


_COLUMNS = ", ".join(Line.__struct_fields__)


def last_number(match_id: str) -> Query[int]:
    rows = yield Sql("SELECT max(number) FROM chat WHERE match_id = ?", [match_id])
    return int(rows[0][0] or 0)


def add(match_id: str, line: Line, kept: int) -> Query[Line]:
    """Gives the line as it is stored, or the earlier one with its id. A channel keeps `kept`.

    It raises `Duplicate` if another server took the number first.
    """
    number = (yield from last_number(match_id)) + 1
    same = f"SELECT {_COLUMNS} FROM chat WHERE match_id = ? AND id = ?"
    if rows := (yield Sql(same, [match_id, line.id])):
        return Line(*rows[0])
    line = replace(line, number=number)
    row = [match_id, *astuple(line)]
    yield Sql(f"INSERT INTO chat (match_id, {_COLUMNS}) VALUES ({marks(row)})", row)
    yield Sql(
        "DELETE FROM chat WHERE match_id = ? AND channel = ? AND number <= (SELECT number FROM chat"
        " WHERE match_id = ? AND channel = ? ORDER BY number DESC LIMIT 1 OFFSET ?)",
        [match_id, line.channel, match_id, line.channel, kept],
    )
    yield Notify([NOTICE + match_id])
    return line


def lines_after(match_id: str, number: int) -> Query[list[Line]]:
    query = f"SELECT {_COLUMNS} FROM chat WHERE match_id = ? AND number > ? ORDER BY number"
    return [Line(*row) for row in (yield Sql(query, [match_id, number]))]


def name_of(match_id: str, speaker: str) -> Query[str | None]:
    query = "SELECT name FROM chat WHERE match_id = ? AND speaker = ? LIMIT 1"
    rows = yield Sql(query, [match_id, speaker])
    return str(rows[0][0]) if rows else None
