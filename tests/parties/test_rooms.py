"""A room outlasts its matches, with its code, host, mutes, removals, lock and tally."""

import asyncio
import re

import pytest

from parlour.hall.features.leaving import Leave, Resign
from parlour.hall.lobby import NewTable
from tests.hall.conftest import clock, hall, open_hall  # noqa: F401
from tests.hall.helpers import code_of, picture_at, table_for
from tests.parties.helpers import act


def refusal(reply):
    return reply.status_code, reply.json()["code"]


def finished(site, **terms):
    """A match of tic-tac-toe that its host has won, with its code."""
    host, guest = site.player("Ada"), site.player("Bo")
    match_id = host.create("tictactoe", **terms)
    code = host.match(match_id)["code"]
    guest.join(match_id).raise_for_status()
    act(guest, match_id, "resign").raise_for_status()
    return host, guest, match_id, code


def next_table(host, after, game="tictactoe", **terms):
    reply = host.post("/api/matches", game=game, after=after, **terms)
    assert reply.status_code == 201, reply.text
    return reply.json()


def test_the_host_opens_any_game_next_under_the_same_code(site):
    host, guest, first, code = finished(site)
    stranger = site.player("Cy")
    assert stranger.get(f"/api/codes/{code}").json()["id"] == first
    for other in (guest, stranger):
        reply = other.post("/api/matches", game="splendor", after=first)
        assert refusal(reply) == (403, "not_the_host")
    second = next_table(host, first, "splendor", key="k")
    assert (second["code"], second["is_host"], second["seat"]) == (code, True, 0)
    assert next_table(host, first, "splendor", key="k")["id"] == second["id"]
    assert [x.match(first).get("next") for x in (host, guest, stranger)] == [second["id"]] * 2 + [
        None
    ]
    assert stranger.get(f"/api/codes/{code}").json()["id"] == second["id"]
    assert "rematch" not in guest.match(first)
    assert refusal(act(guest, first, "rematch")) == (409, "no_rematch")
    assert guest.join(second["id"]).json()["code"] == code
    for after in (first, second["id"]):
        reply = host.post("/api/matches", game="tictactoe", after=after)
        assert refusal(reply) == (409, "not_finished")


def test_a_muted_player_who_asks_first_for_a_rematch_is_still_muted_and_no_host(site):
    host, guest, first, code = finished(site)
    act(host, first, "mute", seat=1).raise_for_status()
    second = act(guest, first, "rematch").json()
    assert (second["host"], "is_host" in second, second["code"]) == ("Ada", False, code)
    assert refusal(act(guest, second["id"], "chat", text="Ha")) == (403, "muted")
    joined = act(host, first, "rematch").json()
    assert (joined["is_host"], joined["status"]) == (True, "playing")
    assert "You are the host now" not in host.get(f"/matches/{second['id']}").text
    act(host, second["id"], "mute", speaker=joined["muted"][0]["speaker"], muted=False)
    assert act(guest, second["id"], "chat", text="Sorry").status_code < 300


def test_what_the_host_does_at_an_earlier_table_holds_at_the_latest(site):
    host, guest, first, _ = finished(site)
    second = act(guest, first, "rematch").json()["id"]
    assert refusal(act(guest, first, "lock")) == (403, "not_the_host")
    assert act(host, first, "lock").json()["locked"]
    assert act(host, first, "mute", seat=1).json()["muted"][0]["name"] == "Bo"
    assert refusal(site.player("Cy").join(second)) == (409, "locked")
    for match_id in (first, second):
        assert refusal(act(guest, match_id, "chat", text="Ha")) == (403, "muted")
    act(host, first, "rematch").raise_for_status()
    act(host, first, "host", seat=1).raise_for_status()
    assert guest.match(second)["is_host"]
    assert refusal(act(host, first, "lock", locked=False)) == (403, "not_the_host")


@pytest.mark.parametrize("when", ["between games", "once the next is open", "at the next"])
def test_a_removed_player_stays_out_and_keeps_their_finished_match(site, when):
    host, guest, first, _ = finished(site)
    if when == "between games":
        act(host, first, "remove", seat=1).raise_for_status()
        assert refusal(act(guest, first, "rematch")) == (403, "removed")
    second = next_table(host, first, "splendor", seats=3)["id"]
    if when == "at the next":
        guest.join(second).raise_for_status()
    if when != "between games":
        act(host, second if when == "at the next" else first, "remove", seat=1).raise_for_status()
    assert refusal(guest.join(second)) == (403, "removed")
    third = next_table(host, first)["id"]
    assert refusal(guest.join(third)) == (403, "removed")
    assert refusal(act(guest, first, "rematch")) == (403, "removed")
    seen = guest.match(first)
    assert (seen["seat"], "next" in seen, "rematch" in seen) == (1, False, False)


def test_the_lock_keeps_out_only_newcomers_even_after_a_game_sat_out(site):
    host, guest, first, code = finished(site)
    act(host, first, "lock").raise_for_status()
    second = next_table(host, first, bots=["random"])["id"]
    act(host, second, "resign").raise_for_status()
    third = next_table(host, second, "splendor", seats=3)
    assert third["locked"] and refusal(site.player("Cy").join(third["id"])) == (409, "locked")
    assert f"/matches/{third['id']}/join" in guest.get(f"/matches/{first}").text
    site.http.post("/join", data={"code": code}, headers=guest.headers)
    assert guest.match(third["id"])["seat"] == 1
    assert refusal(act(guest, third["id"], "bots", bot="random")) == (403, "not_the_host")


def test_the_pages_remove_locks_the_room_unless_that_is_unticked(site):
    host = site.player("Ada")
    match_id = host.create("splendor", seats=4)
    for lock in ({}, {"lock": "yes"}):
        site.player("Bo").join(match_id).raise_for_status()
        assert 'name="lock" value="yes" checked' in host.get(f"/matches/{match_id}").text
        form = {"player": "1 Bo"} | lock
        site.http.post(f"/matches/{match_id}/remove", data=form, headers=host.headers)
        assert host.match(match_id).get("locked", False) == bool(lock)


def test_the_hosts_pick_replaces_a_rematch_that_has_not_started(site):
    host, guest, first, code = finished(site)
    second = next_table(host, first, "trivia", options={"bet": 50}, seats=1)
    act(host, second["id"], "resign").raise_for_status()
    rematch = act(guest, first, "rematch").json()["id"]
    picked = next_table(host, first, "splendor")
    assert guest.match(rematch)["called_off"] == "void"
    assert (guest.match(rematch)["next"], picked["code"]) == (picked["id"], code)


def test_the_room_keeps_a_tally(site):
    host, guest, match_id, _ = finished(site)
    assert "tally" not in host.match(match_id)
    for loser in (host, guest):
        again = [act(each, match_id, "rematch").json() for each in (guest, host)]
        act(loser, match_id := again[0]["id"], "resign").raise_for_status()
    assert guest.match(match_id)["tally"] == [
        {"name": "Ada", "played": 3, "won": 2},
        {"name": "Bo", "played": 3, "won": 1},
    ]


def test_set_up_another_keeps_a_playing_host_in_their_seat(site):
    host, _, first, _ = finished(site)
    links = re.findall(
        r'href="(/games/(?:quiz|tictactoe)\?[^"]+)"', host.get(f"/matches/{first}").text
    )
    assert len(links) == 3
    for link in links:
        form = host.get(link.replace("&amp;", "&")).text
        assert f'name="_after" value="{first}"' in form
        assert 'name="_stands" value="yes">' in form


async def test_a_room_ends_when_it_has_had_no_table_for_a_while(open_hall, clock, db):  # noqa: F811
    if "postgres" in db:
        pytest.skip("PostgreSQL keeps its own clock.")
    async with open_hall(clock=clock, open_table_minutes=1) as opened:
        first, ada, bo = await table_for(opened, 2, "tictactoe")
        code = (await opened.ask(first, Resign(bo.id))).table.terms.code
        await clock.run(opened, 59)
        await opened.codes.free_the_ended()
        second = (await opened.rooms.rematch(first, ada)).table
        await clock.run(opened, 30)
        await opened.ask(second.id, Leave(ada.id))
        await clock.run(opened, 59)
        assert await opened.codes.match_id(code) == second.id
        await clock.run(opened, 2)
        assert await code_of(opened.codes.match_id(code)) == "no_such_code"
        later = picture_at(await opened.rooms.rematch(first, ada), None)
        assert later["code"] != code and "tally" not in later


async def test_a_table_that_is_refused_leaves_the_room_as_it_was(hall):  # noqa: F811
    first, ada, bo = await table_for(hall, 2, "tictactoe")
    code = (await hall.ask(first, Resign(bo.id))).table.terms.code
    too_dear = NewTable("count", 2, {"bet": 1001}, after=first)
    assert await code_of(hall.create(ada, too_dear)) != "ok"
    await hall.codes.free_the_ended()
    assert await hall.codes.match_id(code) == first
    asked = hall.rooms.rematch(first, bo), hall.create(ada, NewTable("count", 2, after=first))
    _, picked = await asyncio.gather(code_of(asked[0]), asked[1])
    assert (picked.table.game_name, picked.table.terms.code) == ("count", code)
    assert await hall.codes.match_id(code) == picked.table.id
