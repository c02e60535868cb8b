"""A whole evening in one room, in Chromium: a word game, a drawing game and a quiz."""

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.games.quiz.rooms import TEXTS, import_rivers
from tests.parties import crossed_wires, misprint_steps

SCREEN = {"width": 1280, "height": 720}
NAMES = ("Ada", "Bo", "Cy", "Di")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick_next(host, title):
    host.get_by_role("link", name="Next game").click()
    host.locator("#next-game").get_by_role("link", name=title).click()
    expect(host.get_by_label("Host without playing")).to_be_checked()


def open_the_table(host, screen, phones, title):
    """The screen follows by itself, and each phone needs one press."""
    press(host, "Open a table")
    expect(screen.locator("#gathering h1")).to_have_text(title)
    for phone in phones:
        expect(phone.locator("#rematch-news")).to_have_text(f"Next in this room: {title}.")
        with phone.expect_navigation():
            press(phone, "Take your seat")


@pytest.mark.timeout(400)
def test_three_games_across_a_kill_with_one_code_and_one_name_each(serve, browse):
    server = serve("--game", crossed_wires.CROSSED_WIRES, "--game", misprint_steps.MISPRINT)
    import_rivers(server)
    host = browse(server, server.owner, "/games/crossed_wires")
    host.get_by_label(crossed_wires.SHORT_GAME).check()
    host.get_by_label("Host without playing").check()
    press(host, "Open a table")
    screen = connected(browse(server, path=f"{connected(host).url}/screen", viewport=SCREEN))
    code = screen.locator(".room-code [aria-hidden]").inner_text()
    phones = [browse(server, path="/join", viewport=PHONE) for _ in NAMES]
    for phone, name in zip(phones, NAMES, strict=True):
        phone.get_by_label("Room code").fill(code)
        phone.get_by_label("Your name").fill(name)
        press(phone, "Join")
        connected(phone)
    ada, bo, _, di = phones

    press(di, "Be Operator of Orange")
    press(ada, "Join Teal")
    host.get_by_text("Move a player").click()
    host.get_by_label("Player", exact=True).select_option(label="Bo")
    host.get_by_label("Team", exact=True).select_option("Orange")
    press(host, "Move")
    expect(screen.locator("#side-1 li")).to_have_text(["Di Operator", "Bo"])
    expect(screen.locator("#side-2 li")).to_have_text(["Ada"])
    for page in (host, screen, bo):
        assert_accessible(page)
    press(host, "Start with 4")
    crossed_wires.play_a_short_game(phones)
    expect(bo.locator(".status")).to_have_text("Your team, Orange, wins!")
    expect(screen.locator(".screen-status")).to_have_text("Orange wins.")
    for page in (host, ada):
        assert_accessible(page)

    pick_next(host, "Misprint")
    host.get_by_label("Rounds").fill("1")
    server.kill()
    server.start()
    open_the_table(host, screen, phones, "Misprint")
    misprint_steps.play_a_round(phones)

    pick_next(host, "Quiz night")
    host.get_by_label("Or one imported file").select_option("rivers.csv")
    open_the_table(host, screen, phones, "Quiz night")
    expect(screen.locator(".room-code [aria-hidden]")).to_have_text(code)
    press(host, "Start with 4")
    expect(screen.locator("#quiz-question")).to_contain_text(TEXTS[0])
    for phone in phones:
        press(phone, "Nile" if phone is di else "Congo")
    expect(di.locator("#quiz-verdict")).to_contain_text("Right!")
    press(host, "Pause")
    press(host, "Finish")
    host.get_by_role("alertdialog").get_by_role("button", name="Finish").click()

    expect(screen.locator("#tally li")).to_have_count(4)
    tally = {x["name"]: x for x in server.owner.get(f"/api/codes/{code}").json()["tally"]}
    assert [tally[name]["played"] for name in NAMES] == [3] * 4
    assert tally["Di"]["won"] >= 2 > tally["Ada"]["won"]
    assert_accessible(screen)
