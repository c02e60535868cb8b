"""On a phone, the page says what happened to a player, and asks before what cannot be undone."""

import re

from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, assert_refusal_shows, connected
from tests.serving import eventually


def splendor(server, *names, **terms):
    people = [server.player(name) for name in names]
    match_id = people[0].create("splendor", seats=len(people), **terms)
    for person in people[1:]:
        person.join(match_id)
    return match_id, *people


def phone(browse, server, player, match_id):
    return connected(browse(server, player, f"/matches/{match_id}", PHONE))


def play(player, match_id, kind=None):
    legal = eventually(lambda: player.match(match_id)["legal"])
    move = next(each for each in legal if kind in (None, each["type"]))
    player.move(match_id, **move).raise_for_status()


def test_remove_and_make_host_ask_first_and_both_people_are_told(server, browse):
    match_id, ada, bo, cy, _ = splendor(server, "Ada", "Bo", "Cy", "Dee")
    host, removed, heir = (phone(browse, server, each, match_id) for each in (ada, bo, cy))
    host.get_by_text("Host's controls").click()
    host.get_by_label("A player").select_option("1 Bo")
    host.locator("#remove-player").click()
    question = host.get_by_role("alertdialog")
    expect(question).to_contain_text("Remove Bo? They could not come back.")
    assert_accessible(host)
    host.keyboard.press("Enter")  # The focus is on Cancel.
    expect(question).to_be_hidden()
    assert bo.match(match_id)["seat"] == 1

    host.locator("#remove-player").click()
    question.get_by_role("button", name="Remove").click()
    status = removed.locator(".status")
    expect(status).to_have_text("The host has removed you from this table.")
    expect(status).to_be_in_viewport(ratio=1)
    assert status.evaluate("(each) => each.scrollWidth <= each.clientWidth")

    host.get_by_label("A player").select_option("2 Cy")
    host.locator("#hand-over").click()
    question.get_by_role("button", name="Make host").click()
    expect(heir.locator("#new-host")).to_be_in_viewport()
    expect(heir.locator("#announcer")).to_contain_text("You are the host now")


def test_a_stand_ins_moves_are_not_yours_and_the_last_one_playing_claims(server, browse):
    match_id, ada, bo, cy = splendor(server, "Ada", "Bo", "Cy")
    gone, stays = (phone(browse, server, each, match_id) for each in (ada, cy))
    ada.post(f"/api/matches/{match_id}/resign")
    expect(gone.locator(".log")).to_contain_text(re.compile("The bot for you (took|reserved)"))
    expect(stays.locator(".log")).to_contain_text("The bot for Ada")
    expect(stays.locator("#claim")).to_be_hidden()
    bo.post(f"/api/matches/{match_id}/resign")
    expect(stays.locator("#claim")).to_be_visible()
    assert_accessible(stays)
    stays.get_by_role("button", name="Claim the win").click()
    expect(stays.locator(".status")).to_have_text("Ada resigned. Bo resigned. You win!")
    expect(gone.locator(".status")).to_have_text("You resigned. Bo resigned. Cy wins.")


def test_the_page_and_the_api_say_why_a_move_cannot_be_undone(server, browse):
    match_id, ada, bo = splendor(server, "Ada", "Bo")

    def why_not(player):
        return player.post(f"/api/matches/{match_id}/undo").json()["detail"]

    assert "no move this turn" in why_not(ada)
    for player, kind in [(ada, "take_three"), (bo, "reserve")] * 3 + [(ada, "reserve")]:
        play(player, match_id, kind)
    assert "not your turn" in why_not(ada)
    play(bo, match_id, "take_three")
    play(ada, match_id, "reserve")  # A new card is turned up, and she has a token to give back.
    assert "revealed something" in why_not(ada)
    page = phone(browse, server, ada, match_id)
    page.locator("#no-undo").click(force=True)
    assert_refusal_shows(page, "That move revealed something")
    assert_accessible(page)
