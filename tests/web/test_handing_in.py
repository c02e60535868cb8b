"""What a page sends for its player: at the last moment, after a reload, and from a script."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import assert_refusal_shows, connected
from tests.games.quiz import every_kind
from tests.serving import Server

MANUAL = (Path(__file__).parents[2] / "docs/guides/boards.md").read_text("utf-8")
CUT_SOCKETS = """window.sockets = [];
    window.WebSocket = class extends WebSocket {
        constructor(url) { super(window.isCut ? `${url}`.replace("/live", "/no") : url); }
        send(text) { sockets.push(this); super.send(text); }
    }"""
BRIEF = """
import msgspec
EVERY_KIND = (msgspec.structs.replace(TYPED, seconds=5),)
"""
SEND = """async ([move, options]) => (await import("/static/parlour.js")).sendMove(move, options)"""


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Its game's `board.js` is the manual's."""
    folder = tmp_path_factory.mktemp("office")
    shutil.copytree(Path(__file__).with_name("slips"), folder / "slips")
    (folder / "slips/board.js").write_text(re.search(r"```js\n(.*?)```", MANUAL, re.S)[1])
    (folder / "brief.py").write_text(Path(every_kind.__file__).read_text("utf-8") + BRIEF, "utf-8")
    games = ("--game", folder / "slips/__init__.py", "--game", folder / "brief.py")
    with Server(folder, "--unlimited", *games) as running:
        yield running


class Table:
    def __init__(self, server, browse, script="", **terms):
        self.ada, self.bo = server.player("Ada"), server.player("Bo")
        self.id = self.ada.create("slips", **terms)
        self.bo.join(self.id)
        self.page = browse(server, self.bo, "/healthz")
        self.page.add_init_script(script)
        self.page.goto(f"/matches/{self.id}")
        self.slips = connected(self.page).locator("#slips")

    def leave(self, seconds):
        self.ada.move(self.id, "clock", seconds=seconds).raise_for_status()

    def box(self, label):
        return self.page.locator(".board").get_by_label(label, exact=True)


def test_text_is_handed_in_and_a_bid_is_not_unless_the_board_says_so(office, browse):
    table = Table(office, browse)
    table.box("Note").fill("half a tho")
    table.box("Bid").fill("1")
    table.leave(1.5)
    expect(table.slips).to_have_text("Note(text='half a tho')")
    assert_refusal_shows(table.page, "Time was up, so what you had was handed in.")

    for label, text in {"Note": "  ", "Oath": "I swe", "Bid": "1"}.items():
        table.box(label).fill(text)
    table.leave(1.2)
    expect(table.slips).to_contain_text("; Nothing")

    table.box("Note").fill("the earlier")
    table.box("Guess").fill("4")
    table.leave(1.5)
    expect(table.slips).to_contain_text("; Nothing; Guess(amount=4)")


def test_text_outlasts_a_pause_a_reload_and_a_lost_socket(office, browse):
    table = Table(office, browse, CUT_SOCKETS)
    table.box("Note").fill("kept")
    table.box("Bid").fill("12")
    table.leave(3)
    table.leave(None)
    connected(table.page.reload() and table.page)
    expect(table.box("Bid")).to_have_value("12")
    table.box("Note").press_sequentially("!")
    table.leave(2.5)
    table.page.wait_for_selector("#parlour-asked", state="attached")
    table.page.evaluate("window.isCut = true; sockets.forEach((each) => each.close())")
    expect(table.slips).to_have_text(re.compile(r"^Note\(text='(kept!|!kept)'\)$"))
    table.page.reload()
    expect(table.box("Note")).to_have_value("")
    expect(table.box("Bid")).to_have_value("")


def test_the_tables_clock_hands_in_too_but_not_where_chips_are_staked(office, browse):
    friendly = Table(office, browse, clock=4)
    friendly.ada.move(friendly.id, "skip")
    expect(friendly.slips).to_have_text("Skip()")
    friendly.box("Note").fill("in time")
    expect(friendly.slips).to_contain_text("Skip(); Note(text='in time')")

    staked = friendly.ada.create("slips", options={"bet": 10})
    friendly.bo.join(staked)
    for match_id, written in {friendly.id: ["note", "oath"], staked: []}.items():
        friendly.page.goto(f"/matches/{match_id}")
        note = friendly.page.locator("#parlour-asked")
        assert sorted(note.evaluate("(note) => JSON.parse(note.value)[0].written")) == written


def test_a_typed_answer_to_a_quiz_counts_though_the_host_paused_and_nobody_sent_it(office, browse):
    host, ada = office.player("Host"), office.player("Ada")
    match_id = host.create("every-kind", seats=2, seated=False)
    ada.join(match_id)
    phone = connected(browse(office, ada, f"/matches/{match_id}"))
    host.post(f"/api/matches/{match_id}/start")
    phone.get_by_label("Type your answer").fill("sao paulo")
    host.move(match_id, "pause").raise_for_status()
    expect(phone.locator("#quiz-paused")).to_be_visible()
    phone.reload()
    host.move(match_id, "resume").raise_for_status()
    expect(phone.locator("#quiz-verdict")).to_contain_text("Right!")


def test_a_boards_script_sends_a_move_and_hears_of_a_refusal(office, browse):
    table = Table(office, browse)
    page = table.page
    page.get_by_role("button", name="Script 700").click()
    expect(page.locator("[data-refused=too_much]")).to_have_count(1)
    assert_refusal_shows(page, "Nobody has so much.")
    refusal = page.evaluate(SEND, [{"type": "bid", "amount": 100}, {"quiet": True}])
    assert refusal == {"ok": False, "code": "too_much", "detail": "Nobody has so much."}
    assert page.locator("#toast").text_content() == ""
    page.get_by_role("button", name="Script 7", exact=True).click()
    expect(table.slips).to_have_text("Bid(amount=7)")
    assert page.evaluate(SEND, [{"type": "skip"}, {"queue": True}]) == {"ok": True}

    page.goto(f"/matches/{table.id}/screen")
    assert page.evaluate(SEND, [{"type": "skip"}, {}])["code"] == "not_your_seat"
    assert table.bo.match(table.id)["view"] == ["Bid(amount=7)", "Skip()"]


def test_a_press_that_is_overtaken_while_the_button_is_down_says_so(office, browse):
    table = Table(office, browse)
    table.page.get_by_role("button", name="Skip").hover()
    table.page.mouse.down()
    table.ada.move(table.id, "note", text="first")
    table.page.wait_for_timeout(150)
    table.page.mouse.up()
    assert_refusal_shows(table.page, "The game has moved on since you chose that move.")
    expect(table.page.get_by_role("alert")).to_contain_text("moved on")
    expect(table.slips).to_have_text("Note(text='first')")
