import pytest
from websockets.exceptions import InvalidStatus

from tests.serving import refusal

ELSEWHERE = "http://elsewhere.example"


def test_the_cookie_is_http_only_and_pages_have_a_strict_policy(site):
    reply = site.http.post("/enter", data={"_name": "Ada"}, headers={"origin": site.url})
    site.http.cookies.clear()
    assert reply.status_code == 303
    assert "HttpOnly; SameSite=Lax" in reply.headers["set-cookie"]
    policy = site.http.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    "sign", [{"origin": ELSEWHERE}, {"origin": "null"}, {"sec-fetch-site": "cross-site"}]
)
def test_another_sites_form_is_refused(site, sign):
    ada = site.player()
    match_id = ada.create("count")
    headers = {"cookie": f"parlour={ada.token}", **sign}
    assert refusal(site.http.post(f"/matches/{match_id}/resign", headers=headers)) == (
        403,
        "bad_origin",
    )
    assert ada.match(match_id)["status"] == "playing"


def test_another_sites_socket_is_refused(site):
    with pytest.raises(InvalidStatus, match="403"):
        site.socket(f"/api/matches/{site.player().create('count')}/live", origin=ELSEWHERE)


@pytest.mark.parametrize(
    "path",
    ["/games/hangman/phrases.txt", "/games/hangman/rules.py", "/games/hangman/board.html",
     "/games/hangman/static/%2e%2e/phrases.txt", "/static/%2e%2e/app.py", "/static/%00"],
)  # fmt: skip
def test_only_public_files_are_served(site, path):
    assert site.http.get("/games/hangman/board.css").status_code == 200
    assert site.http.get(path).status_code == 404


def test_rate_limits_refuse_with_a_time_and_ignore_a_strangers_forwarding(serve):
    limits = "new_players_per_minute = 2\nrequests_per_minute = 3\nsockets_per_address = 1"
    server = serve(config=limits)
    ada, bo = server.player(), server.player()
    reply = server.http.post(
        "/api/players", json={"name": "Cy"}, headers={"x-forwarded-for": "192.0.2.1"}
    )
    assert refusal(reply) == (429, "rate_limited")
    assert 0 < int(reply.headers["retry-after"]) <= 30
    assert [ada.get("/api/me").status_code for _ in range(4)] == [200, 200, 200, 429]
    match_id = bo.create("tictactoe")
    with server.live(match_id) as first, server.socket(f"/api/matches/{match_id}/live") as second:
        assert first.receive()["type"] == "update"
        assert "too_many_sockets" in second.recv(10)


def test_a_trusted_proxy_says_whose_address_it_is(serve):
    server = serve(config='new_players_per_minute = 1\ntrusted_proxies = ["127.0.0.1"]')
    replies = [
        server.http.post("/api/players", json={"name": "Ada"}, headers={"x-forwarded-for": address})
        for address in ("192.0.2.1", "192.0.2.2", "192.0.2.1")
    ]
    assert [reply.status_code for reply in replies] == [201, 201, 429]
