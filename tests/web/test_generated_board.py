"""The board of a game with no template, served and in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import WIDE, assert_accessible, connected
from tests.serving import Server, eventually
from tests.web import small_games

DECKBUILDER = Path(__file__).parents[3] / "shared/cases/games/deckbuilder.py"
PHONE = {"width": 390, "height": 740}
MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder, flags = tmp_path_factory.mktemp("games"), ["--unlimited"]
    for name in ("showdown", "packing", "quizzing", "conspiracy"):
        flags += ["--game", small_games.file_of(name, folder)]
    with Server(folder, *flags) as running:
        yield running


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page):
    return page.locator("#gen-ask")


def table_of(server, game, *names):
    first, *others = players = [server.player(name) for name in names]
    match_id = first.create(game)
    for each in others:
        each.join(match_id)
    return match_id, *players


def test_a_range_is_a_slider_and_the_match_is_told_in_sentences(games, browse):
    match_id, ada, bo = table_of(games, "showdown", "Ada", MARKUP)
    page = connected(browse(games, ada, f"/matches/{match_id}", PHONE, color_scheme="dark"))
    expect(heading(page)).to_have_text("Call, raise or fold")
    expect(page.locator(".gen-data")).to_have_text(re.compile(r"To call\s*10\s*Pot\s*30"))
    expect(page.locator("#board").get_by_role("button")).to_have_text(["Fold", "Call", "Raise"])
    expect(button(page, "Raise")).to_be_in_viewport()
    expect(page.locator(".gen-seat", has_text="Ada")).to_contain_text("5:06")
    assert_accessible(page)

    slider, number = page.get_by_role("slider"), page.get_by_role("spinbutton", name="Raise to")
    slider.press("End")
    expect(number).to_have_value("1000000000")
    number.fill("40")
    expect(slider).to_have_value("40")
    slider.press("ArrowRight")
    number.press("Enter")
    expect(page.locator("#gen-latest")).to_contain_text("Raise to 50")
    expect(heading(page)).to_have_text(f"Waiting for {MARKUP}")
    expect(heading(page)).to_be_focused()

    bo.move(match_id, "call")
    for _ in ("as it happens", "from the stored log"):
        expect(page.locator(".log li")).to_have_text(
            [f"{MARKUP} calls the bet of 50", "Ada raised to 50"]
        )
        expect(page.locator("#scores li")).to_have_text([f"{MARKUP} 70 won", "Ada 0"])
        expect(page.locator("#gen-latest")).to_contain_text("Raise to 50")
        page.reload()
    assert_accessible(page)
    assert 'type="range"' not in ada.get(f"/matches/{match_id}/replay").text


@pytest.mark.parametrize("script", [True, False])
def test_subsets_are_ticked(games, browse, script):
    match_id, ada = table_of(games, "packing", "Ada")
    page = browse(games, ada, f"/matches/{match_id}", WIDE, java_script_enabled=script)

    def send(name, *places):
        form = page.locator("form", has=button(page, name))
        for place in places:
            form.locator("label input").nth(place).click()
        button(page, name).click()

    def heard(name, *places):
        seq = ada.match(match_id)["seq"]
        send(name, *places)
        expect(page.locator("[data-live]")).to_have_attribute("data-seq", str(seq + 1))
        expect(page.locator("#board :checked")).to_have_count(0)
        return list(ada.match(match_id)["view"]["heard"][-1].values())[1:]

    assert heard("Words", 0) == [["salt, pepper"]]
    assert heard("Words", 1, 2, 3) == [["tea", "tea", " 7 "]]
    assert heard("Words") == [[]]
    assert heard("Gems to box", 0, 1) == ["box", [{"colour": "blue", "worth": 2}]]
    send("Numbers", 0)
    if script:
        expect(page.locator("#toast")).to_have_text("Choose 1 more first.")
        for number in ("30", "20"):
            page.get_by_role("checkbox", name=number).click()
        expect(page.locator("#toast")).to_contain_text("2 at most")
        assert_accessible(page)
        assert heard("Numbers") == [[10, 30]]
        expect(page.locator("#toast")).to_be_empty()
    else:
        expect(page.locator("main")).to_contain_text("Choose 2, not 1.")
        page.get_by_role("link", name="Back to the table").click()
        assert heard("Numbers", 0, 2) == [[10, 30]]


def test_a_bot_answers_yes_or_no_and_the_log_says_why_it_resigns(games, browse):
    ada = games.player()
    match_id = ada.create("quizzing", bots=["random"])
    page = connected(browse(games, ada, f"/matches/{match_id}"))
    expect(page.locator("#board").get_by_role("button")).to_have_text(["Yes", "No"])
    button(page, "No").click()

    # 144 moves are listed only as a spread, so they get a form.
    expect(page.locator("#board").get_by_role("button")).to_have_text(["Dial"])
    assert ada.match(match_id)["view"]["heard"][0].keys() == {"0", "1"}
    page.get_by_role("group", name="Second").get_by_label("7").check()
    button(page, "Dial").click()
    expect(page.locator(".status")).to_contain_text("Random bot resigned.")
    assert ada.match(match_id)["view"]["heard"][1] == {"type": "dial", "first": 0, "second": 7}
    eventually(lambda: "no move is listed for it at the wait 'christen'" in games.log)


def test_nothing_that_others_see_depends_on_a_secret_move_or_wait(games):
    players = ada, bo, cy = [games.player(name) for name in ("Ada", "Bo", "Cy")]
    seen = []
    for yes in (True, False):
        match_id = ada.create("conspiracy")
        bo.join(match_id)
        cy.join(match_id)
        ada.move(match_id, "answer", yes=yes)
        pages = [each.get(f"/matches/{match_id}").text for each in players]
        assert ["Your last move" in page for page in pages] == [True, False, False]
        assert ["Name a victim" in page for page in pages] == [not yes, yes, False]
        others = pages[2] + games.http.get(f"/matches/{match_id}").text
        assert "In play." in others
        seen.append(re.sub(rf'{match_id}|(data-now|_key" value)="[^"]+"|moves-\w+', "", others))
    assert seen[0] == seen[1]


@pytest.mark.skipif(not DECKBUILDER.exists(), reason="the shared deck-builder is not here")
def test_the_deckbuilder_is_played_across_a_kill_in_a_throne_room(serve, browse):
    server = serve("--game", Path(__file__).with_name("stacked_deckbuilder.py"))
    ada = server.player()
    match_id = ada.create("deckbuilder", bots=["random"])
    page = connected(browse(server, ada, f"/matches/{match_id}", PHONE))
    cards = page.locator(".parlour-tick")
    button(page, "Play: ThroneRoom").click()
    button(page, "Pick: Cellar").click()
    expect(heading(page)).to_have_text("discard any number")
    expect(cards).to_have_text(["Estate", "Estate", "Copper"])
    expect(page.locator("#board").get_by_role("button")).to_have_text(["Choose"])
    page.get_by_label("Estate").last.check()
    assert_accessible(page)
    button(page, "Choose").click()

    expect(cards).to_have_text(["Estate", "Copper", "Gold"])
    expect(page.locator("#board :checked")).to_have_count(0)
    page.get_by_label("Estate").check()
    server.kill()
    button(page, "Choose").click()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    server.start()
    expect(page.locator(".facts > div", has_text="Coins")).to_contain_text("7")
    expect(page.locator(".facts > div", has_text="Actions")).to_contain_text("2")
    button(page, "Buy: Cellar").click()
    expect(page.locator(".log")).to_contain_text("Ada gains Cellar")

    # The bot takes its turn, and the next hand buys the only Province.
    button(page, "Buy: Province").click()
    expect(page.locator(".status")).to_have_text("You win!")
    expect(page.locator(".log li").first).to_have_text("Ada gains Province")
