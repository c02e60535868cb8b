"""Parlour under a prefix in someone else's application, with their sign-in."""

import socket
import threading
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.requests import HTTPConnection
from starlette.routing import Mount

from parlour.web import App, Settings, User
from tests.browsing import connected
from tests.serving import eventually, refusal

pytestmark = pytest.mark.slow


async def sign_in(scope):
    name = HTTPConnection(scope).cookies.get("member")
    return User(id=name, name=name.title()) if name else None


@pytest.fixture
def club(tmp_path):
    games = App(Settings(db=str(tmp_path / "club.db")), sign_in=sign_in, sign_in_url="/login")
    app = Starlette(routes=[Mount("/play", games)], lifespan=lambda _: games.running())
    server = uvicorn.Server(uvicorn.Config(app, ws="websockets-sansio", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        eventually(lambda: server.started)
        yield SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        server.should_exit = True
        thread.join()


def test_the_home_screen_opens_under_the_prefix(club):
    with httpx.Client(base_url=club.url, trust_env=False) as http:
        manifest = http.get("/play/manifest.webmanifest").json()
        assert manifest["start_url"] == manifest["scope"] == "/play/"
        assert http.get(manifest["icons"][0]["src"]).headers["content-type"] == "image/png"


def test_a_member_plays_under_the_prefix(club, browse):
    page = browse(club, path="/play/")
    expect(page.get_by_role("link", name="Sign in to play")).to_have_attribute("href", "/login")
    page.context.add_cookies([{"name": "member", "value": "ada", "url": club.url}])
    replies = []
    page.on("response", lambda reply: replies.append((reply.url, reply.status)))
    page.reload()
    page.get_by_role("link", name="Tic-tac-toe").click()
    page.get_by_role("button", name="Open a table").click()
    assert (
        connected(page)
        .get_by_label("Send this link")
        .input_value()
        .startswith(f"{club.url}/play/matches/")
    )
    page.get_by_role("button", name="Add a random bot").click()
    page.get_by_role("button", name="Row 2, column 2").click()
    expect(page.get_by_role("button", name=": O")).to_be_visible()
    assert all(url.startswith(f"{club.url}/play/") and status < 400 for url, status in replies)

    with httpx.Client(base_url=f"{club.url}/play", trust_env=False) as client:
        assert client.get("/api/me", headers={"cookie": "member=ada"}).json()["name"] == "Ada"
        assert refusal(client.post("/api/players", json={"name": "Bo"})) == (
            403,
            "sign_in_elsewhere",
        )
