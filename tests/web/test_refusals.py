"""A refusal can be seen, is in nobody's way, and goes when it is no longer true."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import (
    PHONE,
    SHORT_PHONE,
    WIDE,
    assert_refusal_shows,
    connected,
    lose_moves_on_sockets,
)
from tests.serving import Server

STAGED = Path(__file__).parents[1] / "games/splendor/staged.py"

OPEN_A_DIALOG = """() => {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.innerHTML = '<button aria-disabled="true" data-why="Not yet.">Go on</button>';
    dialog.showModal();
}"""


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("staged"), "--unlimited", "--game", STAGED) as running:
        yield running


def table_for_two(server, game, **terms):
    ada, bo = server.player("Ada"), server.player("Bo")
    match_id = ada.create(game, **terms)
    bo.join(match_id)
    return match_id, ada, bo


def assert_no_note(page):
    """At once, since a note that is left alone fades too."""
    assert page.locator("#toast").text_content() == ""


@pytest.mark.parametrize("viewport", [WIDE, SHORT_PHONE])
def test_a_refusal_shows_over_an_open_card_sheet(staged, browse, viewport):
    match_id, ada, bo = table_for_two(staged, "staged")
    page = connected(browse(staged, ada, f"/matches/{match_id}", viewport, reduced_motion="reduce"))
    sheet = page.get_by_role("dialog")
    page.click("#card-0 > button")
    sheet.get_by_text("Spend gold").click()
    # A third swap, for which she has no gold.
    sheet.locator("label").first.evaluate("(swap) => swap.after(swap.cloneNode(true))")
    for swap in sheet.get_by_label("Keep red").all():
        swap.check(force=True)
    sheet.get_by_role("button", name="Buy").click()
    words = ada.move(match_id, "buy", card=0, gold_for=["red"] * 3).json()["detail"]
    assert_refusal_shows(page, words)

    sheet.get_by_label("Keep red").first.uncheck(force=True)
    assert_no_note(page)
    sheet.get_by_role("button", name="Buy").click()
    expect(page.locator("#splendor-prompt")).to_contain_text("Several nobles")
    ada.move(match_id, "choose_noble", noble=1)

    page = connected(browse(staged, bo, f"/matches/{match_id}", viewport, reduced_motion="reduce"))
    page.click("#card-1 > button")
    page.get_by_role("dialog").get_by_role("button", name="Reserve").click(force=True)
    assert_refusal_shows(page, "You already hold three reserved cards.")


def test_a_refusal_keeps_off_the_controls_and_goes_with_the_next_move(site, browse):
    ada = site.player()
    match_id = ada.create("hangman", options={"tier": "long", "bet": 1})
    page = connected(browse(site, ada, f"/matches/{match_id}", SHORT_PHONE))
    page.get_by_role("textbox").fill("??")
    page.get_by_role("button", name="Solve").click()
    assert_refusal_shows(page, "Type the whole phrase")
    page.get_by_role("button", name="E", exact=True).click()
    assert_no_note(page)


def test_a_press_out_of_turn_is_explained_until_the_turn_comes(site, browse):
    match_id, ada, bo = table_for_two(site, "splendor")
    page = connected(browse(site, bo, f"/matches/{match_id}", PHONE, reduced_motion="reduce"))
    page.locator("#bank .red").first.click(force=True)
    assert_refusal_shows(page, "It is not your turn.")
    ada.move(match_id, "take_two", color="blue")
    expect(page.locator(".status")).to_have_text("Your turn.")
    assert_no_note(page)


def test_a_refusal_shows_over_a_modal_dialog(site, browse):
    page = browse(site, viewport=PHONE)
    page.evaluate(OPEN_A_DIALOG)
    page.get_by_role("button", name="Go on").click(force=True)
    assert_refusal_shows(page, "Not yet.")


def test_a_move_that_cannot_be_sent_is_not_called_kept_once_it_is_late(site, browse):
    ada = site.player()
    page = browse(site, ada, "/healthz")
    page.route(
        "**/matches/*", lambda route: route.abort() if route.request.post_data else route.fallback()
    )
    lose_moves_on_sockets(page)
    match_id = ada.create("count", options={"limit": 5})
    page.goto(f"/matches/{match_id}")
    page.get_by_role("button", name="Say: 1").click()
    expect(page.locator("#connection")).to_contain_text("Your move is kept.")
    expect(page.locator("#connection")).to_contain_text("may be too late")
    expect(page.locator(".log")).to_contain_text("Timed out")
    page.unroute("**/matches/*")
    assert_refusal_shows(page, "Your move arrived too late to count.")
    expect(page.locator("#connection")).to_be_empty()
    assert ada.match(match_id)["view"]["said"] == []
