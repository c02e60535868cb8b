"""No slip on the way to a table costs a stake."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.accounts.people import lose
from tests.browsing import connected
from tests.serving import Player, refusal


def post_form(player, path, **fields):
    headers = player.headers | {"accept": "application/json"}
    return player.server.http.post(path, data=fields, headers=headers)


@pytest.mark.parametrize("game", ["hangman", "trivia"])
@pytest.mark.parametrize("bet", ["", " ", "lots", "2.5", "1e999"])
def test_a_bet_that_is_no_whole_number_stakes_nothing(site, game, bet):
    ada = site.player()
    reply = post_form(ada, f"/games/{game}", bet=bet)
    assert refusal(reply) == (422, "bad_bet")
    assert (reply.json()["detail"], ada.chips) == ("Bet must be a whole number.", 1000)


def test_the_page_asks_for_a_bet_and_takes_one_with_an_exponent(site, browse):
    ada = site.player()
    page = browse(site, ada, "/games/hangman")
    page.get_by_label("Bet").fill("")
    page.get_by_role("button", name="Stake and play").click()
    expect(page.locator("input:invalid")).to_be_focused()
    page.keyboard.type("1e2\n")
    connected(page)
    assert ada.chips == 900


def test_the_bet_starts_at_what_the_player_can_afford(site):
    ada = site.player()
    lose(ada, 500, 430)
    assert 'value="70"' in ada.get("/games/hangman", bet=430).text


@pytest.mark.parametrize("place", ["/", "/games/hangman", "a free seat"])
def test_a_lost_reply_makes_one_guest(site, browse, place):
    path = place if place[0] == "/" else f"/matches/{site.player().create('tictactoe')}"
    page, lost = browse(site, path=path), []

    def lose_the_first_reply(route):
        sent = route.request
        if sent.method != "POST" or lost:
            return route.fallback()
        reply = httpx.post(sent.url, content=sent.post_data, headers=sent.headers, trust_env=False)
        lost.extend(reply.cookies.values())
        return route.abort()

    page.route("**/*", lose_the_first_reply)
    page.get_by_label("Your name").press_sequentially("Hana\n")
    expect(page.locator(".purse")).to_contain_text("Hana")
    first = Player(site, None, None, lost[0], None).get("/api/me").json()
    assert page.request.get("/api/me").json() == first
    assert first["chips"] == (975 if "hangman" in place else 1000)


def test_a_key_that_could_be_guessed_gives_nobody_elses_guest(site):
    form = {"_name": "Hana", "_key": "1"}
    replies = [httpx.post(f"{site.url}/enter", data=form, trust_env=False) for _ in range(2)]
    guests = [Player(site, None, None, *each.cookies.values(), None) for each in replies]
    assert len({each.get("/api/me").json()["id"] for each in guests}) == 2
