"""The hold'em example passes its own tests and the checks, and people can play it for chips."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.serving import parlour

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

    # Bo has the button now, and Ada the big blind, which she gives up by leaving.
    ada.get_by_text("Leave the table").click()
    press(ada, "Yes, leave")
    expect(bo.get_by_role("group", name="Ada")).to_contain_text("Leaving")
    press(bo, "Call 4")
    press(cy, "Call 2")
    expect(cy.locator("#log")).to_contain_text("Ada left with 208 chips")
    expect(ada.locator("[data-chips]").first).to_have_text("1,008")
    assert [each.chips for each in people] == [1008, 800, 800]
    audit = parlour("audit", "--db", server.db)
    assert audit.returncode == 0, audit.stdout + audit.stderr
