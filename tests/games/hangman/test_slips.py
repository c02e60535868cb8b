"""A solution that cannot be a real guess costs nothing, but older matches keep their rule."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.serving import Player, parlour, refusal

RELEASED = Path(__file__).parents[2] / "data/hangman-slips.sql"


def test_a_repeated_or_letterless_solution_costs_no_life(server):
    ada = server.player()
    match = ada.create("hangman")
    assert ada.move(match, "solve", text="no idea").json()["view"]["lives"] == 5
    assert refusal(ada.move(match, "solve", text="No idea!")) == (409, "already_tried")
    assert refusal(ada.move(match, "solve", text="??")) == (409, "empty_solution")
    assert ada.match(match)["view"]["lives"] == 5


def test_matches_in_which_slips_cost_lives_play_on_replay_and_pass_the_audit(serve, tmp_path):
    script, db = RELEASED.read_text("utf-8"), tmp_path / "old.db"
    with closing(sqlite3.connect(db)) as database:
        database.executescript(script)
        matches = dict(database.execute("SELECT status, id FROM matches"))
    ada = Player(serve(db=db), None, "Ada", script.partition("\n")[0].split()[-1], None)
    for lives in (2, 1, 0):
        assert ada.move(matches["playing"], "solve", text="??").json()["view"]["lives"] == lives
    for match in matches.values():
        assert "Out of lives" in ada.get(f"/matches/{match}/replay", step=7).text
    audit = parlour("audit", "--db", db)
    assert (audit.returncode, "not replayed" in audit.stdout) == (0, False), audit.stdout
