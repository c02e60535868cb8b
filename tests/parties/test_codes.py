"""Room codes, and the page that takes one."""

import re

import pytest

from parlour.hall.lobby.codes import fresh_code
from tests.parties.helpers import act, gather


def test_codes_have_no_vowels_no_look_alikes_and_no_rude_words():
    codes = " ".join(fresh_code() for _ in range(5000))
    assert not re.search("[AEIOUYLQVG0-9]|FCK|CNT|SHT|DCK|WTF", codes)
    assert len(set(codes.split())) > 4800


@pytest.mark.slow
def test_a_code_is_read_in_any_case_and_outlasts_its_table(site):
    host, match_id, _ = gather(site, 2, started=True)
    code = host.match(match_id)["code"]
    for typed in (code, code.lower(), f" {code[:2]}-{code[2:]}"):
        assert site.http.get(f"/api/codes/{typed}").json()["id"] == match_id
    host.move(match_id, "finish")
    assert "code" not in host.match(match_id)
    assert site.http.get(f"/api/codes/{code}").json()["status"] == "done"


@pytest.mark.slow
def test_the_join_page_seats_once_and_never_stakes_unasked(site):
    for game, options, seat in (("poll", None, 0), ("staked", {"bet": 100}, None)):
        host, match_id, _ = gather(site, 0, game, options=options)
        ada, form = site.player(), {"code": host.match(match_id)["code"]}
        for _ in range(2):
            reply = site.http.post("/join", data=form, headers=ada.headers)
            assert reply.headers["location"] == f"/matches/{match_id}"
            assert (ada.match(match_id)["seat"], ada.chips) == (seat, 1000)


def test_guessing_is_limited_and_a_code_survives_a_kill(serve):
    server = serve()
    host, match_id, _ = gather(server, 1, "tictactoe")
    code = host.match(match_id)["code"]
    assert {server.http.get(f"/api/codes/{code}").status_code for _ in range(40)} == {200}
    assert {server.http.get("/api/codes/AAAAA").status_code for _ in range(40)} == {404, 429}
    server.kill()
    assert server.start().http.get(f"/api/codes/{code}").json()["id"] == match_id
    assert act(host, match_id, "lock").json()["locked"]
