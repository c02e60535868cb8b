"""Cookies as browsers and ASGI servers really pass them."""

import httpx

from parlour.web import App, Settings


def name_shown(browser, server):
    return browser.get(f"{server.url}/api/me").json().get("name")


def test_two_servers_on_one_host_keep_their_own_guests(server, serve):
    other = serve()
    with httpx.Client(trust_env=False) as browser:
        browser.post(f"{server.url}/enter", data={"_name": "Ada"})
        browser.post(f"{other.url}/enter", data={"_name": "Bo"})
        assert (name_shown(browser, server), name_shown(browser, other)) == ("Ada", "Bo")


def test_the_released_cookie_signs_in_and_is_then_safe_from_being_overwritten(server):
    with httpx.Client(trust_env=False) as browser:
        browser.cookies.set("parlour", server.player("Ada").token, "127.0.0.1")
        assert name_shown(browser, server) == "Ada"
        browser.cookies.set("parlour", server.player("Bo").token, "127.0.0.1")
        assert name_shown(browser, server) == "Ada"
        browser.post(f"{server.url}/sign-out", data={"abandon": "yes"})
        assert name_shown(browser, server) is None


async def test_cookies_in_several_headers_and_a_scope_with_no_scheme(tmp_path):
    app = App(Settings(db=str(tmp_path / "db")), ["tictactoe"])

    async def as_daphne(scope, receive, send):
        del scope["scheme"]
        scope["headers"] = [(b"cookie", b"theme=dark"), *scope["headers"]]
        await app(scope, receive, send)

    client = httpx.AsyncClient(transport=httpx.ASGITransport(as_daphne), base_url="http://here")
    async with app.running(), client:
        made = await client.post("/games/tictactoe", data={"_name": "Ada"}, follow_redirects=True)
        assert made.status_code == 200 and "http://here/matches/" in made.text
        assert (await client.get("/api/me")).json()["name"] == "Ada"
