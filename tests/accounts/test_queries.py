"""A page's queries must do the same work in a large database as in a small one."""

import sqlite3
from contextlib import closing

from parlour.store import accounts, economy, matches
from parlour.store.opening import open_database

QUERIES = {
    "statement": lambda: economy.postings_before("p1", 2**62, 20),
    "old statement": lambda: economy.postings_before("p1", 50, 20),
    "purse": lambda: economy.purse_of("p1"),
    "leaders": lambda: economy.richest(20),
    "rank": lambda: economy.count_richer(0, 20),
    "history": lambda: matches.matches_of("p1", None, None, None, 20),
    "old history": lambda: matches.matches_of("p1", None, None, (50, ""), 20),
    "login": lambda: accounts.account_by_login("login7"),
    "tokens": lambda: accounts.tokens_of("p1", "bot"),
}
ROWS = [
    "players SELECT 'p' || n, 'Name', n % 50, n, 'login' || n, '', NULL, ''",
    "tokens SELECT 't' || n, 'p' || n, 'bot', '', n",
    "ledger SELECT n, n, 'player:p1', 1, 'payout', 'm' || n",
    "matches SELECT 'm' || n, 'hangman', 'done', 1, '', NULL, n, 0, NULL, 1, 1, n, NULL",
    "seats SELECT 'm' || n, 0, 'p1', 'Name', 1, NULL, 1, 'won', 2, n",
]


def fill(database, first, last):
    numbers = "WITH RECURSIVE ns(n) AS (SELECT ? UNION ALL SELECT n + 1 FROM ns WHERE n < ?)"
    for rows in ROWS:
        database.execute(f"{numbers} INSERT INTO {rows} FROM ns", [first, last])


def steps_of(database, query):
    """How many instructions SQLite runs, which unlike time is the same on every machine."""
    steps = []
    database.set_progress_handler(lambda: steps.append(1), 1)
    try:
        statement = next(query)
        while True:
            statement = query.send(database.execute(*statement).fetchall())
    except StopIteration as stop:
        assert stop.value
    database.set_progress_handler(None, 1)
    return len(steps)


async def test_no_query_grows_with_the_database(tmp_path):
    await (await open_database(str(tmp_path / "parlour.db"))).close()
    with closing(sqlite3.connect(tmp_path / "parlour.db")) as database:
        fill(database, 1, 100)
        small = {name: steps_of(database, query()) for name, query in QUERIES.items()}
        fill(database, 101, 10_000)
        large = {name: steps_of(database, query()) for name, query in QUERIES.items()}
    assert {name: (small[name], n) for name, n in large.items() if n > 1.5 * small[name]} == {}
