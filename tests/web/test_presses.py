"""At an ongoing wait, every press of a legal move counts, and any other is explained."""

import pytest
from playwright.sync_api import expect

from tests.browsing import assert_refusal_shows, connected
from tests.serving import Server
from tests.web import sides

ALL_AT_ONCE = (
    """(sides) => sides.forEach((side) => document.querySelector(`[id^=${side}]`).click())"""
)


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("club"), "--unlimited", "--game", sides.__file__) as server:
        yield server


def table(club, browse, seat):
    players = [club.player(name) for name in ("Ada", "Bo")]
    match_id = players[0].create("sides")
    players[1].join(match_id)
    page = connected(browse(club, players[seat], f"/matches/{match_id}", has_touch=True))
    return page, lambda side: players[1 - seat].move(match_id, "pick", side=side).raise_for_status()


def test_quick_presses_all_count_in_order(club, browse):
    page, _ = table(club, browse, seat=1)
    picks = page.locator("#picks")
    page.evaluate(ALL_AT_ONCE, ["red", "blue", "red", "red"])
    expect(picks).to_have_text("1 red, 1 blue, 1 red, 1 red")
    page.get_by_role("button", name="blue").dblclick()
    expect(picks).to_contain_text("1 red, 1 red, 1 blue, 1 blue")
    box = page.get_by_role("button", name="red").bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    expect(picks).to_contain_text("1 blue, 1 blue, 1 red, 1 red")
    page.get_by_role("button", name="green").click(force=True)
    assert_refusal_shows(page, "You cannot choose that now.")


def test_a_press_goes_to_the_button_on_which_it_began(club, browse):
    page, other_picks = table(club, browse, seat=1)
    page.get_by_role("button", name="red").hover()
    page.mouse.down()
    other_picks("blue")
    page.wait_for_timeout(150)
    page.mouse.up()
    expect(page.locator("#picks")).to_have_text("0 blue, 1 red")

    page.get_by_role("button", name="blue").focus()
    page.keyboard.down("Space")
    other_picks("red")
    page.wait_for_timeout(150)
    page.keyboard.up("Space")
    expect(page.locator("#picks")).to_have_text("0 blue, 1 red, 0 red, 1 blue")


def test_half_a_double_click_does_not_press_what_has_slid_under_it(club, browse):
    page, _ = table(club, browse, seat=0)
    page.get_by_role("button", name="red").click()
    expect(page.locator("#picks")).to_have_text("0 red")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert_refusal_shows(page, "That button has only just come under your finger.")
    expect(page.locator("#picks")).to_have_text("0 red")
