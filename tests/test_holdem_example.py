"""The hold'em example passes its own tests and the checks, and people can play it for chips."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.serving import parlour, refusal

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/holdem"


def test_its_own_tests_pass():
    summary = pytest_in(EXAMPLE)
    assert summary.split()[1:3] == ["passed", "in"], summary


def test_check_finds_no_fault():
    done = parlour("check", EXAMPLE, "--matches", 1, "--steps", 20)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_is_strictly_typed():
    command = [sys.executable, "-m", "mypy", "--strict", EXAMPLE / "holdem"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_too_small_a_buy_in_takes_no_stake_and_a_stored_table_with_one_can_be_left(serve):
    server = serve("--game", EXAMPLE)
    ada, bo, options = server.player("Ada"), server.player("Bo"), {"buy_in": 20, "big_blind": 4}
    for path in ("/api/matches", "/api/matches/quick"):
        assert refusal(ada.post(path, game="holdem", options=options)) == (422, "bad_buy_in")
    form = server.http.post("/games/holdem", data=options, headers=ada.headers)
    assert form.status_code == 422 and "at least ten big blinds" in form.text
    assert ada.chips == 1000

    # Version 1 opened such a table, and refused only the deal.
    match_id = ada.create("holdem", options=options | {"big_blind": 2})
    server.stop()
    with closing(sqlite3.connect(server.db)) as database, database:
        edit = """replace(CAST(terms AS TEXT), '"big_blind":2', '"big_blind":4')"""
        database.execute(f"UPDATE matches SET terms = CAST({edit} AS BLOB)")
    server.start()
    assert ada.match(match_id)["options"]["big_blind"] == 4
    assert {ada.get(path).status_code for path in (f"/matches/{match_id}", "/", "/lobby")} == {200}
    assert refusal(bo.join(match_id)) == (422, "bad_buy_in")
    assert ada.post(f"/api/matches/{match_id}/leave").status_code == 204
    assert (ada.chips, bo.chips) == (1000, 1000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_two_play_a_third_joins_and_the_winner_leaves_with_the_chips(serve, browse):
    server = serve("--game", EXAMPLE)
    people = [server.player(name) for name in ("Ada", "Bo", "<i>Cy</i>")]
    match_id = people[0].create("holdem", options={"pause": 0, "clock": 600})
    people[1].join(match_id)
    phone = {"width": 390, "height": 720}
    ada, bo, cy = (connected(browse(server, x, f"/matches/{match_id}", phone)) for x in people)

    expect(ada.get_by_role("slider")).to_be_in_viewport(ratio=1)
    assert_accessible(ada)
    cy.get_by_role("button", name="Take a seat").click()
    expect(ada.get_by_role("group", name="<i>Cy</i>")).to_contain_text("Next hand")
    for page, face_up in ((ada, 2), (bo, 2), (cy, 0)):
        expect(page.locator("[data-parlour-rank]")).to_have_count(face_up)

    press(ada, "Pot")
    press(ada, "Raise")
    press(bo, "Call 8")
    press(bo, "Check")
    expect(ada.get_by_role("group", name="Your move")).to_be_focused()
    press(ada, "Bet")
    expect(bo.get_by_role("button", name="Fold")).to_be_visible()
    bo.keyboard.press("f")
    expect(ada.locator("#log")).to_contain_text("Ada won 24")

    # Cy comes in on the big blind, and Ada has the button again. She leaves after her call.
    press(ada, "Call 4")
    expect(bo.get_by_role("button", name="Call 2")).to_be_visible()
    ada.get_by_text("Leave the table").click()
    press(ada, "Yes, leave")
    expect(cy.locator("#log")).to_contain_text("Ada left with 208 chips")
    expect(ada.locator("[data-chips]").first).to_have_text("1,008")
    assert [each.chips for each in people] == [1008, 800, 800]
    audit = parlour("audit", "--db", server.db)
    assert audit.returncode == 0, audit.stdout + audit.stderr
