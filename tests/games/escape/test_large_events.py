"""A large event is drawn in slices, and a room that has not changed is not looked at again."""

import asyncio
import html
import json
import re
import time

import httpx
import pytest

from parlour.games.escape.web import drawing, standings
from parlour.hall.settings import Settings
from parlour.web.app import App
from tests.games.escape.hosting import Event
from tests.puzzles.examples import puzzle, scenario
from tests.serving import refusal


@pytest.fixture
async def app(tmp_path):
    app = App(Settings(db=str(tmp_path / "parlour.db")), ["escape"])
    async with app.running():
        yield app


@pytest.fixture
async def http(app):
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(app), base_url="http://127.0.0.1"
    ) as client:
        host = (await client.post("/api/players", json={"name": "Host"})).json()
        client.headers["authorization"] = f"Bearer {host['token']}"
        yield client


async def started(http):
    made = await http.post("/api/escape/events", json=scenario(puzzle(), puzzle("b"), minutes=9))
    api = f"/api/escape/events/{made.json()['id']}"
    await http.post(f"{api}/teams", json={"names": ["Owls", "Foxes"]})
    return api, (await http.post(f"{api}/moves", json={"move": {"type": "start"}})).json()


async def test_the_leaderboard_looks_again_only_at_a_room_that_has_changed(http, monkeypatch):
    api, event = await started(http)
    owls, looked_at, in_full = event["teams"][0]["id"], [], standings.in_full
    await http.get(event["leaderboard"])
    monkeypatch.setattr(standings, "in_full", lambda x: looked_at.append(x.id) or in_full(x))
    await http.post(f"{api}/moves", json={"move": {"type": "skip", "puzzle": "a"}, "team": owls})
    for _ in range(2):
        page = (await http.get(event["leaderboard"])).text
        assert re.findall(r"(\d) of 2", page) == ["1", "0"]
    assert looked_at == [owls]


async def test_the_leaderboards_countdown_is_put_back_by_an_outage(app, http, monkeypatch):
    async def deadline():
        return float(re.search(r'data-to="(.*?)"', (await http.get(event["leaderboard"])).text)[1])

    _, event = await started(http)
    before, time_ns = await deadline(), time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: time_ns() + 100 * 10**9)
    await app._site.hall.time.beat()
    assert await deadline() == pytest.approx(before + 100, abs=5)


def test_a_crowded_console_lists_some_of_each_teams_puzzles_and_links_to_the_rest(server):
    many = scenario(*(puzzle(f"p{n}") for n in range(200)))
    event = Event(server, *"ABCDEF", scenario=many)
    first, second, *_ = event.teams
    share = drawing._MOST_CONTROLS // 6

    def listed(text):
        return [len(re.findall(f'team:{x.id}:puzzle:p\\d+"', text)) for x in (first, second)]

    page = event.host.get(event.path).text
    assert listed(page) == [share, share]
    assert f'href="{event.path}?team={first.id}"' in page
    page = event.host.get(event.path, team=first.id).text
    live = re.search(r'data-live="(.*?)"', page)[1]
    with server.socket(live, additional_headers=event.host.headers, max_size=None) as socket:
        assert listed(page) == listed(json.loads(socket.recv(20))["html"]) == [200, share]
    with server.socket(live) as socket:
        assert json.loads(socket.recv(20))["code"] == "not_the_host"


def test_a_teams_socket_tells_of_every_step_in_order_though_it_skips_drawings(server):
    event = Event(server, "Owls")
    words, heard = [f"Note {n}" for n in range(8)], []

    async def say_all():
        said = (asyncio.to_thread(event.move, "say", text=each) for each in words)
        await asyncio.gather(*said)

    with server.socket(f"{event.teams[0].path}/live") as socket:
        socket.recv(20)
        asyncio.run(say_all())
        while len(heard) < len(words):
            message = json.loads(socket.recv(20))
            heard += [each["text"] for each in message["events"]]
    assert heard == [each["text"] for each in event.teams[0].room["view"]["messages"]]
    assert all(each in message["html"] for each in words)


def test_a_form_with_more_text_than_a_draft_holds_is_refused(server):
    host, long = server.player(), "a\n" * 600_000
    reply = server.http.post("/escape", data={"teams": long}, headers=host.headers)
    assert reply.status_code == 413
    assert len(reply.text) < 50_000
    made = server.http.post("/escape", data={"edit": "new"}, headers=host.headers)
    path = made.headers["location"]
    revision = re.search(r'name="_revision" value="(.*?)"', host.get(path).text)[1]
    form = {"title": "T", "minutes": long, "_revision": html.unescape(revision)}
    reply = server.http.post(path, data=form, headers=host.headers)
    assert refusal(reply) == (413, "too_large")
