import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour.hall.accounts import economy
from parlour.hall.accounts.economy import Movement, top_up_for
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.hall.time import to_microseconds
from parlour.store.economy import Purse
from parlour.web.site.accounts.chart import chart_of
from tests.accounts.people import every_page, lose
from tests.serving import parlour, refusal


def test_a_top_up_is_given_once_however_many_ask(server):
    ada = server.player()
    assert refusal(ada.post("/api/me/top-up")) == (409, "not_run_out")
    lose(ada, 500, 500)
    assert ada.get("/api/me/top-up").json() == {"chips": 200, "hindrance": None, "next_at": None}
    with ThreadPoolExecutor(12) as threads:
        statuses = list(threads.map(lambda _: ada.post("/api/me/top-up").status_code, range(12)))
    assert sorted(statuses) == [200] + [409] * 11
    assert ada.chips == 200


def test_chips_at_a_table_are_not_run_out(server):
    ada = server.player()
    lose(ada, 500)
    ada.create("tictactoe")
    staked = ada.create("hangman", options={"bet": 500})
    assert ada.chips == 0
    assert refusal(ada.post("/api/me/top-up")) == (409, "chips_in_play")
    ada.post(f"/api/matches/{staked}/resign")
    assert ada.post("/api/me/top-up").json()["chips"] == 200


async def test_the_next_top_up_comes_with_the_next_utc_day(hall, monkeypatch):
    async def run_out_and_ask(*when):
        moment = to_microseconds(datetime(2030, 1, *when, tzinfo=UTC))
        monkeypatch.setattr(hall.time, "wall", lambda: moment)
        if chips := (await economy.purse(hall, ada)).chips:
            await economy.grant(hall, ada, -chips)
        return await economy.top_up(hall, ada)

    ada, _ = await hall.players.add("Ada")
    assert await run_out_and_ask(2, 0, 0, 0) == 200
    for when in [(2, 23, 59, 59), (1, 12)]:
        with pytest.raises(Refused, match="today's top-up"):
            await run_out_and_ask(*when)
    assert (await economy.top_up_offer(hall, ada)).next_at == datetime(2030, 1, 3, tzinfo=UTC)
    assert await run_out_and_ask(3, 0, 0, 0) == 200


async def test_two_nodes_give_one_top_up_between_them(hall):
    ada, _ = await hall.players.add("Ada")
    await economy.grant(hall, ada, -1000)
    async with Hall.open(hall.settings, serving=False) as other:
        asks = [economy.top_up(node, ada) for node in (hall, other) * 5]
        answers = await asyncio.gather(*asks, return_exceptions=True)
    assert [each for each in answers if not isinstance(each, Refused)] == [200]
    found = await economy.statement(hall, ada, "", 10)
    assert [each.balance for each in found.movements] == [200, 0, 1000]


def test_top_ups_can_be_turned_off():
    assert top_up_for(Purse(0, 0, 0, None), Settings(top_up_chips=0), 0).hindrance == "no_top_ups"


def test_the_houses_settings_take_effect(serve):
    config = "starting_chips = 305\ntop_up_chips = 70\nmin_bet = 10\nmax_bet = 100\n"
    server = serve(config=config + "rake_percent = 25")
    ada = server.player()
    assert ada.chips == 305
    for bet in (9, 101):
        reply = ada.post("/api/matches", game="hangman", options={"bet": bet})
        assert refusal(reply) == (422, "bad_bet")

    match_id = ada.create("hangman", options={"bet": 100, "tier": "medium"})
    ada.move(match_id, "solve", text=phrase_of(server, match_id))
    assert ada.match(match_id)["result"] == {"winners": [0], "payouts": {"0": 175}, "rake": 25}
    assert ada.chips == 380

    lose(ada, 100, 100, 100, 71)
    assert ada.post("/api/me/top-up").json()["chips"] == 79
    assert parlour("audit", "--db", server.db).returncode == 0


def phrase_of(server, match_id):
    with closing(sqlite3.connect(server.db)) as database:
        query = "SELECT body FROM log WHERE match_id = ? AND kind = 'start'"
        return json.loads(database.execute(query, [match_id]).fetchone()[0])["house"]["phrase"]


@pytest.mark.parametrize("limit", [1, 3, 6, 100])
def test_a_statement_adds_up_over_its_pages(server, limit):
    ada = server.player()
    lose(ada, 100, 400, 500)
    ada.post("/api/me/top-up")
    in_play = ada.create("hangman", options={"bet": 30})
    movements = every_page(ada, "/api/me/statement", "movements", limit)
    assert [(each["reason"], each["amount"], each["balance"]) for each in movements] == [
        ("stake", -30, 170),
        ("top_up", 200, 200),
        ("stake", -500, 0),
        ("stake", -400, 500),
        ("stake", -100, 900),
        ("welcome", 1000, 1000),
    ]
    assert (movements[0]["match"], movements[0]["game"]) == (in_play, "hangman")
    assert ada.get("/api/me/statement").json()["staked"] == 30


def test_a_cursor_holds_while_play_goes_on_and_is_its_owners_alone(server):
    ada = server.player()
    lose(ada, 1, 2)
    cursor = ada.get("/api/me/statement", limit=1).json()["next"]
    lose(ada, 50)
    older = ada.get("/api/me/statement", cursor=cursor).json()["movements"]
    assert [each["balance"] for each in older] == [999, 1000]
    for who, bad in [(server.player(), cursor), (ada, cursor.replace("-999-", "-9-")), (ada, "x")]:
        assert refusal(who.get("/api/me/statement", cursor=bad)) == (422, "bad_request")
    assert refusal(ada.get("/api/me/statement", limit=101)) == (422, "bad_request")
    assert refusal(server.http.get("/api/me/statement")) == (401, "no_token")


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_a_history_lists_ones_own_matches_and_what_they_paid(server, limit):
    ada, bo = server.player(), server.player("Bo")
    lost = lose(ada, 25)
    lose(bo, 5)
    won = ada.create("tictactoe")
    bo.join(won)
    bo.post(f"/api/matches/{won}/resign")
    waiting = ada.create("tictactoe")
    fields = ("id", "status", "outcome", "others", "stake", "payout")
    matches = every_page(ada, "/api/me/history", "matches", limit)
    assert [tuple(each[name] for name in fields) for each in matches] == [
        (waiting, "open", None, [], 0, 0),
        (won, "done", "won", ["Bo"], 0, 0),
        (lost, "done", "resigned", [], 25, 0),
    ]


async def test_equal_balances_share_a_rank_and_you_are_placed_below_the_list(hall, monkeypatch):
    for name, extra in [("B", 5), ("A", 9), ("B", 5), ("C", 1)]:
        await economy.grant(hall, (await hall.players.add(name))[0], extra)
    you, _ = await hall.players.add("You")
    board = await economy.leaderboard(hall, you, 4)
    ranks = [(each.rank, each.name, each.chips) for each in board.leaders]
    assert ranks == [(1, "A", 1009), (2, "B", 1005), (2, "B", 1005), (4, "C", 1001)]
    assert (board.you.rank, board.you.chips) == (5, 1000)
    assert (await economy.leaderboard(hall, you, 5)).leaders[-1] == board.you
    monkeypatch.setattr(economy, "LOWEST_RANK", 4)
    assert (await economy.leaderboard(hall, you, 2)).you.rank is None


def test_the_leaderboard_shows_no_id_or_login(server):
    ada = server.player()
    board = ada.get("/api/leaderboard").json()
    for each in [*board["leaders"], board["you"]]:
        assert each.keys() == {"rank", "name", "chips", "you"}
    assert ada.id not in ada.get("/leaderboard").text
    assert server.http.get("/api/leaderboard").json()["you"] is None


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.integers(0, 10**15) | st.integers(0, 9), min_size=2, max_size=8))
def test_any_balances_are_drawn_inside_the_chart_and_in_order(balances):
    chart = chart_of([Movement(datetime.now(UTC), 0, n, "stake", None, None) for n in balances])
    depths = [float(point.split(",")[1]) for point in chart.points.split()]
    assert 2 <= len(chart.rules) <= 5
    assert all(0 <= depth <= 100 for depth in depths)
    (low, _), (high, _) = chart.rules[0], chart.rules[-1]
    drawn = [high - depth / 100 * (high - low) for depth in depths[1:]]
    assert drawn == pytest.approx(balances[::-1], abs=(high - low) / 10_000)
