"""Splendor, tic-tac-toe, hangman, the ladder and the race, in other languages."""

import re
from datetime import UTC, datetime
from itertools import product

import pytest
from markupsafe import Markup
from playwright.sync_api import expect

from parlour.engine import as_plain_data, reading
from parlour.games.splendor import game as splendor
from parlour.games.trivia.bank import starter_bank
from parlour.languages.readers import Languages
from parlour.web.drawing.boards import Boards
from tests.browsing import connected
from tests.games.hopper.client import Racer
from tests.games.splendor.test_board import favourite
from tests.languages.made_up import LONG, MIRRORED, assert_translated, config_for, visit
from tests.serving import Server

pytestmark = pytest.mark.slow
in_both = pytest.mark.parametrize("language", [LONG, MIRRORED])

RACE = "[hopper]\nwidth = 5\nheight = 5\nobstacles = 0\nmove_timeout = 600\nselection_timeout = 90"
PRIZE = 'products = [{ id = "a", name = "A1" }]'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small-games")
    config = f"{config_for(folder)}\nmax_payout = 50000\n{RACE}\n{PRIZE}"
    with Server(folder, "--unlimited", config=config) as server:
        yield server


def set_up(browse, site, language, player, game):
    page = visit(browse, site, language, player, f"/games/{game}")
    assert_translated(page, "Esc")
    return page


def sit(page, match_id):
    page.goto(f"/matches/{match_id}")
    return connected(page)


def shown(page, player, match_id):
    match = player.match(match_id)
    page.wait_for_selector(f"[data-seq='{match['seq']}']")
    return match


def assert_refused_in_translation(page):
    expect(page.locator("#toast")).to_contain_text("⟦")
    assert_translated(page)


@in_both
def test_splendor(site, browse, language):
    players = [site.player("A1"), site.player("B2")]
    match_id = players[0].create("splendor")
    players[1].join(match_id)
    first, second = sorted(players, key=lambda each: not each.match(match_id)["legal"])
    page = sit(set_up(browse, site, language, first, "splendor"), match_id)
    page.click("#take")
    assert_refused_in_translation(page)
    for opener in (".tier .back", ".tier [id^=card] > button"):
        page.locator(opener).first.click()
        assert_translated(page)
        page.keyboard.press("Escape")
    while (legal := first.match(match_id)["legal"])[0]["type"] != "discard":
        first.move(match_id, **favourite(legal, "take_three")).raise_for_status()
        if legal := second.match(match_id)["legal"]:
            second.move(match_id, **favourite(legal, "reserve_top", "buy", "take_three"))
    shown(page, first, match_id)
    assert_translated(page)
    first.move(match_id, **legal[0]).raise_for_status()
    second.post(f"/api/matches/{match_id}/resign").raise_for_status()
    expect(page.locator(".merchant.own.active")).to_be_visible()
    assert_translated(page)


BOARDS = Boards()
TOOK = {"type": "took", "tokens": ["red", "blue"]}
GAVE_BACK = {"type": "discarded", "tokens": ["red"]}
VISITED = {"type": "visited", "noble": 0}
TURNS = [
    [TOOK, GAVE_BACK, VISITED],
    [{"type": "passed"}],
    *([{"type": "bought", "card": 0, "paid": paid}] for paid in ([], ["gold"])),
    *(
        [{"type": "reserved", "tier": 1, "card": card, "gold": gold}]
        for card, gold in product((None, 0), (True, False))
    ),
]


def told(reader, turn, seat, mark):
    """Gives what a seat reads of seat 0's turn, in the prompt and then in the log."""
    match, _ = splendor.start(2, None, None, 1, datetime.now(UTC))
    events = [event | {"seat": 0} for event in turn]
    view = as_plain_data(match.view(seat)) | {"log": events, "round": 9}
    view["card_faces"]["0"] = {"tier": 1, "bonus": "red", "points": 1, "cost": {}}
    picture = {"seq": 1, "seat": seat, "status": "playing", "legal": [], "waiting": []}
    picture |= {"result": None, "view": view, "players": [{"seat": 0, "name": "You"}]}
    picture["players"].append({"seat": 1, "name": "B2"})
    with reading(reader.within("splendor")):
        drawn = BOARDS.render(splendor, picture, log=[event | mark for event in events])
    parts = re.findall(r'<p id="splendor-prompt".*?</p>|<ol class="log".*?</ol>', drawn, re.S)
    return [Markup(part).striptags() for part in parts]


def test_splendor_tells_every_deed_of_every_doer(site):
    reader = Languages([splendor], hosts_own=site.folder / "made-up").named(LONG)
    for turn, seat, mark in product(TURNS, (0, 1), ({}, {"timed_out": True}, {"stand_in": True})):
        for words in told(reader, turn, seat, mark):
            assert "⟦" in words
            assert not re.search("[a-z]{2}", words.replace("You", "") if seat else words)


@pytest.mark.parametrize(
    ("seat", "mark", "words"),
    [
        (0, {}, "Tú tomaste , y luego devolviste"),
        (1, {}, "You tomó , y luego devolvió"),
        (0, {"stand_in": True}, "El bot que juega por ti tomó , y luego devolvió"),
        (0, {"timed_out": True}, "Tú te quedaste sin tiempo, así que el reloj tomó , y luego el"),
    ],
)
def test_a_verb_agrees_with_whoever_moved_even_if_their_name_is_you(seat, mark, words):
    prompt, _ = told(Languages([splendor]).named("es"), [TOOK, GAVE_BACK], seat, mark)
    assert prompt.startswith(words)


@in_both
def test_tictactoe(site, browse, language):
    player = site.player("A1")
    match_id = player.create("tictactoe", bots=["random"])
    page = sit(set_up(browse, site, language, player, "tictactoe"), match_id)
    squares = page.locator(".noughts button")
    page.locator(".noughts button:not([aria-disabled])").first.click()
    expect(page.locator(".noughts .nought").nth(1)).to_be_visible()
    assert_translated(page, "random", "Random", "bot", "Bot")
    assert squares.nth(0).bounding_box()["x"] < squares.nth(1).bounding_box()["x"]


@in_both
def test_hangman(site, browse, language):
    player = site.player("A1")
    match_id = player.create("hangman")
    page = sit(set_up(browse, site, language, player, "hangman"), match_id)
    for letter in "eq":
        player.move(match_id, "letter", letter=letter).raise_for_status()
    player.move(match_id, "solve", text="11").raise_for_status()
    shown(page, player, match_id)
    page.fill("#solve [name=text]", "11")
    page.click("#solve button")
    assert_refused_in_translation(page)
    assert_translated(page)
    while player.match(match_id)["status"] != "done":
        player.move(match_id, "solve", text=f"2{player.match(match_id)['seq']}").raise_for_status()
    phrase = shown(page, player, match_id)["view"]["masked"]
    assert_translated(page, phrase)


@in_both
def test_the_ladder(site, browse, language):
    player = site.player("A1")
    page = set_up(browse, site, language, player, "trivia")
    match_id = player.create("trivia")
    sit(page, match_id)
    right = {each.text: each.answers[0] for each in starter_bank("easy").values()}
    for is_right in (True, False, None):
        question = shown(page, player, match_id)["view"]["question"]
        content = [question["category"], question["text"], *question["answers"]]
        assert_translated(page, *content)
        if is_right is not None:
            choice = question["answers"].index(right[question["text"]])
            player.move(match_id, "answer", choice=choice if is_right else choice - 1 & 3)
    expect(page.locator("#verdict q")).to_be_visible()


@in_both
def test_the_race(site, browse, language):
    page = visit(browse, site, language, path="/hopper")
    status = page.locator("#hand-status")
    page.fill("#racer-name", " ")
    page.keyboard.press("Enter")
    expect(status).to_contain_text("40")
    assert_translated(page)
    page.fill("#racer-name", "A1")
    page.keyboard.press("Enter")
    expect(page.locator("#standings [data-own]")).to_be_visible()
    left, right = (page.locator(f"[data-direction={x}]").bounding_box() for x in ("left", "right"))
    assert left["x"] < right["x"]
    bot = Racer(site.http, "B2")
    bot.arrive()
    expect(page.locator("#prize")).to_be_visible()
    assert_translated(page)
    bot.buy("a")
    expect(page.locator("#prize-clock")).to_have_text("★")
    assert_translated(page)


def test_the_races_protocol_is_the_same_in_every_language(site):
    racer = site.http.post("/game", json={"player_name": "C3"}).json()["player"]["id"]
    for method, path, body in [
        ("POST", "/game", {"player_name": " "}),
        ("POST", "/game", {}),
        ("GET", "/products", None),
        ("POST", "/player/nobody/move/up", None),
        ("POST", f"/player/{racer}/move/sideways", None),
        ("POST", f"/player/{racer}/product/purchase", {"product_id": "a"}),
    ]:
        replies = {
            site.http.request(method, path, json=body, headers={"accept-language": each}).content
            for each in ("", "de", LONG)
        }
        assert len(replies) == 1
