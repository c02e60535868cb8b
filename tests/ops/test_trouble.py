"""Rules that never return, and a database or a node that stands still, under real servers."""

import asyncio
import signal
import threading
import time
from pathlib import Path

import pytest

from faults.rig import lock_the_log
from parlour.store.database import CannotOpen
from parlour.store.opening import open_database
from tests import sample_games, troubled_game
from tests.ops.test_running import metrics_of
from tests.serving import eventually, refusal

GAMES = ("--game", sample_games.__file__, "--game", troubled_game.__file__)


def test_rules_that_loop_sleep_or_exit_fail_alone(serve):
    server = serve(*GAMES)
    ada = server.player()
    sound = ada.create("count")
    for bug in ("exit", "loop", "sleep"):
        match_id = ada.create("troubled", options={"bug": bug})
        assert refusal(ada.move(match_id, "go")) == (500, "rules_error")
        assert f"The rules failed in troubled match {match_id}" in server.log
        dealt = ada.post("/api/matches", game="troubled", options={"bug": f"provider {bug}"})
        assert refusal(dealt) == (500, "rules_error")
        assert ada.move(sound, "say").status_code == 200
    assert refusal(ada.move(match_id, "go")) == (500, "rules_error")
    assert refusal(ada.move(match_id, "go")) == (409, "parked")
    eventually(lambda: metrics_of(server)["parlour_parked_matches",] == 1)
    ada.create("troubled", options={"bug": "thread"})
    assert server.stop() == 0


def test_a_timeout_that_exits_ends_neither_the_server_nor_its_restart(serve):
    server = serve(*GAMES)
    match_id = server.player().create("troubled", options={"bug": "exit", "limit": 0.1})
    for times in (1, 2):
        eventually(lambda n=times: server.log.count(f"Parked troubled match {match_id}") == n)
        assert server.stop() == 0
        server.start()


def test_an_endless_evaluate_costs_its_bot_one_turn(serve):
    server = serve(*GAMES, config="bot_seconds = 0.05")
    ada = server.player()
    tables = [
        ada.create("troubled", seats=2, bots=["search"], options={"bug": bug})
        for bug in ("evaluate", "")
    ]
    for match_id in tables:
        ada.move(match_id, "go")
    eventually(lambda: [ada.match(each)["view"]["steps"] for each in tables] == [2, 2])
    assert server.log.count("was cut short") == 1 and tables[0] in server.log
    ada.move(tables[0], "go")
    assert server.stop() == 0


def test_a_locked_log_is_an_outage(serve, cluster):
    server = serve(*GAMES, db=cluster.new_database())
    ada = server.player()
    match_id = ada.create("count", options={"limit": 5, "bet": 100})
    locking = threading.Thread(target=asyncio.run, args=[lock_the_log(server.db, 7)])
    locking.start()
    eventually(lambda: server.http.get("/healthz").status_code == 503)
    locking.join()
    eventually(lambda: ada.move(match_id, "say", key="k", n=1).status_code != 503)
    view = ada.match(match_id)["view"]
    assert (view["said"], view["timeouts"]) == ([1], 0)


def test_a_node_that_is_frozen_in_a_write_loses_its_locks(serve, cluster):
    db = cluster.new_database()
    frozen, other = serve(*GAMES, db=db), serve(*GAMES, db=db)
    ada = other.player()
    match_id = ada.create("count", options={"limit": 600})
    name = db.rpartition("/")[2]
    holds_locks = (
        f"SELECT 1 FROM pg_stat_activity WHERE datname = '{name}' AND backend_xid IS NOT NULL"
        " AND wait_event_type = 'Client' AND state_change < now() - interval '0.3 s'"
    )
    # Each beat now lingers with its lock, so that one is easy to catch.
    cluster.sql(
        "CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN PERFORM pg_sleep(0.2); RETURN NULL; END';"
        "CREATE TRIGGER linger AFTER UPDATE ON hall EXECUTE FUNCTION linger()",
        db,
    )

    def catch():
        frozen.process.send_signal(signal.SIGCONT)
        time.sleep(0.3)
        frozen.process.send_signal(signal.SIGSTOP)
        time.sleep(0.8)
        return cluster.sql(holds_locks)

    eventually(catch)
    eventually(lambda: "transactions of a silent server" in other.log)
    eventually(lambda: ada.move(match_id, "say", key="k").status_code == 200)
    frozen.process.send_signal(signal.SIGCONT)
    eventually(lambda: frozen.http.get("/healthz").status_code == 200)
    assert ada.match(match_id)["view"]["said"] == [0]


async def test_a_url_may_have_libpqs_own_parameters(cluster):
    extras = "connect_timeout=3&channel_binding=prefer&keepalives=1&sslmode=disable"
    database = await open_database(f"{cluster.new_database()}?{extras}", serving=True, create=True)
    assert database.dialect == "postgres"
    await database.close()


async def test_a_new_database_must_hold_any_name(cluster):
    cluster.sql("CREATE DATABASE narrow ENCODING 'LATIN1' TEMPLATE template0")
    with pytest.raises(CannotOpen, match=r"LATIN1.*createdb -E UTF8"):
        await open_database(cluster.url("narrow"), serving=True, create=True)


def test_a_board_that_never_ends_fails_alone_and_only_once(serve, tmp_path):
    board = tmp_path / "board.html"
    rules = Path(troubled_game.__file__).read_text()
    (tmp_path / "rules.py").write_text(rules.replace("house=", f"board={str(board)!r}, house="))
    board.write_text("{% for n in range(10**12) %}{% endfor %}")
    server = serve("--game", tmp_path / "rules.py")
    ada = server.player()
    match_id = ada.create("troubled")
    assert [ada.get(f"/matches/{match_id}").status_code for _ in "12"] == [500, 500]
    assert server.log.count(f"The rules failed in troubled match {match_id}") == 1
    assert "ran too long" in server.log and ada.create("tictactoe")
