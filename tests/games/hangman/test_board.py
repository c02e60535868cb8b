"""Hangman in Chromium, on a host's own phrases."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.serving import Server, parlour, refusal

MEDIUM = "Crêpes <b>Suzette</b> at 9, okapi"
LONG = "Incomprehensibilities: the quick brown fox jumps over the lazy dog"

SPARE_WIDTHS = """(cells) => cells.map((cell) => {
    const text = new Range();
    text.selectNodeContents(cell);
    return cell.getBoundingClientRect().width - text.getBoundingClientRect().width;
})"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    config = "[hangman]\nstarter_bank = false"
    with Server(tmp_path_factory.mktemp("room"), "--unlimited", config=config) as server:
        (server.folder / "phrases.txt").write_text(f"{MEDIUM}\n{LONG}", "utf-8")
        parlour("hangman", "import", "phrases.txt", cwd=server.folder, check=True)
        yield server


def sit(browse, room, tier, **options):
    player = room.player()
    match = player.create("hangman", options={"tier": tier, "bet": 100})
    return connected(browse(room, player, f"/matches/{match}", **options)), player, match


def test_a_stranger_stakes_and_wins(browse, room):
    page = browse(room, path="/games/hangman")
    assert_accessible(page)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Bet").fill("100")
    page.get_by_role("button", name="Stake and play").click()
    pays = connected(page).locator(".hangman-pays p")
    expect(pays).to_contain_text("pays 195")

    page.get_by_role("button", name="E", exact=True).click()
    expect(page.locator(".tile.turned")).to_have_text(["Ê", "E", "E", "E"])
    page.keyboard.press("X")
    expect(pays).to_contain_text("pays 176")
    expect(page.locator(".drawn")).to_have_count(1)
    page.keyboard.press("x")
    expect(page.locator("#toast")).to_have_text("You have already tried X.")
    assert_accessible(page)
    assert "okapi" not in page.content().lower()

    page.get_by_label("The whole phrase").press_sequentially("crepes b suzette b at 9 okapi\n")
    expect(pays).to_contain_text("Solved! It pays 176")
    expect(page.locator("[data-chips]")).to_have_text("1,076")
    expect(page.locator(".hangman-phrase p")).to_contain_text(MEDIUM)
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Play again")).to_be_focused()


def test_a_loss_on_a_phone_shows_the_phrase(browse, room):
    page, player, match = sit(browse, room, "medium", viewport=PHONE, color_scheme="dark")
    watcher = connected(browse(room, path=f"/matches/{match}"))
    page.get_by_label("The whole phrase").fill("<img src=x onerror=fail()>" + "w" * 300)
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#attempts")).to_contain_text("<img src=x onerror=fail()>")
    for letter in "DFGHJ":
        page.get_by_role("button", name=letter, exact=True).click()
    for each in (page, watcher):
        expect(each.locator(".hangman-pays p")).to_contain_text("Out of lives")
        expect(each.locator(".drawn")).to_have_count(6)
        tiles = "".join(each.locator(".tile.unfound").all_text_contents())
        assert tiles == re.sub(r"\W", "", MEDIUM.upper())
    assert_accessible(page)
    assert player.chips == 900


def test_fast_typing_loses_no_letter(browse, room):
    page, player, match = sit(browse, room, "long", viewport=PHONE)
    page.keyboard.type("the quick brown fox jumps over the lazy dog")
    expect(page.locator(".hangman-pays p")).to_contain_text("Every letter found! It pays 157")
    assert "".join(player.match(match)["view"]["tried"]) == "thequickbrownfxjmpsvlazydg"
    assert_accessible(page)


def test_an_empty_tier_takes_no_stake(room):
    player = room.player()
    reply = player.post("/api/matches", game="hangman", options={"tier": "short", "bet": 100})
    assert (refusal(reply), player.chips) == ((422, "empty_bank"), 1000)


def test_a_lone_letter_in_the_box_costs_no_life_and_escape_leaves_it(browse, room):
    page, player, match = sit(browse, room, "medium")
    page.get_by_label("The whole phrase").press_sequentially("e \n")
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    expect(page.locator(".tile.turned")).to_have_count(4)
    assert player.match(match)["view"]["lives"] == 6


def test_letters_typed_past_the_end_raise_no_note_and_play_again_is_next(browse, room):
    page, _, _ = sit(browse, room, "medium")
    page.evaluate(
        """keys => new Promise((done) => {
            addEventListener("parlour:answer", ({ detail }) => detail.ok || done());
            for (const key of keys) document.querySelector(`[data-key="${key}"]`).click();
        })""",
        "dfghjlm",
    )
    expect(page.locator("#table-foot")).to_be_focused()
    assert page.locator("#toast").inner_text() == ""


def test_the_payouts_stand_apart_on_the_smallest_phone(browse, room):
    player = room.player()
    match = player.create("hangman", options={"tier": "medium", "bet": 500})
    page = browse(room, player, f"/matches/{match}", {"width": 320, "height": 568})
    payouts = page.locator(".hangman-pays li")
    expect(payouts).to_have_text([f"{n:,}" for n in player.match(match)["view"]["pays_by_misses"]])
    assert min(payouts.evaluate_all(SPARE_WIDTHS)) >= 8
