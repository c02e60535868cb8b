"""The one slim bar that a phone has above a match in play."""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected


@pytest.mark.parametrize("game", ["hangman", "splendor", "tictactoe", "trivia"])
def test_the_board_starts_just_under_the_bar(site, browse, game):
    ada, is_solo = site.player(), game in ("hangman", "trivia")
    match_id = ada.create(game, **({} if is_solo else {"seats": 2, "clock": 180}))
    site.player("Bo").join(match_id)
    page = browse(site, ada, f"/matches/{match_id}", PHONE)
    for width, height in [(320, 568), (430, 930), (740, 360)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("#board").evaluate("(x) => x.getBoundingClientRect().y + scrollY") < 56


def test_the_links_and_the_seats_open_from_the_bar_by_keyboard(site, browse):
    ada, bo = site.player(), site.player("Bo")
    match_id = ada.create("tictactoe", time_bank={"seconds": 7200})
    bo.join(match_id)
    page = connected(browse(site, ada, f"/matches/{match_id}", PHONE))
    seats = page.get_by_role("list", name="Seats")
    expect(page.get_by_role("timer")).to_have_count(1)
    page.get_by_role("button", name="Site menu").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Parlour")).to_be_focused()
    expect(page.get_by_role("link", name="History")).to_be_in_viewport()
    assert_accessible(page)

    page.get_by_role("button", name="Players: 2").press("Enter")
    ada.move(match_id, "mark", cell=0)
    expect(seats.locator(".turn")).to_contain_text("Bo")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(seats).to_be_hidden()

    bo.post(f"/api/matches/{match_id}/resign")
    expect(seats).to_contain_text("away")
    expect(page.locator(".purse")).to_be_visible()
    notes, clocks = (seats.locator(x).all() for x in (".seat-note", ".countdown"))
    for note, clock in product(notes, clocks):
        above, below = note.bounding_box(), clock.bounding_box()
        assert above["y"] + above["height"] <= below["y"], "No clock covers a note."
