"""Under a prefix, and inside an application that signs people in itself."""

import asyncio
import json
import re
from contextlib import asynccontextmanager

import httpx

from parlour.hall.settings import Settings
from parlour.web import App
from parlour.web.site.shared import User
from tests.accounts.people import PASSWORD
from tests.serving import refusal

PAGES = ["/", "/account", "/chips", "/history", "/leaderboard"]


@asynccontextmanager
async def mounted(tmp_path, **options):
    app = App(Settings(db=str(tmp_path / "parlour.db")), ["tictactoe", "hangman"], **options)
    transport = httpx.ASGITransport(app, root_path="/play")
    async with (
        app.running(),
        httpx.AsyncClient(transport=transport, base_url="http://localhost/play") as http,
    ):
        http.app = app
        yield http


async def outside(scope):
    return User("7", "Ada") if (b"x-user", b"7") in scope["headers"] else None


async def test_passwords_are_off_but_bots_tokens_are_not(tmp_path):
    async with mounted(tmp_path, sign_in=outside, sign_in_url="/login") as http:
        stranger = await http.get("/account", follow_redirects=True)
        assert 'href="/login"' in stranger.text and "password" not in stranger.text

        http.headers["x-user"] = "7"
        credentials = {"login": "ada", "password": PASSWORD}
        passwords = {"password": PASSWORD, "new_password": PASSWORD}
        replies = [
            await http.post("/api/sign-in", json=credentials),
            await http.post("/api/me/account", json=credentials),
            await http.post("/api/me/password", json=passwords),
            await http.post("/api/sign-out"),
            await http.post("/sign-in", data=credentials),
            await http.post("/account/login", data=credentials),
            await http.post("/account/password", data=passwords),
        ]
        assert {refusal(reply) for reply in replies} == {(403, "sign_in_elsewhere")}
        for path in PAGES:
            page = await http.get(path)
            assert page.status_code == 200 and "password" not in page.text

        token = (await http.post("/api/me/tokens", json={"label": "Bot"})).json()["token"]
        http.headers = {"authorization": f"Bearer {token}"}
        assert (await http.get("/api/me")).json()["name"] == "Ada"
        assert refusal(await http.post("/api/me/tokens", json={"label": "B"})) == (403, "bot_token")


async def test_a_revoked_bot_loses_its_socket_here_too(tmp_path):
    async with mounted(tmp_path, sign_in=outside) as http:
        http.headers["x-user"] = "7"
        bot = (await http.post("/api/me/tokens", json={"label": "Bot"})).json()
        match = (await http.post("/api/matches", json={"game": "tictactoe"})).json()
        scope = {"type": "websocket", "path": f"/api/matches/{match['id']}/live", "headers": []}
        hello = json.dumps({"type": "hello", "token": bot["token"]})
        sent, heard = asyncio.Queue(), asyncio.Queue()
        sent.put_nowait({"type": "websocket.connect"})
        sent.put_nowait({"type": "websocket.receive", "text": hello})
        async with asyncio.timeout(20):
            socket = asyncio.create_task(http.app(scope, sent.get, heard.put))
            assert (await heard.get())["type"] == "websocket.accept"
            assert json.loads((await heard.get())["text"])["seat"] == 0
            await http.delete(f"/api/me/tokens/{bot['id']}")
            assert json.loads((await heard.get())["text"])["code"] == "bad_token"
            await socket


async def test_every_link_keeps_the_prefix(tmp_path):
    async with mounted(tmp_path) as http:
        assert (await http.get("/chips")).headers["location"] == "/play/sign-in"
        await http.post("/enter", data={"_name": "Ada"})
        await http.post("/api/matches", json={"game": "tictactoe"})
        await http.post("/account/tokens", data={"label": "Bot"})
        for path in [*PAGES, "/sign-in"]:
            links = re.findall(r'(?:href|src|action)="(/[^"]*)"', (await http.get(path)).text)
            assert links and [link for link in links if not link.startswith("/play/")] == []


async def test_the_form_warns_a_guest_and_says_when_to_try_again(tmp_path):
    async with mounted(tmp_path) as http:
        await http.post("/enter", data={"_name": "Ada"})
        form = {"login": "nobody", "password": PASSWORD}
        warned = await http.post("/sign-in", data=form)
        assert warned.status_code == 409 and "1,000 chips" in warned.text
        for _ in range(30):
            reply = await http.post("/sign-in", data=form | {"abandon": "on"})
            if reply.status_code != 401:
                break
        assert reply.status_code == 429 and int(reply.headers["retry-after"]) >= 1
        assert PASSWORD not in reply.text
        assert (await http.get("/api/me")).json()["name"] == "Ada"
