"""What a player sees on coming back to a slow match, and the way on to the next."""

from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.roles.club import game_flags

DAY = 86_400


def duel(site, ada, **terms):
    bo = site.player("Bo")
    match_id = ada.create("tictactoe", **terms)
    bo.join(match_id).raise_for_status()
    return match_id, bo


def test_a_player_steps_through_what_they_missed_and_goes_on_to_the_next_match(site, browse):
    ada = site.player()
    (first, bo), (second, _), (quick, cy) = (
        duel(site, ada, clock=DAY),
        duel(site, ada),
        duel(site, ada),
    )
    for match_id, other in ((first, bo), (quick, cy)):
        ada.move(match_id, "mark", cell=0).raise_for_status()
        other.move(match_id, "mark", cell=4).raise_for_status()
    assert "Since your last move" not in ada.get(f"/matches/{quick}").text
    assert "Since your last move" not in bo.get(f"/matches/{first}").text

    page = connected(browse(site, ada, f"/matches/{first}", PHONE))
    assert_accessible(page)
    page.get_by_role("link", name="Step through it on the board").click()
    expect(page.locator(".status")).to_have_text("Step 2 of 3")
    before = page.locator("#board").inner_html()
    page.get_by_role("link", name="Next →").click()
    expect(page.locator(".status")).to_have_text("Step 3 of 3")
    assert page.locator("#board").inner_html() != before
    page.get_by_role("link", name="Back to the table").click()
    connected(page).locator("#board button:not([aria-disabled])").first.click()
    expect(page.locator("#since")).to_be_empty()
    page.get_by_role("link", name="Next match that waits for you").click()
    page.wait_for_url(f"**/matches/{second}")
    assert "No other match is waiting" in cy.get("/next").text


def test_what_was_missed_is_told_in_sentences_and_keeps_secrets(serve, tmp_path):
    server = serve(*game_flags(tmp_path))
    ada, bo, cy = (server.player(name) for name in ("Ada", "Bo", "Cy"))
    match_id = ada.create("plot", seats=3, clock=DAY)
    for each in (bo, cy):
        each.join(match_id)
    cy.move(match_id, "scheme", word="hemlock", ally=1).raise_for_status()
    ada.move(match_id, "step").raise_for_status()
    ada.post(f"/api/matches/{match_id}/undo").raise_for_status()
    since = (
        bo.get(f"/matches/{match_id}").text.partition('id="since"')[2].partition("</details>")[0]
    )
    assert "Ada took a move back" in since and "hemlock" not in since
    assert "hemlock" not in bo.get(f"/matches/{match_id}/since", step=2).text
