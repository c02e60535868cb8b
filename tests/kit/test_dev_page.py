from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible, connected
from tests.kit.developing import developing, edit, write_timed_duel

WHISPERS = """
from parlour import Game, Move, Result, State, ask, flow

class Said(State):
    words: list[str] = []

class Say(Move):
    word: str

@flow
async def play(state: Said) -> Result:
    for seat in range(3):
        state.words.append((await ask("say", seat, Say)).word)
    return Result([0])

game = Game(
    "whispers", seats=3, setup=lambda deal: Said(), play=play,
    view=lambda state, seat: {"words": state.words},
    chat=lambda state, seat: {"plotters": [0, 1]} if seat < 2 else {},
)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return write_timed_duel(tmp_path_factory.mktemp("dev"))


@pytest.fixture(scope="module")
def dev(home):
    with developing(".", cwd=home) as running:
        yield running


def test_an_author_plays_every_seat_while_editing(browse, dev, home):
    page = connected(browse(dev))
    seats = [page.frame_locator(f"#seat-{seat} iframe") for seat in (0, 1)]
    stack, state, notice = (page.locator(each) for each in ("#stack", "#state", "#notice"))
    expect(stack).to_contain_text("lays = await ask_all(")
    expect(stack).to_contain_text("rules.py:")
    expect(state).to_contain_text("undealt")

    seats[0].locator("[data-connected] .playing-card").first.click()
    expect(stack).to_contain_text("from seat 0")
    seats[0].locator("[aria-disabled].playing-card").last.click(force=True)
    expect(notice).to_contain_text("refused as not_your_turn")
    page.get_by_role("button", name="+10 s").click()
    expect(seats[1].get_by_role("timer")).to_have_text("50 s")
    page.get_by_role("button", name="Next deadline").click()
    expect(seats[1].locator(".board").get_by_text("took the trick")).to_be_visible()

    edit(home / "duel/board.html", "took the trick", "swept it")
    expect(seats[1].locator(".board").get_by_text("swept it")).to_be_visible()
    expect(notice).to_contain_text("The match goes on")
    edit(home / "duel/rules.py", "HAND = 5", "HAND = FIVE")
    expect(page.locator("#broken")).to_contain_text("NameError")
    assert_accessible(page)
    edit(home / "duel/rules.py", "HAND = FIVE", "HAND = 5")
    expect(page.locator("#broken")).to_have_count(0)

    page.get_by_role("button", name="Step back").click()
    expect(seats[1].locator(".playing-card")).to_have_count(5)
    page.get_by_label("Seats").fill("3")
    page.get_by_role("button", name="New match").click()
    expect(page.frame_locator("#seat-2 iframe").locator(".playing-card")).to_have_count(5)
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)


def test_only_its_own_pages_may_use_it(dev):
    assert dev.http.get("/", headers={"host": "elsewhere.test"}).status_code == 403
    foreign = {"origin": "http://elsewhere.test"}
    assert dev.http.post("/bench", data={"wait": 1}, headers=foreign).status_code == 403
    assert dev.http.get("/games/duel/rules.py").status_code == 404


@pytest.mark.parametrize(
    "form", [{"wait": "nan"}, {"wait": "-1"}, {"wait": "1e99"}, {"back": "x"}, {"seed": ""}, {}]
)
def test_a_bad_control_is_refused(dev, form):
    assert dev.http.post("/bench", data=form).status_code == 422


def test_a_bad_move_is_refused(dev):
    assert dev.http.post("/seats/0", data={"_move": "{"}).status_code == 422
    assert dev.http.post("/seats/0", data={"_move": '{"type": 3}'}).status_code == 409
    assert dev.http.post("/seats/watch", data={"_move": "{}"}).status_code == 403
    assert dev.http.post("/seats/9", data={"_move": "{}"}).status_code == 404


def test_a_broken_board_names_its_line(dev, home):
    edit(home / "duel/board.html", "{{ tricks }}", "{{ tricks.of.nothing }}")
    assert "board.html&#34;, line 9" in dev.http.get("/seats/0").text
    edit(home / "duel/board.html", "{{ tricks.of.nothing }}", "{{ tricks }}")


def test_a_seat_takes_a_step_back_and_leaves(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    source = "from tests.table_games import *\ngame = cash_game(undo=True, play=take_notes, "
    source += "setup=lambda deal: Notes(2), view=notes.view, leave=lambda x, n: x.cash_out(n, 100))"
    (tmp_path / "notes.py").write_text(source)
    with developing(tmp_path / "notes.py") as dev:
        assert dev.http.post("/bench", data={"undo": 0}).json()["code"] == "cannot_undo"
        dev.http.post("/seats/0", data={"_move": '{"type": "write", "word": "regret"}'})
        assert 'name="undo" value="0">Undo' in dev.http.get("/").text
        assert dev.http.post("/bench", data={"undo": 0}).is_success
        board = dev.http.get("/seats/1").text
        assert "Seat 0 took a move back" in board and "regret" not in board.lower()
        assert dev.http.post("/bench", data={"leave": 1}).is_success
        assert 'id="seat-1"' not in dev.http.get("/").text


def test_the_big_screen_follows_the_match_and_chat_keeps_to_its_channels(browse, tmp_path):
    (tmp_path / "whispers.py").write_text(WHISPERS)
    with developing(tmp_path / "whispers.py") as dev:
        page = connected(browse(dev))
        first, second, screen = (page.frame_locator(f"#seat-{x} iframe") for x in (0, 1, "screen"))
        first.get_by_label("To plotters").fill("<b>At dawn</b>")
        first.get_by_label("To plotters").press("Enter")
        expect(second.get_by_role("log")).to_have_text("Seat 0 plotters <b>At dawn</b>")
        dev.http.post("/seats/watch/chat", data={"channel": "spectators", "text": "Who is it?"})
        heard = {who: dev.http.get(f"/api/matches/{who}/chat").json() for who in (2, "watch")}
        assert heard[2]["messages"] == []
        assert [line["text"] for line in heard["watch"]["messages"]] == ["Who is it?"]
        closed = dev.http.post("/seats/2/chat", data={"channel": "plotters", "text": "Me too"})
        assert closed.json()["code"] == "chat_closed"

        page.locator("#seat-screen").scroll_into_view_if_needed()
        expect(screen.locator("[data-connected] .board")).not_to_contain_text("lantern")
        dev.http.post("/seats/0", data={"_move": '{"type": "say", "word": "lantern"}'})
        expect(screen.locator(".board")).to_contain_text("lantern")
        page.get_by_role("button", name="New match").click()
        expect(second.locator("#chat-lines")).to_be_empty()
