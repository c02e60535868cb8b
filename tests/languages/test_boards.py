"""The pieces and the generated board in other languages, and an author's tools for them."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from parlour import Game, Move, Result, State, Text, ask, flow
from parlour.engine import find_game
from parlour.kit.checking.session import Session
from parlour.kit.testing.setups import Wishes
from parlour.languages import updating
from parlour.languages.made_up import made_up
from tests.browsing import connected
from tests.kit.developing import developing
from tests.languages.made_up import (
    LONG,
    MIRRORED,
    PHONE,
    all_words,
    assert_translated,
    visit,
    write_made_up,
)
from tests.serving import Server, parlour

GERMAN = {
    "Give your partner two cards": "Gib deinem Partner zwei Karten",
    "Give": "Geben",
    "Wheat": "Weizen",
    "Slogan": "Werbespruch",
    "Shouted": "Gerufen",
}


def write_catalogue(rules, language, translate):
    catalog = updating.updated(updating.words_of_game(find_game(rules)), None, language, "market")
    for message in [*catalog][1:]:
        message.string = translate(message.id) or ""
    updating.write(catalog, path := rules.parent / f"locale/{language}/LC_MESSAGES/messages.po")
    return path


def market_in(folder):
    rules = Path(shutil.copy(Path(__file__).with_name("market.py"), folder))
    return rules, write_catalogue(rules, "de", GERMAN.get)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    rules, _ = market_in(folder := tmp_path_factory.mktemp("market"))
    words = all_words()["parlour"]
    for language in (LONG, MIRRORED):
        write_catalogue(rules, language, lambda message, code=language: made_up(message, code))
        write_made_up(folder, "parlour", words, language)
    flags = "--unlimited", "--game", str(rules)
    with Server(folder, *flags, config='translations = "made-up"') as server:
        yield server


def seated(site):
    ada, bob = site.player("Ada"), site.player("Bob")
    bob.join(match_id := ada.create("market"))
    return ada, bob, match_id


@pytest.mark.parametrize("language", [LONG, MIRRORED])
def test_a_game_with_no_template_is_wholly_translated(site, browse, language):
    ada, bob, match_id = seated(site)
    page = visit(browse, site, language, ada, "/games/market")
    assert_translated(page, "Ada", within="form.panel")
    steps = [
        (ada, "give", {"cards": ["A♠", "7♥"]}),
        (ada, "plant", {"crop": "wheat"}),
        (ada, "shout", {"slogan": "Bargains"}),
        (bob, "shout", {"slogan": "Bargains"}),
    ]
    for player, move, fields in [*steps, (None, "", {})]:
        page.goto(f"/matches/{match_id}")
        assert_translated(connected(page), "Ada", "Bob", "Bargains", within="#board")
        if player:
            player.move(match_id, move, **fields)


def test_a_picker_reads_wholly_in_german(site, browse):
    ada, _, match_id = seated(site)
    page = visit(browse, site, "de", ada, f"/matches/{match_id}")
    expect(page.locator("#gen-ask")).to_have_text("Gib deinem Partner zwei Karten")
    expect(page.locator(".parlour-ticks .hint")).to_have_text(["Wähle 2.", "0 gewählt"])
    page.get_by_role("checkbox", name="A♠").check()
    expect(page.locator(".parlour-tally")).to_have_text("1 gewählt")
    page.get_by_role("button", name="Geben", exact=True).click()
    expect(page.get_by_text("Wähle zuerst noch 1.").first).to_be_visible()


@pytest.mark.parametrize("slogan", ["wheat", "slogan"])
def test_a_players_words_are_not_taken_for_the_games(site, browse, slogan):
    ada, _, match_id = seated(site)
    ada.move(match_id, "give", cards=["A♠", "7♥"])
    ada.move(match_id, "plant", crop="wheat")
    ada.move(match_id, "shout", slogan=slogan)
    page = visit(browse, site, "de", ada, f"/matches/{match_id}")
    expect(page.locator("#gen-log li")).to_have_text(f"Gerufen: Ada, {slogan}, Weizen")
    expect(page.locator(".facts > div", has_text="Werbespruch").locator("dd")).to_have_text(slogan)
    expect(page.locator(".gen-section", has_text="Shouts").locator("dt")).to_have_text(
        slogan.capitalize()
    )


def test_the_catalogue_lists_what_is_made_from_names():
    game = find_game(Path(__file__).with_name("market.py"))
    listed = {found.message for found in updating.words_of_game(game)}
    labels = "Market days", "One is enough.", "Leisurely", "Sly trader bot", "Bid to", "Too quiet."
    assert {*labels, "Cry wares", "Sugar cane", "Stocks", "Takings", "Is open"} <= listed


def test_the_workbench_switches_language_and_shows_an_edit(tmp_path, browse):
    rules, catalogue = market_in(tmp_path)
    with developing(rules) as dev:
        page = connected(browse(dev))
        heading = page.frame_locator("#seat-0 iframe").locator("#gen-ask")
        page.get_by_role("combobox", name="Language").select_option("German")
        page.get_by_role("button", name="Switch").click()
        expect(heading).to_have_text("Gib deinem Partner zwei Karten")
        catalogue.write_text(catalogue.read_text("utf-8").replace("Gib", "Reich"), "utf-8")
        expect(heading).to_have_text("Reich deinem Partner zwei Karten")
        expect(page.locator("html")).to_have_attribute("lang", "en")
        assert "Warten auf" in dev.http.get("/seats/screen").text

        refused = dev.http.post("/seats/0", data={"_move": '{"type": "give", "cards": []}'})
        assert refused.json()["detail"] == "Wähle 2, nicht 0."
        expect(page.locator("#notice")).to_contain_text("Choose 2, not 0.")

        for name in ("long", "rtl"):
            dev.http.post("/bench", data={"language": name}).raise_for_status()
            gallery = browse(dev, path="/pieces", viewport=PHONE)
            assert_translated(gallery, *GALLERYS_OWN, within=".dev-sample .stack")


GALLERYS_OWN = """Ada Bo Cyrus Dee Eleanor Finn Gus Hana Ivo Jun Discards Juggler Heckler Wood Sheep
Pot Dealer Fold Call Total Tricks Orange Teal Alder Birch Cedar Elm Fir Done Raise_to Raise
Discard Build
Cards Give Get Ore Wool Salt Tea Draw_two_cards,_then_discard_one. You_must_follow_suit. Move_a_card
The_board Who_is_the_wolf? Last_round Half_the_pot The_pot All_in Make_the_offer The_island
The_towns Travel_here Vote_for Bo's_drawing Draw_a_boat
Donaudampfschifffahrtsgesellschaftskapitän"""
GALLERYS_OWN = [each.replace("_", " ") for each in GALLERYS_OWN.split()]
"""The words that the samples give to the pieces, as a game would."""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("zwei", "{n}", "the translation of 'Give your partner two cards' has {n}"),
        ('msgstr "Geben"', "Geben", "cannot be read as a catalogue"),
    ],
)
@pytest.mark.slow
def test_check_names_a_translation_that_will_not_do(tmp_path, old, new, said):
    rules, catalogue = market_in(tmp_path)
    catalogue.write_text(catalogue.read_text("utf-8").replace(old, new), "utf-8")
    result = parlour("check", rules, "--matches", 1)
    assert result.returncode == 1
    assert f"[translation] {catalogue}" in result.stdout
    assert said in result.stdout


class Secret(State):
    count: int


class Wait(Move):
    pass


def resample(state, seat, rng):
    state.count = rng.randint(2, 9)


def hint(state):
    """In English it is the same for every count that is dealt. In Polish it is not."""
    return Text.plural("There is a coin", "There are coins", state.count)


@flow
async def quietly(state: Secret):
    await ask("wait", 0, Wait)
    return Result([0])


@flow
async def prompting(state: Secret):
    await ask("wait", 0, Wait)
    await ask("again", 0, Wait, prompt=hint(state))
    return Result([0])


@pytest.mark.parametrize(
    ("play", "view", "leaks"),
    [
        (quietly, lambda state, seat: {"hint": Text("Coins")}, False),
        (quietly, lambda state, seat: {"hint": hint(state)}, True),
        (prompting, lambda state, seat: None, True),
    ],
)
def test_check_finds_a_leak_that_only_a_translation_would_show(play, view, leaks):
    def setup(deal):
        return Secret(deal.rng.randint(2, 9))

    game = Game("coins", seats=2, setup=setup, play=play, view=view, resample=resample)
    report = Session(game, Wishes()).run(0, 5)
    assert [fault.kind for fault in report.faults] == ["leak"] * leaks
