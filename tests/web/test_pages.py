"""The shared pages, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests import sample_games
from tests.browsing import PHONE, WIDE, assert_accessible, connected
from tests.serving import parlour

MARKUP = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name)


def test_two_browsers_play_by_an_invitation_link(site, browse):
    ada = browse(site)
    ada.get_by_label("Your name").fill("Ada")
    ada.keyboard.press("Enter")
    expect(ada.get_by_role("heading", name="Welcome, Ada")).to_be_visible()
    ada.get_by_role("link", name="Tic-tac-toe", exact=True).click()
    button(ada, "Open a table").click()
    link = connected(ada).get_by_label("Send this link").input_value()

    bo = browse(site, path=link, viewport=PHONE)
    bo.get_by_label("Your name").fill(MARKUP)
    button(bo, "Take a seat").click()
    expect(ada.get_by_role("list", name="Seats")).to_contain_text(MARKUP)
    expect(ada).to_have_title(re.compile("Your turn"))
    expect(bo.locator(".seat", has_text="you")).to_contain_text(MARKUP)

    button(ada, "Row 1, column 1").focus()
    ada.keyboard.press("Enter")
    expect(button(bo, "Row 1, column 1: X")).to_be_visible()
    expect(button(ada, "Row 1, column 1: X")).to_be_focused()
    ada.keyboard.press("5")
    expect(ada.locator("#toast")).to_have_text("It is not your turn.")
    bo.keyboard.press("1")
    expect(bo.locator("#toast")).to_have_text("That square is taken.")
    bo.reload()
    for page, key in [(bo, "4"), (ada, "2"), (bo, "5"), (ada, "3")]:
        expect(connected(page).locator(".status")).to_have_text("Your turn.")
        page.keyboard.press(key)
    expect(ada.locator("#announcer")).to_contain_text("You win!")
    expect(bo.locator(".status")).to_have_text("Ada wins.")
    expect(bo.locator(".noughts-line path")).to_have_attribute("d", "M20 50h260")

    button(ada, "Rematch").click()
    expect(ada.get_by_label("Send this link")).to_be_visible()
    button(bo, "Join the rematch").click()
    expect(button(ada, "Row 1, column 1: empty")).to_be_visible()
    expect(ada.locator(".seat", has_text="away")).to_have_count(0)
    bo.close()
    expect(ada.locator(".seat", has_text="away")).to_have_count(1)

    ada.goto(f"{link}/replay")
    for _ in range(3):
        ada.keyboard.press("ArrowRight")
    expect(ada.locator(".status")).to_have_text("Step 4 of 6")
    expect(button(ada, "Row 1, column 1: X")).to_be_visible()


def test_a_game_with_no_template_gets_a_board_that_keeps_typed_text(site, browse):
    ada = site.player()
    match_id = ada.create("count")
    page = connected(browse(site, ada, f"/matches/{match_id}"))
    button(page, "Say: 1").dblclick()
    expect(page.locator(".log")).to_contain_text("Said: 1")
    button(page, "Wave").click()
    expect(page.locator(".facts > div", has_text="Waves")).to_contain_text("1")
    assert ada.match(match_id)["view"]["said"] == [1]

    match_id = ada.create("hangman", options={"tier": "long", "bet": 1})
    page.goto(f"/matches/{match_id}")
    connected(page).get_by_role("textbox").fill("half typed")
    ada.move(match_id, "letter", letter="e")
    expect(page.locator("[data-live]")).to_have_attribute("data-seq", "2")
    expect(page.get_by_role("textbox")).to_have_value("half typed")
    expect(page.get_by_role("textbox")).to_be_focused()


def test_typing_on_after_the_end_stakes_nothing(site, browse):
    ada = site.player()
    match_id = ada.create("hangman", options={"tier": "long", "bet": 10})
    page = connected(browse(site, ada, f"/matches/{match_id}"))
    page.get_by_role("textbox").focus()
    ada.post(f"/api/matches/{match_id}/resign")
    expect(page.locator("#table-foot")).to_be_focused()
    page.keyboard.type("a b\n")
    page.keyboard.press("Tab")
    expect(button(page, "Play again")).to_be_focused()
    assert ada.chips == 990


def test_a_game_can_be_played_with_scripts_turned_off(site, browse):
    page = browse(site, path="/games/count", java_script_enabled=False)
    page.get_by_label("Your name").fill("Ada")
    button(page, "Stake and play").click()
    button(page, "Say: 1").click()
    expect(page.locator(".log")).to_contain_text("Said: 1")


def test_an_open_page_carries_on_after_a_kill(serve, browse):
    server = serve("--game", sample_games.__file__)
    ada = server.player()
    match_id = ada.create("count")
    page = connected(browse(server, ada, f"/matches/{match_id}"))
    button(page, "Say: 1").click()
    expect(page.locator(".log")).to_contain_text("Said: 1")
    server.kill()
    button(page, "Say: 1").click()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    server.start()
    expect(page.locator(".log li", has_text="Said: 1")).to_have_count(2)
    expect(page.locator("#connection")).to_be_empty()
    assert ada.match(match_id)["view"]["said"] == [1, 1]


@pytest.mark.parametrize(("viewport", "scheme"), [(WIDE, "light"), (PHONE, "dark")])
def test_every_shared_page_is_accessible(site, browse, viewport, scheme):
    ada = site.player("W" * 40)
    waiting, done = ada.create("tictactoe"), ada.create("tictactoe", bots=["random"])
    ada.post(f"/api/matches/{done}/resign")
    tables = [waiting, done, f"{done}/replay", ada.create("count")]
    page = browse(site, ada, viewport=viewport, color_scheme=scheme)
    for path in ["/", "/games/tictactoe", "/nowhere", *(f"/matches/{each}" for each in tables)]:
        page.goto(path)
        assert_accessible(page)
    assert_accessible(browse(site, None, f"/matches/{waiting}", viewport, color_scheme=scheme))


def test_the_api_is_browsable_offline(site, browse):
    page = browse(site, path="/healthz")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/docs")
    page.get_by_text("Make a move").click()
    expect(page.get_by_text("A repeated")).to_be_visible()
    assert all(url.startswith((site.url, "data:")) for url in requests)


def test_a_move_shows_where_sockets_do_not_get_through(site, browse):
    ada = site.player()
    page = browse(site, ada, "/healthz")
    page.route_web_socket(re.compile("/live"), lambda socket: socket.close())
    page.goto(f"/matches/{ada.create('count')}")
    for count in (1, 2):
        button(page, "Say: 1").click()
        expect(page.locator(".log li", has_text="Said: 1")).to_have_count(count)


@pytest.mark.parametrize(
    ("game", "bots", "ending"),
    [
        ("hangman", [], "Called off."),
        ("trivia", [], "Called off."),
        ("splendor", ["random"], "The game is over."),
    ],
)
def test_a_board_does_not_play_on_when_its_match_is_called_off(site, browse, game, bots, ending):
    ada = site.player()
    page = browse(site, ada, "/healthz")
    match_id = ada.create(game, bots=bots)
    parlour("host", "void", match_id, "--db", site.db, check=True)
    page.goto(f"/matches/{match_id}")
    expect(page.locator("#board")).to_contain_text(ending)


def test_the_board_stays_put_on_a_phone_as_the_turn_passes(site, browse):
    ada, bo = site.player("Ada of the Long Name"), site.player("Bartholomew the Second")
    match_id = ada.create("tictactoe", clock=180)
    bo.join(match_id)
    page = connected(browse(site, ada, f"/matches/{match_id}", PHONE))
    before = page.locator("#board").bounding_box()
    page.keyboard.press("1")
    expect(page.locator(".status")).to_have_text("Waiting for Bartholomew the Second.")
    assert page.locator("#board").bounding_box() == before
    assert_accessible(page)


def test_a_player_with_no_chips_is_shown_the_way_to_more(site, browse):
    ada = site.player()
    for _ in range(2):
        ada.post(f"/api/matches/{ada.create('hangman', options={'bet': 500})}/resign")
    page = browse(site, ada, "/games/trivia")
    page.get_by_role("link", name="Ask for the daily top-up").click()
    expect(button(page, "Take 200 chips")).to_be_visible()


def test_the_set_up_page_starts_from_the_last_tables_options(site):
    page = site.http.get("/games/hangman?tier=long&bet=120").text
    assert 'value="long" checked' in page
    assert 'value="120"' in page
    assert site.http.get("/games/hangman?tier=<b>&bet=lots").text.count(" checked") == 1


def test_only_a_replays_last_step_says_how_the_match_ended(site):
    ada, bo = site.player("Ada"), site.player("Bo")
    match_id = ada.create("tictactoe")
    bo.join(match_id)
    ada.post(f"/api/matches/{match_id}/resign")

    def ending(player, step):
        page = player.get(f"/matches/{match_id}/replay", step=step).text
        found = re.search(r'id="ending".*?>(.*?)</p>', page, re.DOTALL)
        return found and " ".join(re.sub("<.*?>", "", found[1]).split())

    last = ada.match(match_id)["seq"]
    assert ending(ada, last) == "You resigned. Bo wins."
    assert ending(bo, last) == "Ada resigned. You win!"
    assert ending(ada, last - 1) is None


@pytest.mark.parametrize("seats", [3, 4])
def test_every_seats_name_can_be_read_on_the_smallest_phone(site, browse, seats):
    first, *others = map(site.player, ["Dorothea", "Desdemona the Great", "Dmitri", "Dai"][:seats])
    match_id = first.create("count", seats=seats, clock=180)
    for each in others:
        each.join(match_id)
    page = browse(site, first, f"/matches/{match_id}", {"width": 320, "height": 568})
    is_whole = "(names) => names.map((name) => name.scrollWidth <= name.clientWidth)"
    assert page.locator(".seat bdi").evaluate_all(is_whole) == [True] * seats
    assert_accessible(page)
