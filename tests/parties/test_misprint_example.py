"""The drawing example passes its own tests, and is played from phones in Chromium."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.parties import misprint_steps as steps
from tests.parties.helpers import gather
from tests.parties.misprint_steps import MISPRINT

pytestmark = pytest.mark.slow


def test_its_own_tests_pass_and_it_is_strictly_typed():
    summary = pytest_in(MISPRINT)
    assert summary.split()[1:3] == ["passed", "in"], summary
    command = [sys.executable, "-m", "mypy", "--strict", MISPRINT / "misprint"]
    done = subprocess.run(command, cwd=MISPRINT.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_four_phones_play_and_the_clock_hands_in_a_stroke_under_way(serve, browse):
    server = serve("--unlimited", "--game", MISPRINT)
    options = {"rounds": 1, "seconds": 180}
    host, match_id, guests = gather(server, 4, "misprint", started=True, options=options)
    path = f"/matches/{match_id}"
    *prompt, slow = phones = [connected(browse(server, each, path, PHONE)) for each in guests]
    desk, screen = connected(browse(server, host, path)), browse(server, path=f"{path}/screen")
    for line in guests[0].match(match_id)["view"]["commission"]:
        expect(phones[0].locator(".misprint-slip")).to_contain_text(line)
        assert not any(line in page.locator(".board").inner_text() for page in (desk, screen))

    steps.sketch(slow, (0.1, 0.1), (0.9, 0.1))
    assert_accessible(slow)
    steps.sketch(slow, (0.1, 0.5), (0.5, 0.9), lift=False)
    for number, phone in enumerate(prompt):
        steps.draw(phone, number)
    desk.get_by_role("button", name="Hurry everyone up").click()
    expect(slow.locator("#toast")).to_contain_text("what you had was handed in")
    slow.mouse.up()
    view = guests[3].match(match_id)["view"]
    assert [len(each["points"]) for each in view["wall"][view["own"]]["strokes"]] == [4, 4]

    expect(screen.locator(".misprint-frame")).to_have_count(4)
    for page in (screen, desk, slow):
        assert "Guest" not in page.locator(".misprint-wall").inner_html()
    steps.vote(phones)
    expect(screen.locator(".misprint-plaque").nth(view["own"])).to_contain_text("Guest 3")
    assert_accessible(screen)
    steps.go_on(phones)
    steps.in_phase([screen, desk, *phones], "over")
    expect(screen.locator("#misprint-best > li")).to_have_count(1)
