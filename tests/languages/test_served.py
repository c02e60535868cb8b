"""Each reader of one table gets their own language, and nothing that is stored knows of it."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po
from playwright.sync_api import expect

from tests.browsing import connected
from tests.serving import Server, parlour

pytestmark = pytest.mark.slow

GERMAN = {
    "Passing": "Schieben",
    "Pass {n} cards": "Gib {n} Karten ab",
    "Think first": "Denk nach",
    "At most {most:,}": "Höchstens {most}",
    "Pass something.": "Gib etwas ab.",
    "Gold": "Aurum",
    "{suits} are trumps": "{suits} sind Trumpf",
    "{name} passed a card": ("{name} gab eine Karte ab", "{name} gab {n} Karten ab"),
    "Your hand": 'Deine "<i>Hand</i>"',
    "<b>%(name)s</b> leads": "<script>Es</script> beginnt <b>%(name)s</b>",
    "%(count)s move": ("ein Zug", "%(count)s Züge"),
}
ARABIC = {"Pass {n} cards": "{n.__class__}", "{name} passed a card": ("مرر {name}",) * 6}


def translate(folder, language, words):
    done = parlour("translate", folder, language)
    assert done.returncode == 0, done.stderr
    path = folder / "locale" / language / "LC_MESSAGES/messages.po"
    with path.open("rb") as file:
        catalog = read_po(file)
    for message, translation in words.items():
        catalog[message].string = translation
    with path.open("wb") as file:
        write_po(file, catalog)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    game = shutil.copytree(Path(__file__).with_name("cards"), folder / "cards")
    translate(game, "de", GERMAN)
    translate(game, "ar", ARABIC)
    with Server(folder, "--unlimited", "--game", game) as server:
        yield server


def duel(site, first="de", second=None):
    ada, bo = site.player("Ada"), site.player("<Bo>")
    for player, language in ((ada, first), (bo, second)):
        player.headers |= {"accept-language": language} if language else {}
    match_id = ada.create("cards")
    bo.join(match_id).raise_for_status()
    return ada, bo, match_id


def test_a_program_gets_plain_text_in_its_language_or_else_the_original(site):
    ada, bo, match_id = duel(site, "fr;q=0.9, en;q=0.1, de-AT;q=0.5")
    seen = ada.match(match_id)
    assert seen["view"] == {"note": "Aurum und Iron sind Trumpf", "plain": "Gold"}
    asked = seen["waiting"][0]
    assert (asked["prompt"], asked["data"]) == ("Gib 2 Karten ab", {"hint": "Denk nach"})
    refusals = [ada.move(match_id, "pass", count=count).json() for count in (9, 0)]
    assert [(x["code"], x["detail"]) for x in refusals] == [
        ("greedy", "Höchstens 4.000"),
        ("none", "Gib etwas ab."),
    ]
    with site.socket(f"/api/matches/{match_id}/live", additional_headers=ada.headers) as german:
        german.send('{"type": "hello"}'), german.recv()
        with bo.live(match_id) as english:
            english.receive()
            assert ada.move(match_id, "pass", count=2).json()["events"][0]["gift"] == "Aurum"
            told = [json.loads(german.recv()), english.receive()]
    assert [(x["events"], x["view"]["note"][:5]) for x in told] == [
        ([{"type": "passed", "seat": 0, "count": 2, "gift": gift}], f"{gift} "[:5])
        for gift in ("Aurum", "Gold")
    ]
    assert told[1]["waiting"][0]["prompt"] == "Pass 2 cards"
    assert bo.move(match_id, "pass", count=9).json()["detail"] == "At most 4,000"
    assert ada.get(f"/api/matches/{match_id}/events").json()["events"][0]["gift"] == "Aurum"


def test_what_is_stored_is_the_same_whatever_anyone_reads(site):
    stored = []
    for language in ("de", None):
        ada, _, match_id = duel(site, language, language)
        ada.move(match_id, "pass", count=1).raise_for_status()
        with sqlite3.connect(site.db) as db:
            query = "SELECT kind, events FROM log WHERE match_id = ?"
            log = db.execute(query, [match_id]).fetchall()
            (save,) = db.execute("SELECT save FROM matches WHERE id = ?", [match_id]).fetchone()
        assert b"Aurum" not in save and b"Gib" not in save and b"Pass {n} cards" in save
        stored.append(log)
    assert stored[0] == stored[1]


def test_pages_follow_each_reader_and_the_screen_follows_the_host(site, browse):
    ada, bo, match_id = duel(site)
    path = f"/matches/{match_id}"
    german = connected(browse(site, ada, path, locale="de-DE"))
    arabic = connected(browse(site, bo, path, locale="ar"))
    english = connected(browse(site, path=path))
    onlooker = connected(browse(site, path=path, locale="de"))
    screen = connected(browse(site, path=f"{path}/screen"))
    expect(german.locator("#prompt")).to_have_text("Gib 2 Karten ab")
    ada.move(match_id, "pass", count=1).raise_for_status()
    for page in (german, onlooker, screen):
        expect(page.locator("#board li")).to_have_text("Ada gab eine Karte ab")
        expect(page.locator("#board h2")).to_have_text('Deine "<i>Hand</i>" 12.345')
        expect(page.locator("#board h2")).to_have_attribute("title", 'Deine "<i>Hand</i>"')
        expect(page.locator("#rules")).to_have_text("<script>Es</script> beginnt Ada")
        expect(page.locator("#rules b")).to_have_text("Ada")
        expect(page.locator("#count")).to_have_text("ein Zug")
    expect(english.locator("#board li")).to_have_text("Ada passed a card")
    expect(english.locator("#board h2")).to_have_text("Your hand 12,345")
    expect(arabic.locator("#board li")).to_have_text("مرر \u2068Ada\u2069")
    expect(arabic.locator("#prompt")).to_contain_text("Pass 2 cards")
    expect(arabic.locator("html")).to_have_attribute("dir", "rtl")
    assert "{n.__class__}, which the original has not" in site.log

    german.goto("/language")
    german.get_by_role("button", name="English").click()
    german.wait_for_url(lambda url: "language" not in url)
    german.goto(path)
    for page in (german, screen):
        expect(page.locator("#count")).to_have_text("1 move")
        expect(page.locator("html")).to_have_attribute("lang", "en")
