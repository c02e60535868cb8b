"""Wherever a player is stopped, the page says why and leads on."""

from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.accounts.people import PASSWORD, lose, member
from tests.browsing import (
    PHONE,
    assert_accessible,
    assert_refusal_shows,
    connected,
    lose_moves_on_sockets,
)

AS_A_PAGE = {"accept": "text/html"}
REPOSITORY = Path(__file__).parents[2]


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def sign_in(page, player):
    page.get_by_label("Login").fill(player.login)
    page.get_by_label("Password").press_sequentially(f"{PASSWORD}\n")


def test_a_signed_out_player_is_led_back_to_their_match(site, browse):
    ada = member(site)
    path = f"/matches/{ada.create('count')}"
    page = browse(site, ada, path, PHONE)
    lose_moves_on_sockets(page)  # An open socket outlasts its cookie.
    page.reload()
    connected(page).context.clear_cookies()
    page.get_by_role("button", name="Say: 1").click()
    assert_refusal_shows(page, "You are not signed in.")
    expect(link(page, "Sign in")).to_have_attribute("href", f"/sign-in?next={path}")

    page.reload()
    expect(page.locator("#onlooker")).to_have_text("Is this your match? Sign in.")
    assert_accessible(page)
    link(page, "Sign in").click()
    sign_in(page, ada)
    page.get_by_role("button", name="Say: 1").click()
    expect(page.locator(".log")).to_contain_text("Said: 1")

    connected(page).request.post("/api/sign-out", data={})
    assert_refusal_shows(page, "You have been signed out.")
    link(page, "Reload").click()
    expect(link(page, "Sign in")).to_be_visible()


def test_signing_in_goes_back_to_the_page_with_the_link(site, browse):
    page = browse(site, path="/games/hangman?tier=long")
    link(page, "Sign in").click()
    sign_in(page, member(site))
    expect(page.get_by_label("Long")).to_be_checked()


@pytest.mark.parametrize("path", ["/chips", "/history"])
def test_a_page_for_players_is_remembered_over_the_sign_in(site, path):
    assert site.http.get(path, headers=AS_A_PAGE).headers["location"] == f"/sign-in?next={path}"


def test_a_form_without_scripts_is_told_to_sign_in_in_plain_words(site):
    path = f"/matches/{site.player().create('count')}"
    page = site.http.post(f"{path}/resign", headers=AS_A_PAGE).text
    assert f'href="/sign-in?next={path}"' in page
    assert "Bearer" not in page


def test_signing_in_never_leads_off_the_site(site):
    form = {"login": member(site).login, "password": PASSWORD}
    for target in ("//elsewhere.invalid", "https://elsewhere.invalid", "/\\elsewhere", "/../x"):
        reply = httpx.post(f"{site.url}/sign-in", data=form | {"next": target}, trust_env=False)
        assert reply.headers["location"] == "/"


def test_play_again_gives_way_to_the_top_up_which_says_what_holds_it_up(site, browse):
    ada = site.player()
    lose(ada, 400)
    last, other = (ada.create("hangman", options={"bet": bet}) for bet in (500, 100))
    page = connected(browse(site, ada, f"/matches/{last}", PHONE))
    ada.post(f"/api/matches/{last}/resign")
    expect(page.get_by_text("too few chips to stake 500 again")).to_be_visible()
    expect(page.get_by_role("button", name="Play again")).to_be_hidden()
    link(page, "Get more chips").click()
    expect(page.get_by_text("You still have chips at a table")).to_be_in_viewport()
    link(page, "your unfinished matches").click()
    expect(page.locator(f"a[href='/matches/{other}']")).to_be_in_viewport()


def test_a_win_brings_play_again_back(site, browse):
    ada = site.player()
    lose(ada, 500, 400)
    match_id = ada.create("count", options={"bet": 100})
    page = connected(browse(site, ada, f"/matches/{match_id}"))
    ada.move(match_id, "say", n=-1)
    expect(page.get_by_role("button", name="Play again for 100")).to_be_visible()
    expect(page.locator("#too-few")).to_be_hidden()


def test_another_table_is_set_up_like_the_last(site, browse):
    ada = site.player()
    match_id = ada.create("splendor", seats=3, bots=["easy"] * 2, clock=60, private=True)
    ada.post(f"/api/matches/{match_id}/resign")
    page = browse(site, ada, f"/matches/{match_id}")
    link(page, "Set up another").click()
    expect(page.get_by_role("radio", name="3")).to_be_checked()
    expect(page.get_by_label("Easy bot")).to_be_checked()
    expect(page.get_by_label("Turn clock")).to_have_value("60")
    expect(page.get_by_label("Show this table")).not_to_be_checked()


def test_whoever_loses_the_last_seat_is_told_so(site, browse):
    match_id = site.player().create("tictactoe")
    page = connected(browse(site, None, f"/matches/{match_id}", PHONE))
    page.get_by_label("Your name").fill("Too slow")
    site.player("Bo").join(match_id)
    expect(page.locator("#onlooker")).to_contain_text("Every seat is taken, so you are watching.")
    expect(page.locator("#announcer")).to_contain_text("Every seat is taken")
    expect(link(page, "Set up your own table")).to_be_in_viewport()
    assert_accessible(page)


def test_whoever_loses_the_last_seat_of_a_closed_game_is_led_away(serve, browse, tmp_path):
    (tmp_path / "closed.py").write_text("from tests.sample_games import bidding as game")
    server = serve("--game", tmp_path / "closed.py", env={"PYTHONPATH": str(REPOSITORY)})
    match_id = server.player().create("bidding")
    page = connected(browse(server, None, f"/matches/{match_id}", PHONE))
    server.player("Bo").join(match_id)
    assert_refusal_shows(page, "Every seat is taken, and this table has no spectators.")
    expect(link(page, "All games")).to_have_attribute("href", "/")
