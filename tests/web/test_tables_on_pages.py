"""Clocks, undo, cash tables, the lobby, rematches and ratings, as people meet them on pages."""

import html
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from parlour.web.drawing.boards import Boards
from tests.accounts.people import lose, member
from tests.browsing import assert_accessible, assert_refusal_shows, connected
from tests.serving import Server, eventually, refusal
from tests.table_games import cash_game
from tests.web.test_following import STILL, assert_as_if_fresh

REPOSITORY = Path(__file__).parents[2]
PHONE = {"width": 390, "height": 664}
SMALL = {"width": 320, "height": 568}
_GAMES = {
    "cash": "from tests.table_games import cash as game",
    "notes": "from tests.table_games import notes as game",
    "closed": "from tests.table_games import *; game = cash_game('closed', spectators=False)",
    "slow": "from tests.table_games import *; game = cash_game('slow', leave=lambda *_: None)",
    "race": "from tests.web.first_seat_wins import game",
}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    flags = ["--unlimited", "--game", REPOSITORY / "examples/holdem/holdem"]
    for name, source in _GAMES.items():
        (folder / f"{name}.py").write_text(source)
        flags += ["--game", folder / f"{name}.py"]
    with Server(folder, *flags, env={"PYTHONPATH": str(REPOSITORY)}) as server:
        yield server


def text_of(player, path):
    reply = player.get(path)
    assert reply.status_code == 200, reply.text
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", reply.text)).split())


def submit(player, path, **form):
    """Gives the id at the end of the address to which the form leads."""
    reply = player.server.http.post(path, data=form, headers=player.headers)
    assert reply.status_code == 303, reply.text
    return reply.headers["location"].rpartition("/")[2]


def seated(game, first, *others, **terms):
    match_id = first.create(game, seats=terms.pop("seats", 1 + len(others)), **terms)
    for each in others:
        assert each.join(match_id).status_code == 200
    return match_id, f"/matches/{match_id}"


def button(page, name):
    return page.get_by_role("button", name=name)


@pytest.mark.parametrize(
    ("chosen", "terms", "words"),
    [
        ("90", {"clock": 90}, "1 minute and 30 seconds a turn"),
        ("86400", {"clock": 86400}, "1 day a turn"),
        (
            "300+3",
            {"time_bank": {"seconds": 300, "increment": 3}},
            "5 minutes each, plus 3 seconds a turn",
        ),
    ],
)
@pytest.mark.slow
def test_a_clock_is_chosen_and_told_before_anyone_sits_down(house, chosen, terms, words):
    ada, bo = house.player(), house.player("Bo")
    match_id = submit(ada, "/games/tictactoe", _clock=chosen, _listed="yes")
    assert terms.items() <= ada.match(match_id).items()
    assert f"clock: {words}" in text_of(bo, "/lobby")
    assert f"Clock: {words}." in text_of(bo, f"/matches/{match_id}")
    assert f'"{chosen}" selected' in ada.get("/games/tictactoe", _clock=chosen).text


@pytest.mark.parametrize(("game", "has_limits"), [("tictactoe", False), ("holdem", True)])
def test_a_game_with_time_limits_of_its_own_promises_no_more(house, game, has_limits):
    ada, warning = house.player(), "This game has time limits of its own"
    form, match_id = text_of(ada, f"/games/{game}"), ada.create(game, clock=259_200)
    assert "3 minutes a turn" in form and ("1 day a turn" in form) != has_limits
    assert (warning in form) == (warning in text_of(ada, f"/matches/{match_id}")) == has_limits
    row = ada.get("/lobby").text.partition(f'id="table-{match_id}"')[2].partition("</li>")[0]
    assert "3 days a turn" in row and ("at most" in row) == has_limits


@pytest.mark.parametrize("clock", ["soon", "3+", "1+2+3", "0", "0+5"])
def test_a_clock_that_will_not_do_is_refused(house, clock):
    headers = house.player().headers | {"accept": "application/json"}
    reply = house.http.post("/games/tictactoe", data={"_clock": clock}, headers=headers)
    assert refusal(reply)[0] == 422
    assert re.search("clock|time bank", reply.json()["detail"])


def test_a_games_own_clock_is_offered_first_and_gives_way_to_a_bank_or_to_none(house):
    ada = house.player()
    assert '"30" selected' in ada.get("/games/holdem").text
    assert "clock" not in ada.match(submit(ada, "/games/holdem", _clock=""))
    assert "time_bank" in ada.match(submit(ada, "/games/holdem", _clock="300+3"))


def test_a_bank_that_runs_out_is_named_in_the_ending(house):
    ada, bo = house.player(), house.player("Bo")
    match_id, path = seated("tictactoe", ada, bo, time_bank={"seconds": 1})
    eventually(lambda: ada.match(match_id)["result"])
    assert "You ran out of time. Bo wins." in text_of(ada, path)
    assert "Ada ran out of time. You win!" in text_of(bo, path)


def test_timeouts_are_told_and_the_seat_is_taken_back_from_the_bot(house, browse):
    ada, bo = house.player(), house.player("Bo")
    match_id, path = seated("notes", ada, bo, clock=1)
    splendor = seated("splendor", ada, bo, clock=1)[1]
    eventually(lambda: "Ada ran out of time, so the clock" in text_of(bo, splendor))
    submit(ada, f"{splendor}/resign")
    page = connected(browse(house, ada, path, PHONE))

    def is_away():
        if bo.match(match_id)["legal"]:
            bo.move(match_id, "write", word="pass")
        return ada.match(match_id)["players"][0]["bot"]

    eventually(is_away)
    bo.move(match_id, "pause", on=True)
    expect(button(page, "I'm back")).to_be_in_viewport(ratio=1)
    assert "resigned" not in page.locator("main").inner_text()
    assert "Ada bot standing in" in text_of(bo, path)
    assert "Out of time: Ada wrote" in text_of(bo, path)
    button(page, "I'm back").click()
    expect(button(page, "I'm back")).to_be_hidden()
    assert not ada.match(match_id)["players"][0]["bot"]
    assert_as_if_fresh(page)


def test_splendor_on_a_phone_with_four_players_and_an_undo_at_the_discard(house, browse):
    ada, *others = players = [house.player(name) for name in ("Ada", "Bo" * 20, "Cy", "Di")]
    match_id, path = seated("splendor", *players, time_bank={"seconds": 600})

    def play_round():
        for each in others:
            each.move(match_id, "reserve_top", tier=1)

    for _ in range(3):
        ada.move(match_id, "take_three", colors=["white", "blue", "green"])
        play_round()
    page = connected(browse(house, ada, path, PHONE, **STILL))
    expect(page.locator(".seat .countdown")).to_have_text([re.compile(r"\d+:\d\d")] * 4)
    for color in ("white", "blue", "green", "red"):
        page.click(f"#bank label.{color}")
    assert_refusal_shows(page, "You can choose 3 at most")
    expect(page.locator("#bank :checked")).to_have_count(3)
    expect(page.locator(".glance")).to_be_in_viewport(ratio=1)
    page.click("#take")
    expect(button(page, "Give back")).to_be_in_viewport(ratio=1)
    expect(button(page, "Undo")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    button(page, "Undo").click()
    expect(page.locator("#announcer")).to_contain_text("You took a move back.")
    expect(page.locator(".log li").first).to_have_text("You took a move back")
    expect(button(page, "Undo")).to_be_hidden()
    assert_as_if_fresh(page)
    assert "Ada took a move back" in text_of(others[0], path)


def test_a_generated_board_tells_of_an_undo_in_place_of_the_step(house):
    ada = house.player()
    match_id, path = seated("notes", ada)
    ada.move(match_id, "write", word="regret")
    assert "Undo" in text_of(ada, path)
    submit(ada, f"{path}/undo", _seq=ada.match(match_id)["seq"])
    shown = text_of(ada, path)
    assert "Ada took a move back" in shown
    assert "regret" not in shown.lower() and "Undo" not in shown


@pytest.mark.parametrize("game", ["cash", "closed"])
def test_leaving_a_cash_table_and_sitting_down_again(house, browse, game):
    ada, bo = house.player(), house.player("Bo")
    match_id, path = seated(game, ada, bo)
    bo.move(match_id, "give", to=0, chips=30)
    page = connected(browse(house, ada, path, PHONE))
    expect(page.locator("#resign")).to_have_count(0)
    page.get_by_text("Leave the table").click()
    button(page, "Yes, leave").click()
    expect(page.get_by_role("heading", name="You left with 130 chips.")).to_be_in_viewport()
    expect(page.locator("[data-chips]")).to_have_text("1,030")
    if game == "cash":
        assert_as_if_fresh(page)
    else:
        assert "Bo" not in page.locator("main").inner_text()
        assert_accessible(page)
    assert "Cashed out +30" in text_of(ada, "/history")
    assert re.search(r"Cashed out, \w+ [^+]*\+130", text_of(ada, "/chips"))
    button(page, "Sit down again").click()
    expect(page.locator("[data-chips]")).to_have_text("930")


def test_one_person_has_one_name_however_often_they_sit_down_and_a_namesake_has_another(house):
    ada, ivan, namesake = (house.player(name) for name in ("Ada", "Ivan", "Ivan"))
    match_id = ada.create("holdem", options={"clock": 600})
    house.player("Bo").join(match_id)
    for player in (ivan, ivan, namesake):
        player.join(match_id)
        submit(player, f"/matches/{match_id}/leave")
    namesake.join(match_id)
    ivan.join(match_id)
    page = text_of(ada, f"/matches/{match_id}")
    assert set(re.findall(r"Ivan(?: \d\b)?", page)) == {"Ivan", "Ivan 2"}
    assert (page.count("Ivan sat down"), page.count("Ivan 2 sat down")) == (3, 2)


def test_a_seat_is_offered_only_while_one_is_free(house):
    ada, bo, cy, di = (house.player(name) for name in ("Ada", "Bo", "Cyrus", "Di"))
    match_id, path = seated("cash", cy, bo)
    assert "Cyrus, Bo · 100 chips · 2 of 3 seats taken Join" in text_of(di, "/lobby")
    assert "Take a seat for 100 chips" in text_of(di, path)
    ada.join(match_id)
    assert "Take a seat" not in text_of(di, path)
    assert "Cyrus, Bo, Ada · 100 chips Watch" in text_of(di, "/lobby")


def test_whoever_is_leaving_is_not_taken_for_away(house):
    ada, bo = house.player(), house.player("Bo")
    _, path = seated("slow", ada, bo)
    submit(ada, f"{path}/leave")
    assert "You will leave as soon as the rules allow" in text_of(ada, path)
    assert "I'm back" not in text_of(ada, path)
    assert "Ada leaving" in text_of(bo, path)


def test_bots_make_a_practice_table_and_can_be_added_in_play(house):
    ada = house.player()
    match_id = submit(ada, "/games/cash", _seats=2, _bot="random")
    path = f"/matches/{match_id}"
    assert "A practice table" in text_of(ada, path) and "Add a search bot" in text_of(ada, path)
    submit(ada, f"{path}/bots", bot="search", taken=2)
    assert "Add a search bot" not in text_of(ada, path)
    assert (len(ada.match(match_id)["players"]), ada.chips) == (3, 1000)


def test_a_stranger_plays_now_and_is_offered_practice_after_a_wait(house, browse):
    page = browse(house, None, "/", PHONE)
    expect(page.get_by_role("heading", name="Play now")).to_be_in_viewport()
    page.get_by_role("link", name="Play now: Hold'em").click()
    page.get_by_label("Your name").press_sequentially("Ada\n")
    expect(page.get_by_role("heading", name="Looking for someone")).to_be_visible()
    expect(page.locator("[data-chips]")).to_have_text("800")
    offer = connected(page).locator("#bot-offer")
    if datetime.fromisoformat(offer.get_attribute("data-shown-from")) > datetime.now(UTC):
        expect(offer).to_be_hidden()
    page.evaluate(
        "const now = performance.now.bind(performance); performance.now = () => now() + 2e4"
    )
    button(page, "Practise with a bot").click()
    expect(page.locator(".table-head .badge")).to_have_text("Practice")
    expect(page.locator("[data-chips]")).to_have_text("1,000")


def test_play_now_pairs_two_people_and_may_be_sent_twice(house):
    ada, bo = house.player(), house.player("Bo")
    first = submit(ada, "/games/race/now", _key="one")
    assert "Play a bot instead" in text_of(ada, f"/matches/{first}")
    assert submit(bo, "/games/race/now", _key="two") == first
    assert submit(bo, "/games/race/now", _key="two") == first
    assert submit(ada, f"/matches/{first}/practice", bot="search") == first


def test_the_lobby_follows_the_tables_and_leaves_the_focus_alone(house, browse):
    ada, bo = house.player(), house.player("<i>Bo</i>")
    mine, _ = seated("tictactoe", ada, bo)
    seated("tictactoe", bo, ada)
    page = browse(house, ada, "/lobby", SMALL)
    own = page.locator("#own-tables .badge")
    expect(own).to_have_text(["Your turn", "In play"])
    page.focus(f"#table-{mine} a")
    new = bo.create("splendor")
    ada.move(mine, **ada.match(mine)["legal"][0])
    expect(page.locator(f"#table-{new}")).to_contain_text("<i>Bo</i>")
    expect(own).to_have_text(["In play", "In play"])
    expect(page.locator(f"#table-{mine} a")).to_be_focused()
    assert_accessible(page)


def test_the_lobby_is_whole(house):
    ada, bo, onlooker = house.player(), house.player("Bo"), house.player("Cy")
    waiting = {bo.create("tictactoe") for _ in range(14)}
    playing = {seated("notes", each)[0] for each in (ada, house.player()) for _ in range(16)}
    listed, path = [], "/lobby"
    while path:
        page = onlooker.get(path).text
        listed += re.findall(r'id="table-([^"]+)"', page)
        path = next(iter(re.findall(r'rel="next" href="([^"]+)"', page)), None)
    assert waiting | playing <= set(listed) and len(listed) == len(set(listed))
    assert re.search(r"All \d+ open tables", text_of(onlooker, "/"))


def test_a_rematch_names_who_asks_and_who_is_asked_until_it_closes_or_fills(house):
    ada, bo, cy = (house.player(name) for name in ("Ada", "Bo", "Cy"))
    match_id, path = seated("notes", ada, bo, cy)
    ada.move(match_id, "write", word="win")
    offered = submit(ada, f"{path}/rematch")
    assert "Bo and Cy have been asked" in text_of(ada, f"/matches/{offered}")
    assert "You have asked for a rematch." in text_of(ada, path)
    assert "Ada asks you for a rematch." in text_of(bo, path)
    submit(ada, f"/matches/{offered}/leave")
    eventually(lambda: "asks you" not in text_of(bo, path))

    offered = submit(bo, f"{path}/rematch")
    assert "Bo asks you for a rematch." in text_of(cy, path)
    submit(ada, f"{path}/rematch")
    assert "Cy has been asked" in text_of(bo, f"/matches/{offered}")
    submit(bo, f"/matches/{offered}/bots", bot="random")
    eventually(lambda: "The rematch has started without you." in text_of(cy, path))
    assert "Your rematch has started." in text_of(ada, path)


@pytest.mark.parametrize(
    ("also", "ending"),
    [([], "Ada resigned. Bo and Cy share the win."), ([2], "Ada resigned. Cy wins.")],
)
def test_a_seat_that_resigned_shares_no_win(house, also, ending):
    ada, bo, cy = (house.player(name) for name in ("Ada", "Bo", "Cy"))
    match_id, path = seated("race", ada, bo, cy)
    submit(ada, f"{path}/resign")
    bo.move(match_id, "finish", also=also)
    for shown in (text_of(bo, path), text_of(bo, f"{path}/replay?step=2")):
        assert ending in shown and "3. Ada 9 resigned" in shown
        assert "draw" not in shown and "Won by Ada" not in shown


def test_ratings_at_the_table_in_the_history_and_on_the_leaderboard(house, browse):
    ada, bo, guest = member(house), member(house, "Bo" * 20), house.player("Cy")
    assert "Not rated, as not everyone" in text_of(ada, seated("race", ada, guest)[1])
    assert "Not rated, as a bot" in text_of(ada, seated("race", ada, seats=2, bots=["random"])[1])
    match_id, path = seated("race", ada, bo)
    assert "This match is rated." in text_of(ada, path) and "Ada rated 1,000" in text_of(ada, path)
    ada.move(match_id, "cheer").raise_for_status()
    bo.move(match_id, "finish")
    rating = ada.match(match_id)["players"][0]["rating"]
    change = f"{rating:,} +{rating - 1000}"
    assert f"Ratings Ada {change}" in text_of(bo, path)
    assert f"1 Ada {rating:,} 1 match" in text_of(guest, "/leaderboard?game=race")
    assert "Nobody has a rating" in text_of(guest, "/leaderboard?game=tictactoe")
    assert f"Won Rating {change}" in text_of(ada, "/history")
    assert f"your rating went from 1,000 to {rating:,}" in text_of(ada, "/history")

    page = browse(house, bo, "/history", SMALL)
    assert_accessible(page)
    assert page.locator(".history td").first.bounding_box()["width"] > 240
    brand, purse = (page.locator(each).bounding_box() for each in (".brand", ".purse"))
    assert purse["y"] < brand["y"] + brand["height"]


def test_after_losing_everything_the_way_on_is_in_sight(house, browse):
    ada = house.player()
    lose(ada, 500)
    match_id = ada.create("trivia", options={"bet": 500})
    page = connected(browse(house, ada, f"/matches/{match_id}", SMALL))
    ada.post(f"/api/matches/{match_id}/resign")
    for name in ("Get more chips", "Replay"):
        expect(page.get_by_role("link", name=name)).to_be_in_viewport(ratio=1)


def test_the_table_piece_shows_every_seats_clock(tmp_path):
    board = tmp_path / "board.html"
    board.write_text('{% from "parlour/pieces.html" import table %}{{ table() }}')
    players = [{"seat": n, "name": f"P{n}", "clock": {"left": 99.5 - 60 * n}} for n in range(2)]
    picture = {"seq": 1, "seat": 0, "legal": [], "waiting": [], "view": {}, "result": None}
    drawn = Boards().render(
        cash_game(board=board), picture | {"players": players, "time_bank": {"seconds": 99}}
    )
    assert re.findall(r'class="countdown stopped">([^<]+)', drawn) == ["1:40", "40 s"]
    assert drawn.count(", paused") == 2


@pytest.mark.parametrize("html", [False, True])
def test_an_onlookers_socket_closes_when_a_table_without_spectators_starts(house, html):
    ada, bo, eve = (house.player(name) for name in ("Ada", "Bo", "Eve"))
    match_id = ada.create("closed", seats=2)
    with eve.live(match_id, html=html) as live:
        assert live.receive()["type"] == "update"
        bo.join(match_id).raise_for_status()
        assert live.receive()["code"] == "no_spectators"
        with pytest.raises(ConnectionClosed) as closed:
            live.receive()
    assert closed.value.rcvd.code == 1008
