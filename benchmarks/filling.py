"""Fills a SQLite database quickly, with copies of two matches that were really played."""

import sqlite3
import string
from contextlib import closing
from pathlib import Path

from benchmarks import servers

_MATCHES_EACH = 10
"""A player's matches. One of them is still in play."""


def fill(db: Path, matches: int, ledger_rows: int) -> None:
    """The result passes `parlour audit`."""
    ada, finished, in_play = _play_originals(db)
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("PRAGMA cache_size = -500000")
        with connection:
            _copy_matches(connection, matches - 2, ada, finished, in_play)
            _add_players(connection, ada, ledger_rows)


def _play_originals(db: Path) -> tuple[str, str, str]:
    with servers.parlour(db) as server:
        ada = server.player()
        finished, in_play = (ada.create("hangman", options={"bet": 10}) for _ in range(2))
        for letter in string.ascii_lowercase:
            reply = ada.move(finished, "letter", key=letter, letter=letter).raise_for_status()
            if reply.json()["result"]:
                break
        server.stop()
    return ada.id, finished, in_play


def _count_to(limit: str) -> str:
    return (
        f"WITH RECURSIVE ns(n) AS (SELECT 0 WHERE {limit} > 0"
        f" UNION ALL SELECT n + 1 FROM ns WHERE n + 1 < {limit})"
    )


def _copy_matches(
    connection: sqlite3.Connection, count: int, ada: str, finished: str, in_play: str
) -> None:
    connection.execute(
        f"CREATE TEMP TABLE copies AS {_count_to(':count')} SELECT n,"
        f" printf('copy%08d', n) AS copy, printf('guest%07d', n / {_MATCHES_EACH}) AS guest,"
        f" iif(n % {_MATCHES_EACH}, :finished, :in_play) AS original FROM ns",
        {"count": count, "finished": finished, "in_play": in_play},
    )
    changed = {
        "matches": {"id": "copy", "created_at": "created_at - n"},
        "seats": {"match_id": "copy", "holder": "guest", "created_at": "created_at - n"},
        "log": {"match_id": "copy"},
        "ledger": {
            "id": "NULL",
            "match_id": "copy",
            "account": "replace(replace(account, original, copy), :ada, guest)",
        },
    }
    for name, changes in changed.items():
        connection.execute(f"CREATE TEMP TABLE originals AS SELECT * FROM {name}")
        columns = [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]
        connection.execute(
            f"INSERT INTO {name} SELECT {', '.join(changes.get(c, c) for c in columns)} FROM copies"
            f" CROSS JOIN originals ON original = {'id' if name == 'matches' else 'match_id'}",
            {"ada": ada},
        )
        connection.execute("DROP TABLE originals")


def _add_players(connection: sqlite3.Connection, ada: str, ledger_rows: int) -> None:
    """Grants from the house make up the ledger's length, and cover every stake."""
    connection.execute(
        "INSERT INTO players (id, name, chips, created_at)"
        " SELECT DISTINCT guest, guest, 0, created_at FROM copies, players WHERE id = ?",
        [ada],
    )
    ((guests, rows),) = connection.execute(
        "SELECT count(DISTINCT guest), (SELECT count(*) FROM ledger) FROM copies"
    )
    grants = max((ledger_rows - rows + 1) // 2, guests) if guests else 0
    connection.execute(
        f"{_count_to(':grants')} INSERT INTO ledger (at, account, amount, reason)"
        " SELECT created_at, iif(side > 0, printf('player:guest%07d', n % :guests), 'house'),"
        " side * (100 + n % 997), 'grant'"
        " FROM ns, (SELECT 1 AS side UNION SELECT -1), players WHERE id = :ada",
        {"grants": grants, "guests": guests, "ada": ada},
    )
    connection.execute(
        "UPDATE players SET chips ="
        " (SELECT sum(amount) FROM ledger WHERE account = 'player:' || players.id)"
    )
