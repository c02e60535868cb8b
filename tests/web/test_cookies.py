"""Cookies as browsers and ASGI servers really pass them."""

import httpx
import pytest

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


def renewal(server, cookie, path="/", **headers):
    """Gives the cookie that the reply sets, with its attributes."""
    reply = server.http.get(path, headers={"cookie": cookie, **headers})
    server.http.cookies.clear()
    return reply.headers.get("set-cookie")


@pytest.mark.parametrize("has_login", [False, True])
def test_each_page_gives_the_cookie_another_year(server, has_login):
    first = server.http.post("/enter", data={"_name": "Ada"}).headers["set-cookie"]
    cookie = first.partition(";")[0]
    if has_login:
        account = {"login": "comes-back", "password": "a long password"}
        server.http.post("/api/me/account", json=account).raise_for_status()
    assert f"Max-Age={365 * 86_400};" in first
    for path in ("/", "/history", "/escape"):
        assert renewal(server, cookie, path) == first

    assert renewal(server, cookie, "/api/me") is None
    assert renewal(server, cookie, **server.player("Bo").headers) is None
    assert renewal(server, cookie + "lapsed") is None


def test_a_renewed_cookie_is_secure_behind_a_proxy_that_is_not_trusted(server):
    proxied = {"host": "games.example", "origin": "https://games.example"}
    first = server.http.post("/enter", data={"_name": "Ada"}, headers=proxied).headers["set-cookie"]
    cookie, by_a_browser = first.partition(";")[0], {"sec-fetch-mode": "navigate"}
    assert first.endswith("; Secure")
    assert renewal(server, cookie, host="games.example", **by_a_browser) == first
    assert renewal(server, cookie, host="[", **by_a_browser) == first
    # Over plain HTTP, a browser would throw a secure cookie away.
    assert renewal(server, cookie, host="192.168.1.5:8010") == first.removesuffix("; Secure")
    assert renewal(server, cookie, **by_a_browser) == first.removesuffix("; Secure")
