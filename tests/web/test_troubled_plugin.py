"""A plugin's trouble costs only its own game, and a read stops when its caller has gone."""

import json
import socket
from pathlib import Path

import pytest

from tests.serving import Server, eventually, refusal

GAME = Path(__file__).with_name("troubled_plugin.py")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("troubled"), "--game", GAME) as started:
        yield started


def progress(server):
    return server.http.get("/troubled/progress").json()


def hang_up_on(server, method):
    before = progress(server)
    with socket.create_connection(("127.0.0.1", server.port)) as caller:
        caller.sendall(f"{method} /troubled/long HTTP/1.1\r\nhost: x\r\n\r\n".encode())
        eventually(lambda: progress(server)["slices"] > before["slices"])
    return before


def test_a_long_read_stops_when_its_caller_has_gone_and_a_change_is_finished(server):
    logged = len(server.log)
    before = hang_up_on(server, "GET")
    eventually(lambda: progress(server)["stopped"] == before["stopped"] + 1)
    before = hang_up_on(server, "POST")
    eventually(lambda: progress(server)["finished"] == before["finished"] + 1)
    assert server.log[logged:] == ""


@pytest.mark.parametrize("path", ["/troubled/loop", "/troubled/loop-in-a-task"])
def test_a_route_that_loops_is_interrupted_and_then_closed(server, path):
    assert refusal(server.http.get(path)) == (500, "server_error")
    assert "in spin" in server.log and "was interrupted" in server.log
    again = server.http.get(path)
    assert refusal(again) == (503, "game_unavailable") and again.headers["retry-after"]
    assert server.http.get("/troubled/progress").status_code == 200
    assert server.player().create("tictactoe")


def test_a_socket_that_loops_is_closed(server):
    with server.socket("/troubled/socket") as client:
        client.recv(20)
        client.send("anything")
        assert json.loads(client.recv(20))["code"] == "server_error"
    eventually(lambda: server.http.get("/healthz").status_code == 200)


def test_a_plugin_that_fails_to_start_leaves_out_only_its_own_game(tmp_path):
    with Server(tmp_path, "--game", GAME, env={"TROUBLED_START": "fails"}) as server:
        assert "troubled failed to start (RuntimeError('No such luck.'))" in server.log
        assert refusal(server.http.get("/troubled/progress")) == (503, "game_unavailable")
        with server.socket("/troubled/socket") as client:
            assert json.loads(client.recv(20))["code"] == "game_unavailable"
        player = server.player()
        assert refusal(player.post("/api/matches", game="troubled")) == (404, "no_such_game")
        assert "troubled" not in player.get("/").text.lower()
        assert player.create("tictactoe")


def test_a_slow_start_runs_no_clock_and_a_later_failure_parks_only_its_own_game(tmp_path):
    with Server(tmp_path, "--game", GAME) as server:
        ada, bo = server.player(), server.player("Bo")
        own, timed = ada.create("troubled"), ada.create("tictactoe", time_bank={"seconds": 4})
        bo.join(timed)
        server.kill()
        server.env = {"TROUBLED_START": "slow"}
        server.start()
        assert ada.match(timed)["status"] == ada.match(own)["status"] == "playing"
        ada.post("/troubled/break")
        eventually(lambda: ada.match(own)["status"] == "parked")
        assert refusal(server.http.get("/troubled/progress")) == (503, "game_unavailable")
        assert "in fail_when_told" in server.log and ada.create("tictactoe")


def test_a_plugin_that_never_stops_does_not_keep_the_server_up(tmp_path):
    with Server(tmp_path, "--game", GAME) as server:
        assert server.stop() == 0
        assert "The plugin of troubled did not stop" in server.log
