"""A move that reaches the server in time counts, however long its sender takes to look up."""

import threading

import httpx
import pytest

from parlour.games.escape.web.events import EventService
from parlour.hall.settings import Settings
from parlour.hall.time import SECOND, HallTime
from parlour.puzzles import Scenario
from parlour.web.app import App
from tests.puzzles.examples import scenario


@pytest.fixture
async def http(tmp_path):
    app = App(Settings(db=str(tmp_path / "parlour.db")), ["escape"])
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.running(), client:
        host = (await client.post("/api/players", json={"name": "Host"})).json()
        client.headers["authorization"] = f"Bearer {host['token']}"
        yield client


@pytest.mark.parametrize("sender", ["team", "host", "console"])
async def test_time_cannot_run_out_while_the_sender_is_looked_up(http, monkeypatch, sender):
    event = (await http.post("/api/escape/events", json=scenario(minutes=1))).json()
    api = f"/api/escape/events/{event['id']}"
    (team,) = (await http.post(f"{api}/teams", json={"names": ["Owls"]})).json()["teams"]
    await http.post(f"{api}/moves", json={"move": {"type": "start"}})

    name = "team_with" if sender == "team" else "hosted"
    look_up, now = getattr(EventService, name), HallTime.now

    async def slowly(*args):
        monkeypatch.setattr(HallTime, "now", lambda time: now(time) + 61 * SECOND)
        return await look_up(*args)

    monkeypatch.setattr(EventService, name, slowly)
    more = {"type": "add_time", "seconds": 300}
    if sender == "team":
        guess = {"type": "guess", "puzzle": "a", "text": "yes"}
        await http.post(
            f"/api/escape/teams/{team['link'].split('/')[-1]}/moves", json={"move": guess}
        )
    elif sender == "host":
        await http.post(f"{api}/moves", json={"move": more})
    else:
        await http.post(api.removeprefix("/api"), data=more)
    (team,) = (await http.get(api)).json()["teams"]
    assert team["view"]["phase"] == ("escaped" if sender == "team" else "playing")


async def test_no_upload_is_checked_on_the_event_loop(http, monkeypatch):
    learn, threads = Scenario._key_faults, set()

    def noted(scenario):
        threads.add(threading.current_thread())
        return learn(scenario)

    monkeypatch.setattr(Scenario, "_key_faults", noted)
    event = (await http.post("/api/escape/events", json=scenario(title="Unseen"))).json()
    reply = await http.post(f"/api/escape/events/{event['id']}/teams", json={"names": ["Owls"]})
    assert reply.status_code == 201
    assert threads and threading.current_thread() not in threads
