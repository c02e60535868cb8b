"""A page that has followed a match, through whatever befell it, equals a fresh load."""

import random
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import sample_games
from tests.browsing import connected, lose_moves_on_sockets
from tests.games.escape.hosting import Event
from tests.games.hopper.client import Racer
from tests.serving import Server

EXAMPLES = Path(__file__).parents[2] / "examples"
STILL = {"reduced_motion": "reduce"}
RACE = "[hopper]\nwidth = 5\nheight = 5\nobstacles = 0\nmove_timeout = 600\nselection_timeout = 90"

# Left out: what the browser or the script sets, what a clock shows, and what is said of one step.
_OUTLINE = """() => {
    const region = document.querySelector("[data-live]").cloneNode(true);
    const passing = region.querySelectorAll("[role=timer], [hidden][data-say]");
    for (const each of passing) each.replaceChildren();
    region.normalize();
    const lines = (node) => node.nodeType === Node.TEXT_NODE ? [node.data.trim()] : [
        [node.nodeName, ...[...node.attributes]
            .filter(({ name }) => !["style", "open", "data-playing"].includes(name))
            .map(({ name, value }) => `${name}=${value}`).sort()].join(" "),
        ...[...node.childNodes].flatMap(lines), `/${node.nodeName}`];
    return lines(region).filter(Boolean);
}"""
_KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(...args) { super(...args); window.latestSocket = this; }
}"""


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    games = [EXAMPLES / "blackjack/blackjack", EXAMPLES / "draft.py"]
    flags = [part for each in games for part in ("--game", each)]
    with Server(tmp_path_factory.mktemp("hall"), "--unlimited", *flags, config=RACE) as server:
        yield server


def following(page):
    page.add_init_script(_KEEP_SOCKETS)
    page.reload()
    return page


def cut_off(page):
    page.evaluate("latestSocket.close()")


def assert_as_if_fresh(page):
    fresh = page.context.new_page()
    fresh.goto(page.url)
    connected(fresh)
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline and page.evaluate(_OUTLINE) != fresh.evaluate(_OUTLINE):
        page.wait_for_timeout(100)
    assert page.evaluate(_OUTLINE) == fresh.evaluate(_OUTLINE)
    fresh.close()


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        ("tictactoe", 2),
        ("hangman", 1),
        ("trivia", 1),
        ("splendor", 2),
        ("blackjack", 1),
        ("draft", 2),
    ],
)
def test_after_a_random_match_with_reconnections(hall, browse, game, seats):
    players = [hall.player(name) for name in ("Ada", "Bo")[:seats]]
    match_id = players[0].create(game, seats=seats)
    page = connected(following(browse(hall, players[0], f"/matches/{match_id}", **STILL)))
    for each in players[1:]:
        each.join(match_id)
    chance, made = random.Random(game), 0
    while turns := [(each, legal) for each in players if (legal := each.match(match_id)["legal"])]:
        player, legal = chance.choice(turns)
        # Or Splendor would go on for hundreds of moves.
        move = chance.choice([each for each in legal if each["type"] == "buy"] or legal)
        if made % 20 == 1:
            cut_off(page)
        reply = player.move(match_id, **move)
        assert reply.status_code == 200, reply.text
        if made % 20 not in (1, 2):
            page.wait_for_selector(f"[data-seq='{reply.json()['seq']}']")
        if made == 4:
            assert_as_if_fresh(page)
        made += 1
    assert players[0].match(match_id)["status"] == "done"
    assert_as_if_fresh(page)


def test_after_an_escape_with_reconnections(hall, browse):
    event = Event(hall, "Owls")
    (team,) = event.teams
    pages = [browse(hall, path=team.path, **STILL), browse(hall, event.host, event.path, **STILL)]
    pages = [connected(following(each)) for each in pages]
    for puzzle, text in [
        ("tides", "ebbing"),
        ("tides", "Neap"),
        ("flags", "Été"),
        ("lamp", "Fresnel"),
    ]:
        team.guess(puzzle, text)
        if text == "Neap":
            for page in pages:
                cut_off(page)
    for page in pages:
        assert_as_if_fresh(page)


def test_after_a_race_with_a_reconnection(hall, browse):
    page = following(browse(hall, path="/hopper"))
    bot = Racer(hall.http, "Bot")
    expect(page.get_by_role("rowheader", name="Bot")).to_be_visible()
    cut_off(page)
    bot.arrive()
    bot.buy("apple")
    Racer(hall.http, "Next")
    fresh = browse(hall, path="/hopper")
    for each in (page, fresh):
        expect(each.get_by_role("rowheader")).to_have_text(["Next"])
    expect(page.locator(".race-scores")).to_have_text(fresh.locator(".race-scores").text_content())


def test_a_boards_own_script_hears_of_each_update_with_its_view(serve, browse, tmp_path):
    board = f'"count", board={str(tmp_path / "board.html")!r},'
    rules = Path(sample_games.__file__).read_text().replace('"count",', board, 1)
    (tmp_path / "rules.py").write_text(rules)
    (tmp_path / "board.html").write_text('<p id="said">{{ view.said }}</p>')
    (tmp_path / "board.js").write_text("""window.heard = [];
        const said = () => document.getElementById("said").textContent;
        document.addEventListener("parlour:before-update", () => heard.push(said()));
        document.addEventListener("parlour:update", (it) => heard.push(it.detail.view.said));""")
    server = serve("--game", tmp_path / "rules.py")
    ada = server.player()
    match_id = ada.create("count")
    page = connected(browse(server, ada, f"/matches/{match_id}"))
    ada.move(match_id, "say", n=7)
    expect(page.locator("#said")).to_have_text("[7]")
    assert page.evaluate("heard.slice(-2)") == ["[]", [7]]


def test_a_move_goes_by_the_socket_and_is_posted_if_that_is_silent(site, browse):
    ada = site.player()
    match_id = ada.create("count")
    page, posts = browse(site, ada, f"/matches/{match_id}"), []
    page.on("request", lambda request: request.post_data and posts.append(request.url))
    page.clock.install()
    page.clock.pause_at(time.time() + 60)  # So that a slow machine does not look like silence.
    page.reload()
    connected(page).get_by_role("button", name="Say: 1").click()
    page.clock.run_for(1)  # A redraw waits for the press to end.
    page.wait_for_selector("[data-seq='2']")
    assert posts == []

    lose_moves_on_sockets(page)
    page.clock.resume()
    page.reload()
    connected(page).get_by_role("button", name="Say: 1").click()
    page.wait_for_selector("[data-seq='3']")
    assert (len(posts), ada.match(match_id)["view"]["said"]) == (1, [1, 1])
