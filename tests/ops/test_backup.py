"""`parlour backup` and `parlour copy`."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from faults.crowd import every_game_moves, playing
from faults.holdem import FOLDER
from faults.nodes import SETTINGS
from faults.verdict import examine
from parlour.cli.audit import audit
from parlour.cli.backup import backup
from parlour.cli.copy import copy
from parlour.store.content import add_content
from parlour.store.documents import put_document
from tests import needs
from tests.hall.helpers import assert_sound, chips_of, say, table_for
from tests.ops.helpers import hall_on, rows_of, run
from tests.sample_games import END

pytestmark = pytest.mark.slow

ADDED_LATER = {
    "cash_outs": "'m', 0, 'p', 'Ada', 1, 0, 0, 1",
    "ratings": "'g', 'p', 1, 27.635389493140497, 8.1, 1138",
    "rating_changes": "'g', 'p', 1, 27.635389493140497, 8.1, 1138, 'm', 1, 1, 2, 'Red'",
    "attendance": "'m', 1, 'here'",
    "quick_tables": "'kind', 1",
    "rooms": "'m', 'BDHKM', 'p', 1, 'l'",
    "addresses": "'a', 'p', 'push', '{}', 'de', 1, 1",
    "notices": "'a', 'm', 'turn', 0, 1, 1, 0",
    "sweeps": "'p', 1, 1",
    "passes": "'p', 'hash', 'session', 1",
    "paces": "'a', 1, 1",
    "chat": "'m', 1, 'id', 1, 'speaker', 'Ada', NULL, 'table', 'players', 'é', 3",
    "texts": "'digest', (SELECT terms FROM matches)",
    "held_texts": "'m', 'digest', 1",
    "receipts": "'p', 'm', 'key', 'request', 'm'",
}


def in_thread(*arguments):
    return asyncio.to_thread(run, *arguments)


def contents(path):
    with closing(sqlite3.connect(path)) as file:
        tables = file.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: set(file.execute(f"SELECT * FROM {name}")) for (name,) in tables}


@pytest.fixture
async def file(tmp_path):
    """A database with a row in every table."""
    path = tmp_path / "a #1?.db"
    async with hall_on(path) as hall:
        match_id, ada = await table_for(hall, options={"bet": 100})
        await say(hall, match_id, ada, END, "k")
        await hall.database.write(add_content("g", "c", {f"é{n}": b"\0\xff" for n in range(2500)}))
        await hall.database.write(put_document("kind", "key", b"{}", 1))
        await hall.database.write(rows_of("INSERT INTO met VALUES (?, 'g', 'é1', 1)", ada.id))
        for table, row in ADDED_LATER.items():
            await hall.database.write(rows_of(f"INSERT INTO {table} VALUES ({row})"))
    return path


async def test_a_backup_or_a_copy_taken_under_load_passes_the_audit(db, serve, cluster, tmp_path):
    server = serve("--game", FOLDER, db=db, config=SETTINGS)
    taken = [tmp_path / "backup.db"]
    async with playing(server.url, pace=0.02) as notes:
        await every_game_moves(notes)
        before = list(notes.acknowledged)
        assert (await in_thread(backup, taken[0], "--db", db)).exit_code == 0
        if "://" not in db:
            taken.append(cluster.new_database())
            assert (await in_thread(copy, taken[1], "--db", db)).exit_code == 0
        await every_game_moves(notes)
    assert (await examine(db, notes))[0] == []
    for each in taken:
        done = await in_thread(audit, "--db", each, "--game", FOLDER)
        assert done.exit_code == 0 and "no faults" in done.output, done.output
        async with hall_on(each, serving=False) as hall:
            keys = await hall.database.read(rows_of("SELECT move_key FROM log"))
        assert {(sent.key,) for sent in before} <= set(keys)


def test_every_row_survives_the_trip_to_postgres_and_back(file, cluster, tmp_path):
    url = cluster.new_database()
    assert run(copy, url, "--db", file).exit_code == 0
    assert run(backup, tmp_path / "back.db", "--db", url).exit_code == 0
    assert contents(tmp_path / "back.db") == contents(file)
    assert all(contents(file).values())


async def test_play_goes_on_in_a_copy(file, cluster):
    url = cluster.new_database()
    async with hall_on(file) as hall:
        for table in ADDED_LATER:  # They are of no match.
            await hall.database.write(rows_of(f"DELETE FROM {table}"))
        match_id, ada = await table_for(hall, options={"bet": 100})
        await say(hall, match_id, ada, 5, "k")
        link = hall.ids.derived("a team's link")
    assert (await in_thread(copy, url, "--db", file)).exit_code == 0
    async with hall_on(url) as hall:
        assert (await say(hall, match_id, ada, 5, "k")).repeat
        await say(hall, match_id, ada, END)
        assert (await chips_of(hall, ada), hall.ids.derived("a team's link")) == (1150, link)
        await assert_sound(hall)


async def test_a_copy_refuses_a_database_in_use(file, cluster):
    url = cluster.new_database()
    async with hall_on(url) as hall:
        assert "A server is connected" in (await in_thread(copy, url, "--db", file)).output
        await hall.players.add("Bo")
    done = await in_thread(copy, url, "--db", file)
    assert done.exit_code == 1 and "is in use" in done.output
    assert cluster.sql("SELECT name, (SELECT count(*) FROM hall) FROM players", url) == "Bo|1"


def test_a_copy_that_fails_half_way_leaves_nothing(file, cluster):
    url = cluster.new_database()
    with closing(sqlite3.connect(file, isolation_level=None)) as source:
        source.execute("UPDATE documents SET parent = 'a' || char(0)")
        done = run(copy, url, "--db", file)
        assert done.exit_code == 1 and "nothing was copied" in done.output, done.output
        assert cluster.sql("SELECT count(*) FROM players", url) == "0"
        source.execute("DELETE FROM documents")
    assert run(copy, url, "--db", file).exit_code == 0


def test_a_backup_is_one_private_file_and_replaces_only_when_told(file, tmp_path_factory):
    target = tmp_path_factory.mktemp("backups") / "backup.db"
    target.write_text("older")
    assert "--replace" in run(backup, target, "--db", file).output
    assert target.read_text() == "older"
    assert run(backup, target, "--db", file, "--replace").exit_code == 0
    assert list(target.parent.iterdir()) == [target] and target.stat().st_mode & 0o777 == 0o600
    assert contents(target) == contents(file)


def test_a_backup_onto_a_full_disk_keeps_the_older_one(file, tmp_path_factory):
    target = tmp_path_factory.mktemp("backups") / "backup.db"
    target.write_text("older")
    command = [needs.program("prlimit"), "--fsize=100000", sys.executable, "-m", "parlour"]
    command += ["backup", target, "--db", file, "--replace"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "was not written" in done.stderr, done.stderr
    assert list(target.parent.iterdir()) == [target] and target.read_text() == "older"


async def test_a_backup_never_replaces_a_live_database(file, tmp_path):
    async with hall_on(tmp_path / "live.db"):
        done = await in_thread(backup, tmp_path / "live.db", "--db", file, "--replace")
    assert done.exit_code == 1 and "in use" in done.output


def test_only_a_backup_takes_a_newer_version(file, cluster, tmp_path):
    with closing(sqlite3.connect(file, isolation_level=None)) as source:
        source.execute("INSERT INTO parlour_schema VALUES (99)")
    assert run(backup, tmp_path / "backup.db", "--db", file).exit_code == 0
    assert "a newer Parlour" in run(copy, cluster.new_database(), "--db", file).output


def test_an_older_schema_is_copied_and_backed_up_as_it_is(file, cluster, tmp_path):
    undo = "".join(f"DROP TABLE {table};" for table in ADDED_LATER)
    undo += "ALTER TABLE players DROP COLUMN shut_out;"
    undo += "DELETE FROM parlour_schema WHERE version > 1"
    with closing(sqlite3.connect(file)) as source:
        source.executescript(undo)
    url = cluster.new_database()
    assert run(copy, url, "--db", file).exit_code == 0
    cluster.sql(undo, url)
    assert run(backup, tmp_path / "back.db", "--db", url).exit_code == 0
    old, new = contents(file), contents(tmp_path / "back.db")
    assert old.pop("parlour_schema") == {(1,)} and old.items() <= new.items()


def test_mistakes_are_named_and_nothing_is_written(file, tmp_path, cluster):
    (notes := tmp_path / "notes.txt").write_text("Not a database at all.")
    new, url = tmp_path / "new.db", cluster.new_database()
    for command, target, source, words in [
        (backup, file, file, "the database itself"),
        (backup, tmp_path, file, "is a folder"),
        (backup, tmp_path / "missing/new.db", file, "Cannot write"),
        (backup, new, tmp_path / "missing.db", "There is no database"),
        (backup, new, notes, "not a database"),
        (backup, new, url, "nothing of Parlour's"),
        (backup, url, file, "parlour copy"),
        (copy, new, file, "postgresql://"),
        (copy, url, url, "SQLite file"),
    ]:
        done = run(command, target, "--db", source)
        assert done.exit_code == 1 and words in done.output, done.output
    assert not new.exists() and not list(tmp_path.glob(".*"))
