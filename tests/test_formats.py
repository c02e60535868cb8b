"""What was stored under each released format still opens, whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.serving import Player, parlour

FORMATS = sorted(Path(__file__).with_name("data").glob("format-*"))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_stored_database_opens_and_plays_on(folder, serve, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript((folder / "parlour.sql").read_text())
    expected = json.loads((folder / "expected.json").read_text())
    audit = parlour("audit", "--db", tmp_path / "old.db")
    assert audit.returncode == 0, audit.stdout

    ada = Player(serve(db=tmp_path / "old.db"), None, "Ada", expected["token"], None)
    assert ada.chips == expected["chips"]
    for match_id, view in expected["views"].items():
        assert view.items() <= ada.match(match_id)["view"].items()
    assert ada.move(expected["tictactoe"], "mark", "k2", cell=1).json()["seq"] == 5
    assert ada.move(expected["tictactoe"], "mark", cell=2).json()["result"]["winners"] == [0]


def test_a_newer_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as database:
        database.executescript("CREATE TABLE parlour_schema AS SELECT 999 AS version")
    assert "Upgrade Parlour" in parlour("audit", "--db", tmp_path / "new.db").stderr


def test_the_audit_exits_1_on_a_fault(tmp_path):
    with closing(sqlite3.connect(tmp_path / "forged.db")) as database:
        database.executescript((FORMATS[-1] / "parlour.sql").read_text())
        database.executescript("UPDATE players SET chips = chips + 1 WHERE name = 'Ada'")
    audit = parlour("audit", "--db", tmp_path / "forged.db")
    assert (audit.returncode, "holds 901 chips" in audit.stdout) == (1, True)
