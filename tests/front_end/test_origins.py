"""What the server answers to pages of other origins."""

import json

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from parlour.web import App, Settings, User
from tests.serving import Server, parlour, refusal

pytestmark = pytest.mark.slow

LISTED, UNLISTED = "http://localhost:5173", "http://localhost:5174"
ALLOWS = "access-control-allow-origin"
PREFLIGHT = {"access-control-request-method": "POST"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    origins = {"PARLOUR_ALLOWED_ORIGINS": f"{LISTED}, HTTPS://Games.Example:443/"}
    with Server(tmp_path_factory.mktemp("site"), env=origins) as running:
        yield running


@pytest.mark.parametrize("origin", [LISTED, "https://games.example"])
def test_a_listed_origin_may_ask_and_read_the_answer(site, origin):
    asked = site.http.options("/api/matches", headers={"origin": origin} | PREFLIGHT)
    assert (asked.status_code, asked.headers[ALLOWS]) == (204, origin)
    assert "authorization" in asked.headers["access-control-allow-headers"]
    headers = site.player().headers | {"origin": origin}
    made = site.http.post("/api/matches", json={"game": "tictactoe"}, headers=headers)
    assert (made.status_code, made.headers[ALLOWS]) == (201, origin)
    assert "access-control-allow-credentials" not in {*asked.headers, *made.headers}


@pytest.mark.parametrize("origin", [UNLISTED, "https://localhost:5173", f"{LISTED}0", "null"])
def test_any_other_is_refused_and_told_of_the_setting(site, origin):
    ada = site.player()
    headers = ada.headers | {"origin": origin}
    assert ALLOWS not in site.http.options("/api/matches", headers=headers | PREFLIGHT).headers
    assert ALLOWS not in site.http.get("/api/me", headers=headers).headers
    made = site.http.post("/api/matches", json={"game": "tictactoe"}, headers=headers)
    assert refusal(made) == (403, "bad_origin")
    assert f"add {origin} to allowed_origins" in made.json()["detail"]
    with pytest.raises(InvalidStatus, match="403"):
        site.socket(f"/api/matches/{ada.create('tictactoe')}/live", origin=origin)


def test_the_cookie_counts_on_the_site_and_not_from_a_listed_origin(site):
    ada = site.player()
    cookie, live = (
        {"cookie": f"parlour={ada.token}"},
        f"/api/matches/{ada.create('tictactoe')}/live",
    )
    for origin, status, seat in [(site.url, 200, 0), (LISTED, 401, None)]:
        assert site.http.get("/api/me", headers=cookie | {"origin": origin}).status_code == status
        with site.socket(live, origin=origin, additional_headers=cookie) as socket:
            socket.send('{"type": "hello"}')
            assert json.loads(socket.recv(20))["seat"] == seat


def test_pages_and_their_forms_stay_closed_to_a_listed_origin(site):
    headers = {"origin": LISTED, "cookie": f"parlour={site.player().token}"}
    assert ALLOWS not in site.http.get("/", headers=headers).headers
    assert (
        site.http.post("/matches", data={"game": "tictactoe"}, headers=headers).status_code == 403
    )


async def test_a_mounting_applications_sign_in_does_not_vouch_for_a_listed_origin(tmp_path):
    async def sign_in(scope):
        return User(id="ada", name="Ada")  # As from a session that middleware has read.

    settings = Settings(db=str(tmp_path / "club.db"), allowed_origins=[LISTED])
    app = App(settings, ["tictactoe"], sign_in=sign_in)
    http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.running(), http:
        assert (await http.get("/api/me")).status_code == 200
        assert (await http.get("/api/me", headers={"origin": LISTED})).status_code == 401


def test_a_star_lets_any_page_read_even_a_rate_limit(serve):
    site = serve(config='allowed_origins = ["*"]\naddress_requests_per_minute = 1')
    headers = {"origin": UNLISTED}
    *_, last = (site.http.get("/api/games", headers=headers) for _ in range(3))
    assert (refusal(last), last.headers[ALLOWS]) == ((429, "rate_limited"), UNLISTED)
    assert "retry-after" in last.headers["access-control-expose-headers"]
    assert site.http.options("/api/games", headers=headers | PREFLIGHT).status_code == 204


@pytest.mark.parametrize("origin", ["localhost:5173", f"{LISTED}/app", "https://*.example", "null"])
def test_what_is_no_origin_is_no_setting(origin):
    with pytest.raises(ValueError, match="an origin is a scheme"):
        Settings(allowed_origins=[origin])


def test_the_command_names_a_bad_origin(tmp_path):
    ran = parlour("serve", "--port", 0, "--allow-origin", "localhost:5173", cwd=tmp_path)
    assert ran.returncode != 0
    assert "allowed_origins has 'localhost:5173'" in ran.stderr
