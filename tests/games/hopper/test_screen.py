import re

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible
from tests.games.hopper.client import Racer
from tests.serving import Server

CONFIG = (
    "[hopper]\nwidth = 5\nheight = 5\nobstacles = 0\nmove_timeout = 600\nselection_timeout = 90"
)


@pytest.fixture(scope="module")
def stand(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("stand"), config=CONFIG) as server:
        yield server


def race_to_the_star(page, step):
    status = page.locator("#hand-status")
    expect(status).to_contain_text("The star is")
    while way := re.search(r"\d+ (\w+)", said := status.inner_text()):
        step(way[1].title())
        expect(status).not_to_have_text(said)


def test_the_big_screen_follows_a_bot_to_its_prize(stand, browse):
    page = browse(stand, path="/hopper", viewport={"width": 1280, "height": 720})
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    bot = Racer(stand.http, "<b>Ada</b>")
    expect(page.get_by_role("rowheader", name="<b>Ada</b>")).to_be_visible()
    picture = page.locator("canvas").screenshot()
    bot.approach()
    expect(page.get_by_role("row", name=f"<b>Ada</b> 1 {bot.moves}")).to_be_visible()
    assert page.locator("canvas").screenshot() != picture
    bot.arrive()
    expect(page.get_by_role("heading", name="<b>Ada</b> has arrived")).to_be_visible()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^[78]\d$"))
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    bot.buy("crisps")
    for _ in ("as it happens", "from the record"):
        expect(page.locator("#winners li").first).to_have_text("<b>Ada</b>Crisps")
        page.reload()


def test_racing_by_keyboard_survives_a_reload(stand, browse):
    page = browse(stand, path="/hopper")
    page.get_by_label("Your name").fill("Bo")
    page.keyboard.press("Enter")
    race_to_the_star(page, lambda way: page.keyboard.press(f"Arrow{way}"))
    page.reload()
    expect(page.get_by_role("button", name="Pretzels")).to_be_visible()
    page.keyboard.press("3")
    expect(page.locator("#hand-status")).to_have_text("You won: Pretzels.")
    expect(page.get_by_role("button", name="Race")).to_be_focused()


def test_racing_by_touch(stand, browse):
    page = browse(stand, path="/hopper", viewport=PHONE, has_touch=True, color_scheme="dark")
    page.get_by_label("Your name").fill("Cy")
    page.get_by_role("button", name="Race").tap()
    race_to_the_star(page, lambda way: page.get_by_role("button", name=way, exact=True).tap())
    expect(page.get_by_role("button", name="Apple")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Apple").tap()
    expect(page.locator("#hand-status")).to_have_text("You won: Apple.")


def test_a_hand_racer_is_told_when_another_wins(stand, browse):
    page = browse(stand, path="/hopper")
    page.get_by_label("Your name").fill("Di")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader", name="Di")).to_be_visible()
    bot = Racer(stand.http, "Bot")
    bot.arrive()
    bot.buy("apple")
    expect(page.locator("#hand-status")).to_have_text("Bot won that round.")


def test_a_hand_racer_reads_each_refusal_in_the_pages_own_words(stand, browse):
    page = browse(stand, path="/hopper")
    page.get_by_label("Your name").fill("Ed")
    page.keyboard.press("Enter")
    status = page.locator("#hand-status")
    expect(status).to_contain_text("The star is")
    inwards = re.search(r"2 (\w+)", status.inner_text())[1]
    outwards = {"left": "Right", "right": "Left", "up": "Down", "down": "Up"}[inwards]
    page.keyboard.press(f"Arrow{outwards}")
    expect(status).to_have_text("Bump! Go round it.")
    page.keyboard.press(f"Arrow{inwards.title()}")
    race_to_the_star(page, lambda way: page.keyboard.press(f"Arrow{way}"))
    with page.expect_response("**/move/up") as overshot:
        page.keyboard.press("ArrowUp")
    assert overshot.value.json()["code"] == "locked"
    page.wait_for_timeout(100)
    expect(status).to_have_text("You are there. Pick a prize!")
    page.get_by_role("button", name="Apple").click()
    expect(status).to_have_text("You won: Apple.")


def test_the_screen_says_when_phones_cannot_reach_it(stand, serve):
    assert "Phones cannot reach" in stand.http.get("/hopper").text
    public = serve("--public-url", "http://stand.example")
    assert "Phones cannot reach" not in public.http.get("/hopper").text


def test_the_page_notices_a_socket_that_has_gone_silent(stand, browse):
    def route(socket):
        def pass_on(message):
            if socket not in silenced:
                socket.send(message)

        sockets.append(socket)
        socket.connect_to_server().on_message(pass_on)

    page, sockets, silenced = browse(stand, path="/hopper"), [], []
    page.route_web_socket("**/feed*", route)
    page.clock.install()
    page.reload()
    Racer(stand.http, "Early")
    expect(page.get_by_role("rowheader", name="Early")).to_be_visible()
    silenced += sockets
    Racer(stand.http, "Late")
    page.clock.run_for(15_000)
    expect(page.get_by_role("rowheader", name="Late")).to_be_visible()


def test_a_winner_gets_prize_buttons_with_no_feed(stand, browse):
    page = browse(stand, path="/hopper")
    page.route_web_socket("**/feed*", lambda socket: None)
    page.reload()
    page.get_by_label("Your name").fill("Di")
    page.keyboard.press("Enter")
    race_to_the_star(page, lambda way: page.keyboard.press(f"Arrow{way}"))
    page.get_by_role("button", name="Apple").click()
    expect(page.locator("#hand-status")).to_have_text("You won: Apple.")
    expect(page.locator("#prize")).to_be_hidden()


def test_the_pad_is_in_view_and_clear_of_the_prizes_however_a_phone_is_held(stand, browse):
    page = browse(stand, path="/hopper", viewport=PHONE, reduced_motion="reduce")
    page.get_by_label("Your name").fill("Flo")
    page.keyboard.press("Enter")
    race_to_the_star(page, lambda way: page.keyboard.press(f"Arrow{way}"))
    expect(page.get_by_role("button", name="Apple")).to_be_visible()
    for width, height in [(568, 320), (667, 331), (932, 430), (375, 553), (320, 568)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        pad, prizes = (page.locator(each).bounding_box() for each in ("#pad", "#prize"))
        assert pad["y"] + pad["height"] <= height and prizes["y"] >= 0
        is_beside = prizes["x"] + prizes["width"] <= pad["x"]
        assert is_beside or prizes["y"] + prizes["height"] <= pad["y"]
    page.get_by_role("button", name="Apple").click()
    expect(page.locator("#hand-status")).to_have_text("You won: Apple.")
