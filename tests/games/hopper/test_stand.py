"""Running a stand: settings, restarts, prizes and limits."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import pytest

from tests import needs
from tests.games.hopper.client import Racer, Screen
from tests.serving import eventually, parlour, refusal

pytestmark = pytest.mark.slow


def config(**settings):
    chosen = {"width": 7, "height": 7, "obstacles": 0, "move_timeout": 600} | settings
    return "[hopper]\n" + "".join(f"{name} = {value}\n" for name, value in chosen.items())


def feed_of(server):
    return server.socket("/hopper/feed", max_queue=None)


def restart(server, *racers):
    server.kill()
    server.start()
    for racer in racers:
        racer.http = server.http


def prizes(server):
    listed = json.loads(parlour("hopper", "prizes", "--json", "--db", server.db).stdout)
    return [(each["round"], each["winner"], each["product"]["id"]) for each in listed]


def count(server, table):
    with closing(sqlite3.connect(server.db)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_a_kill_during_the_countdown_resumes_it_and_one_after_it_keeps_the_prize(serve):
    server = serve(config=config(selection_timeout=60, obstacles=8))
    with feed_of(server) as feed:
        screen = Screen(feed)
        ada, bo = Racer(server.http, "Ada"), Racer(server.http, "Bo")
        ada.arrive(screen.obstacles)
        while screen.news()[1].get("time_left") != 57:
            pass
    restart(server, ada, bo)
    with feed_of(server) as feed:
        again = Screen(feed)
        assert again.dump == screen.dump
        name, start = again.news()
        assert (name, start["player"]) == ("product_purchase_start", ada.shown("ON_DESTINATION"))
        assert 45 < start["timeout"] < 60
        assert again.news()[1]["time_left"] == start["timeout"] - 1
    assert (bo.move("up"), bo.read()) == (423, 200)
    assert ada.buy("crisps").status_code == 200
    server.kill()
    assert prizes(server) == [(1, "Ada", "crisps")]


def test_a_silent_racer_is_out_and_then_gone_while_another_races_on(serve):
    server = serve(config=config(move_timeout=2, max_racers=2, real_ids="true"))
    ada, bo = Racer(server.http, "Ada"), Racer(server.http, "Bo")
    assert refusal(server.http.post("/game", json={"player_name": "Cy"})) == (409, "table_full")

    def keeping_up(condition):
        assert bo.bump_the_edge() == 409
        return condition

    eventually(lambda: keeping_up(ada.read() == 403))
    with feed_of(server) as feed:
        assert Screen(feed).dump["players"][0] == ada.shown("INACTIVE") | {"id": ada.id}
    assert ada.move("up") == 403
    eventually(lambda: keeping_up(count(server, "seats") == 1))
    assert Racer(server.http, "Cy").read() == 200


def test_pruning_keeps_the_prizes_and_the_round_in_play(serve):
    server = serve(config=config())
    for name in ("Ada", "Bo", "Cy"):
        racer = Racer(server.http, name)
        racer.arrive()
        racer.buy("apple")
    di = Racer(server.http, "Di")
    last_step = di.approach()
    before = count(server, "log")
    pruned = parlour("hopper", "prune", "--db", server.db)
    assert count(server, "log") == 4 * 2 and f": {before - 8}." in pruned.stdout
    restart(server, di)
    assert (di.move(last_step), di.buy("crisps").status_code) == (200, 200)
    listed = parlour("hopper", "prizes", "--db", server.db).stdout.splitlines()
    assert [line.partition("  ")[2] for line in listed] == [
        "round 1: Ada won Apple",
        "round 2: Bo won Apple",
        "round 3: Cy won Apple",
        "round 4: Di won Crisps",
    ]
    assert parlour("audit", "--db", server.db).returncode == 0


def test_new_settings_wait_for_the_racers_of_the_old_round(serve):
    server = serve(config=config())
    with feed_of(server) as feed:
        Screen(feed)  # Opens a round, in which nobody races.
    (server.folder / "parlour.toml").write_text(config(width=9))
    restart(server)
    ada = Racer(server.http, "Ada")
    assert ada.game["board"]["width"] == 9
    (server.folder / "parlour.toml").write_text(config(width=11))
    restart(server, ada)
    assert Racer(server.http, "Bo").game["board"]["width"] == 9
    ada.arrive()
    ada.buy("apple")
    assert Racer(server.http, "Cy").game["board"]["width"] == 11


def test_limits_are_by_racer_and_a_locked_race_spends_no_joins(serve):
    server = serve(config=config(moves_per_minute=20, joins_per_minute=3, selection_timeout=60))
    ada, bo = Racer(server.http, "Ada"), Racer(server.http, "Bo")
    eventually(lambda: ada.bump_the_edge() == 429)
    bo.arrive()
    for _ in range(5):
        assert server.http.post("/game", json={"player_name": "Cy"}).status_code == 423
    bo.buy("apple")
    Racer(server.http, "Cy")
    reply = server.http.post("/game", json={"player_name": "Di"})
    assert refusal(reply) == (429, "rate_limited") and reply.headers["retry-after"]


def test_a_stalled_screen_holds_nobody_up_and_misses_no_purchase(serve):
    server = serve(config=config(width=141, height=142, obstacles=6000, selection_timeout=60))
    stalling = server.socket("/hopper/feed", max_queue=1, ping_interval=None)
    with stalling as slow_feed, feed_of(server) as feed:
        screen, ada = Screen(feed), Racer(server.http, "Ada")
        for _ in range(80):  # A dump is 300 KB, so these are more than the sockets can hold.
            ada.bump_the_edge()
            feed.recv(20)
            time.sleep(0.02)
        ada.arrive(set(screen.obstacles))
        assert ada.buy("apple").status_code == 200
        heard = []
        while heard[-1:] != ["product_purchase_done"]:
            heard.append(json.loads(slow_feed.recv(20))["message"])
        assert heard.count("product_purchase_start") == 1 and heard.count("game_dump") < 80
        while json.loads(feed.recv(20))["message"] != "product_purchase_done":
            pass


def test_the_example_bot_finds_its_way_round_obstacles(serve):
    server = serve(config=config(width=11, height=11, obstacles=40))
    command = [sys.executable, "examples/hopper_bot.py", "Ada", server.url]
    assert subprocess.run(command, capture_output=True, timeout=90).returncode == 0
    assert prizes(server) == [(1, "Ada", "chocolate")]


def test_the_manuals_bot_wins_a_prize(serve):
    bash, _ = needs.program("bash"), needs.program("curl")
    products = '[{id = "tea: \\"hot\\"", name = "Tea"}, {id = "pen", name = "A pen"}]'
    server = serve(config=config(selection_timeout=60, products=products))
    manual = Path("docs/guides/hopper.md").read_text(encoding="utf-8")
    script = re.search(r"```sh\n(while .*?)```", manual, re.DOTALL)[1]
    variables = os.environ | {"URL": server.url, "no_proxy": "*"}
    winner = Racer(server.http, "Early")
    winner.arrive()
    traced = [bash, "-xc", script]
    with subprocess.Popen(traced, env=variables, stdout=PIPE, stderr=PIPE, text=True) as bot:
        assert "+ sleep 1\n" in bot.stderr  # It waits, since the race is locked.
        winner.buy("pen")
        printed, _ = bot.communicate(timeout=90)
    assert json.loads(printed)["product"]["id"] == 'tea: "hot"'


def test_the_example_bot_explains_itself():
    command = [sys.executable, "examples/hopper_bot.py", "--help"]
    assert subprocess.check_output(command, text=True, timeout=90).startswith("usage:")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"obstacles": 25}, "obstacles is 25"),
        ({"width": 2}, "width"),
        ({"products": '[{id = "a", name = "A"}, {id = "a", name = "B"}]'}, "products"),
    ],
)
def test_bad_settings_are_refused_at_the_start_by_name(tmp_path, settings, named):
    (tmp_path / "parlour.toml").write_text(config(**settings))
    ran = parlour("serve", "--port", 0, "--feed-port", 0, cwd=tmp_path)
    assert ran.returncode == 1 and named in ran.stderr and "Traceback" not in ran.stderr


def test_a_feed_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = parlour("serve", "--port", 0, "--feed-port", port, cwd=tmp_path)
    assert ran.returncode == 1 and "Traceback" not in ran.stderr
    assert f":{port}" in ran.stderr and "--feed-port" in ran.stderr
