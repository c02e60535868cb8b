"""A served process as its host meets it: outages, stopping, logs and metrics."""

import json
import time
from contextlib import contextmanager
from datetime import datetime

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

from faults.rig import limit_files
from parlour.hall.settings import Settings
from parlour.web import App
from tests import needs, sample_games
from tests.postgres import Cluster
from tests.serving import eventually, refusal

pytestmark = pytest.mark.slow

COUNT = ("--game", sample_games.__file__)


def metrics_of(server, **headers):
    reply = server.http.get("/metrics", headers=headers)
    assert reply.status_code == 200, reply.text
    families = text_string_to_metric_families(reply.text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


def seconds_left(match):
    deadline, now = map(datetime.fromisoformat, (match["waiting"][0]["deadline"], match["now"]))
    return (deadline - now).total_seconds()


@contextmanager
def full_disk(server):
    limit_files([server.process.pid], 0)
    yield
    limit_files([server.process.pid], None)


@contextmanager
def stopped(cluster):
    cluster.stop()
    yield
    cluster.start()


@pytest.fixture(params=["sqlite", "postgres"])
def frail(request, serve):
    """A server, and an outage of its database to enter."""
    if request.param == "sqlite":
        needs.program("prlimit")
        yield (server := serve(*COUNT)), full_disk(server)
    else:
        with Cluster() as own:
            db = own.new_database().replace("@", ":hunter2@")
            yield serve(*COUNT, db=db), stopped(own)


def test_an_outage_acknowledges_nothing_and_costs_no_clock(frail):
    server, outage = frail
    ada = server.player()
    match_id = ada.create("count", options={"limit": 600, "bet": 100})
    began = time.monotonic()
    with ada.live(match_id) as live:
        live.receive()
        with outage:
            down = time.monotonic()
            reply = ada.move(match_id, "say", key="k", n=1)
            assert refusal(reply) == (503, "unavailable") and reply.headers["retry-after"]
            live.send(type="move", move={"type": "say", "n": 1}, key="k")
            assert live.receive()["code"] == "unavailable"
            assert refusal(server.http.get("/healthz")) == (503, "unavailable")
            assert metrics_of(server)["parlour_database_up",] == 0
            time.sleep(3)
            down = time.monotonic() - down
        match = eventually(
            lambda: (r := ada.get(f"/api/matches/{match_id}")).is_success and r.json()
        )
        assert match["view"]["said"] == []
        assert 600 - seconds_left(match) < time.monotonic() - began - down + 1
        assert ada.move(match_id, "say", key="k", n=1).status_code == 200
        assert live.receive()["view"]["said"] == [1]
    assert metrics_of(server)["parlour_downtime_seconds",] >= down
    assert "hunter2" not in server.log


def test_sigterm_stops_cleanly_and_keeps_what_was_acknowledged(serve):
    server = serve(*COUNT)
    ada = server.player()
    match_id = ada.create("count")
    with ada.live(match_id) as live:
        live.receive()
        for n in range(100):
            live.send(type="move", move={"type": "say", "n": n})
        told = live.receive()["view"]["said"]
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed) as closing:
            while True:
                told = live.receive()["view"]["said"]
    assert closing.value.rcvd.code == 1012  # "Service restart", which tells a client to come back.
    assert "Traceback" not in server.log and not list(server.folder.glob("*-wal"))
    server.start()
    assert ada.match(match_id)["view"]["said"][: len(told)] == told


def test_json_logs_and_metrics_hold_no_secret(serve):
    server = serve(*COUNT, config='log_format = "json"\nmetrics_token = "for-prometheus"')
    ada = server.player()
    match_id = ada.create("count")
    for bug in (sample_games.CRASH, sample_games.BLIND, sample_games.UNSAVABLE):
        assert refusal(ada.move(match_id, "say", n=bug)) == (500, "rules_error")
    for path in (f"/escape/team/{ada.token}/live", f"/nowhere?token={ada.token}"):
        server.http.get(path, headers={"upgrade": "h2c", "connection": "upgrade"})
    with ada.live(match_id) as live:
        live.receive()
        live.socket.send(f"not JSON {ada.token}")
        live.receive()
        seen = metrics_of(server, authorization="Bearer for-prometheus")
    for headers in ({}, ada.headers, {"authorization": b"Bearer \xff"}):
        assert refusal(server.http.get("/metrics", headers=headers)) == (401, "bad_token")
    assert seen["parlour_sockets",] == seen["parlour_steps_total",] == 1
    assert seen["parlour_commit_seconds_count",] == seen["parlour_database_up",] == 1
    assert seen["parlour_refusals_total", "500"] >= 2

    assert server.stop() == 0
    lines = [json.loads(line) for line in server.log.splitlines() if "is open at" not in line]
    assert all(line.keys() >= {"time", "level", "message"} for line in lines)
    assert sum("The rules failed" in line["message"] for line in lines) == 3
    for secret in (ada.token, sample_games.SECRET, "for-prometheus"):
        assert secret not in server.log + str(seen)


async def test_with_no_token_metrics_are_for_direct_local_callers(tmp_path):
    app = App(Settings(db=str(tmp_path / "parlour.db")), games=["tictactoe"])

    async def status(caller, **headers):
        transport = httpx.ASGITransport(app, client=(caller, 1))  # No socket is opened.
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return (await client.get("/metrics", headers=headers)).status_code

    async with app.running():
        assert [await status(each) for each in ("127.0.0.1", "::1")] == [200, 200]
        assert [await status(each) for each in ("192.0.2.1", "")] == [403, 403]
        assert await status("127.0.0.1", **{"x-forwarded-for": "127.0.0.1"}) == 403
        for host in ("games.example", "[", "[::1]:8010"):
            assert await status("127.0.0.1", host=host) == (200 if "::1" in host else 403)


@pytest.mark.parametrize(
    ("settings", "status"),
    [({}, 403), ({"trusted_proxies": ["127.0.0.1"]}, 200), ({"host": "0.0.0.0"}, 200)],
)
async def test_metrics_are_closed_behind_a_proxy_that_may_leave_no_trace(
    settings, status, tmp_path
):
    settings = Settings(db=str(tmp_path / "db"), public_url="https://games.example", **settings)
    app = App(settings, games=["tictactoe"])
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.running(), client:  # No socket is opened.
        assert (await client.get("/metrics")).status_code == status
