"""The word game passes its own tests, and is played by phones round a big screen."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browsing import MISFITS, PHONE, assert_accessible, connected
from tests.kit.developing import pytest_in
from tests.parties import crossed_wires as steps
from tests.parties.crossed_wires import CROSSED_WIRES
from tests.parties.helpers import act, gather
from tests.serving import eventually

pytestmark = pytest.mark.slow

SCREEN = {"width": 1920, "height": 1080}


def test_its_own_tests_pass_and_it_is_strictly_typed():
    summary = pytest_in(CROSSED_WIRES)
    assert summary.split()[1:3] == ["passed", "in"], summary
    command = [sys.executable, "-m", "mypy", "--strict", CROSSED_WIRES / "crossed_wires"]
    done = subprocess.run(command, cwd=CROSSED_WIRES.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_uneven_teams_play_a_short_game_round_a_big_screen(site, browse):
    host, match_id, guests = gather(site, 5, "crossed_wires", started=True, options={"short": True})
    phones = [connected(browse(site, x, f"/matches/{match_id}", PHONE)) for x in guests]
    screen = connected(browse(site, host, f"/matches/{match_id}/screen", SCREEN))

    def look(*pages):
        for page in pages:
            assert_accessible(page)
            assert page.evaluate(MISFITS) == []

    look(next(page for page in phones if page.get_by_label("Your clue").count()))
    pairs = steps.send_clues(phones, 1)
    steps.reach([screen], 1, "listening")
    assert [page.locator(".secret").count() > 0 for page in phones].count(True) == 2
    expect(screen.locator(".secret, .dead")).to_have_count(0)
    look(steps.listeners_of(phones, "Orange")[0], screen)

    steps.answer(phones, 1, pairs)
    expect(screen.locator("#reveal-Orange .secret")).to_have_text(sorted(pairs["Orange"]))
    look(phones[0], screen)
    steps.play_round(phones, 2)
    for guest, page in zip(guests, phones, strict=True):
        match = guest.match(match_id)
        assert (match["seat"] in match["result"]["winners"]) == (steps.team_of(page) == "Orange")


def test_a_bot_stands_in_for_an_operator_and_hands_over(site):
    _, match_id, guests = gather(site, 5, "crossed_wires", started=True)
    by_seat = {each.match(match_id)["seat"]: each for each in guests}
    larger = max(guests[0].match(match_id)["view"]["teams"], key=lambda x: len(x["listeners"]))
    gone, heir = by_seat.pop(larger["operator"]), by_seat[larger["listeners"][0]]
    assert act(gone, match_id, "resign").status_code == 200

    def is_in_the_second_round():
        for each in by_seat.values():
            if (seen := each.match(match_id))["view"]["round"] == 1 and seen["legal"]:
                act(each, match_id, "moves", move=seen["legal"][0], seq=seen["seq"])
        return heir.match(match_id)["view"]["round"] == 2

    eventually(is_in_the_second_round)
    assert heir.match(match_id)["legal"] == [{"type": "stuck"}]


def test_listeners_who_press_at_once_are_all_heard(site):
    _, match_id, guests = gather(site, 6, "crossed_wires", started=True)
    by_seat = sorted(guests, key=lambda each: each.match(match_id)["seat"])
    for operator in by_seat[:2]:
        operator.move(match_id, "stuck")
    seen = by_seat[2].match(match_id)
    live = [x for x in seen["view"]["words"] if x not in seen["view"]["teams"][0]["dead"]]
    for listener, word in zip(by_seat[2::2], live, strict=False):
        assert listener.move(match_id, "plug", word=word, seq=seen["seq"]).status_code == 200
    assert by_seat[2].match(match_id)["view"]["teams"][0]["plugs"] == live[:2]
