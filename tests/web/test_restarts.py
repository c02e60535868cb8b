import json
import signal
import time
from datetime import datetime

import pytest
from websockets.exceptions import ConnectionClosed

from tests import sample_games
from tests.serving import eventually, parlour

pytestmark = pytest.mark.slow


def test_after_a_kill_every_acknowledged_move_is_there_and_a_retry_counts_once(serve, db):
    server = serve("--game", sample_games.__file__, "--unlimited", db=db)
    ada = server.player()
    match_id = ada.create("count", options={"bet": 100})
    acknowledged = []
    with ada.live(match_id) as live:
        live.receive()
        for n in range(200):
            live.send(type="move", move={"type": "say", "n": n}, key=f"k{n}")
        try:
            while True:
                acknowledged = live.receive()["view"]["said"]
                if len(acknowledged) == 20:
                    server.kill()
        except ConnectionClosed:
            server.start()
    assert ada.match(match_id)["view"]["said"][: len(acknowledged)] == acknowledged
    for n in range(200):
        assert ada.move(match_id, "say", f"k{n}", n=n).status_code == 200
    assert (ada.match(match_id)["view"]["said"], ada.chips) == (list(range(200)), 900)
    audit = parlour("audit", "--db", db, "--game", sample_games.__file__)
    assert (audit.returncode, audit.stdout) == (0, "Checked the ledger and 1 matches: no faults.\n")


def test_a_kill_neither_spends_a_clock_nor_winds_it_up(serve):
    def seconds_left():
        match = ada.match(match_id)
        deadline, now = map(datetime.fromisoformat, (match["waiting"][0]["deadline"], match["now"]))
        return (deadline - now).total_seconds()

    server = serve("--game", sample_games.__file__)
    ada = server.player()
    match_id = ada.create("count", options={"limit": 60})
    eventually(lambda: seconds_left() < 57)
    server.kill()
    time.sleep(3)
    server.start()
    assert 55 < seconds_left() < 59


def test_a_search_bot_thinks_in_another_process_and_the_server_stops_cleanly(serve):
    server = serve(config="bot_seconds = 0.05")
    ada = server.player()
    match_id = ada.create("tictactoe", bots=["search"])
    ada.move(match_id, "mark", cell=4)
    eventually(lambda: ada.match(match_id)["seq"] == 3)
    assert server.stop(signal.SIGINT) == 0
    assert server.log.count("\n") == 1


MARKED = """
import copy
import parlour
game = copy.copy(parlour.find_game("hangman"))
async def provide(supply):
    return {"phrase": "Zyxwv Qjkpf"}
game.provider = provide
"""


def test_a_marked_phrase_shows_nowhere_before_the_end(serve, tmp_path):
    (tmp_path / "marked.py").write_text(MARKED)
    server = serve("--game", tmp_path / "marked.py")
    ada = server.player()
    made = ada.post("/api/matches", game="hangman", options={"tier": "short", "bet": 5})
    match_id = made.json()["id"]
    api, page = f"/api/matches/{match_id}", f"/matches/{match_id}"
    with (
        ada.live(match_id, html=True, after=0) as live,
        server.live(match_id, html=True) as watcher,
    ):
        seen = [made.text, json.dumps([live.receive(), watcher.receive()])]
        for move in ({"letter": "z"}, {"letter": "z"}, {"letter": "??"}, {"letter": 1}):
            seen.append(ada.move(match_id, "letter", **move).text)
        seen.append(ada.move(match_id, "solve", text="no idea").text)
        seen += [json.dumps(each.receive()) for each in (live, live, watcher, watcher)]
    paths = ["/", "/api/matches?mine=1", page, f"{page}/replay", api]
    paths += [f"{api}/{part}" for part in ("events", "replay", "record")]
    seen += [client.get(path).text for path in paths for client in (ada, server.http)]
    everything = "".join([*seen, server.log]).lower()
    assert "z____ _____" in everything
    assert "yxwv" not in everything
    assert "qjkpf" not in everything
    assert ada.post(f"{api}/resign").json()["view"]["masked"] == "Zyxwv Qjkpf"
