"""What a table's maker can do, and what they cannot."""

import csv
import io

import pytest

from parlour.client import Client
from tests.parties.helpers import act, gather, until
from tests.serving import eventually, parlour, refusal

pytestmark = pytest.mark.slow


def test_the_host_alone_starts_and_not_with_too_few(site):
    host, match_id, [ada] = gather(site, 1)
    assert refusal(act(host, match_id, "start")) == (409, "too_few_players")
    site.player("Bo").join(match_id)
    assert refusal(act(ada, match_id, "start")) == (403, "not_the_host")
    match = act(host, match_id, "start").json()
    assert (match["status"], match["seat"], match["seats"]) == ("playing", None, 2)
    assert refusal(act(host, match_id, "start")) == (409, "already_started")


@pytest.mark.parametrize(
    ("what", "body"),
    [
        ("remove", {"seat": 1}),
        ("lock", {}),
        ("host", {"seat": 0}),
        ("mute", {"seat": 1}),
        ("bots", {"bot": "random"}),
    ],
)
def test_a_guest_has_none_of_the_hosts_powers(site, what, body):
    _, match_id, [ada, _] = gather(site, 2)
    assert refusal(act(ada, match_id, what, **body)) == (403, "not_the_host")


def test_whoever_is_removed_before_the_start_has_their_stake_back_and_stays_out(site):
    host, match_id, [ada, bo, cy] = gather(site, 3, "staked", options={"bet": 100})
    assert (ada.chips, host.chips) == (900, 1000)
    assert refusal(act(host, match_id, "remove", seat=0, name="Bo")) == (409, "no_such_player")
    assert act(host, match_id, "remove", seat=0).status_code == 200
    assert ada.chips == 1000
    assert refusal(ada.join(match_id)) == (403, "removed")

    assert act(host, match_id, "start").status_code == 200
    assert [(x.match(match_id)["seat"], x.chips) for x in (bo, cy)] == [(0, 900), (1, 900)]
    assert refusal(act(host, match_id, "remove", seat=0)) == (409, "cannot_remove")
    assert refusal(host.move(match_id, "finish")) == (403, "staked")
    assert refusal(act(host, match_id, "leave")) == (409, "already_started")
    act(bo, match_id, "resign")
    assert (bo.chips, cy.chips) == (900, 1100)
    audit = parlour("audit", "--db", site.db, *site.flags[1:])
    assert audit.returncode == 0, audit.stdout + audit.stderr


def test_whoever_is_removed_in_play_can_neither_move_nor_talk(site):
    host, match_id, [ada, *_] = gather(site, 3, started=True)
    act(host, match_id, "remove", seat=0)
    assert refusal(ada.move(match_id, "pick", number=1)) == (403, "removed")
    assert refusal(act(ada, match_id, "chat", text="Boo")) == (403, "removed")
    assert "The host has removed you" in ada.get(f"/matches/{match_id}").text


def test_a_locked_table_takes_nobody(site):
    host, match_id, _ = gather(site, 2)
    late = site.player("Late")
    act(host, match_id, "lock")
    assert refusal(late.join(match_id)) == (409, "locked")
    assert "Take a seat" not in late.get(f"/matches/{match_id}").text
    act(host, match_id, "lock", locked=False)
    assert late.join(match_id).json()["seat"] == 2


def test_a_table_is_handed_over_or_passes_to_whoever_stays(site):
    host, match_id, [ada, bo] = gather(site, 2)
    assert act(host, match_id, "host", seat=1).json()["host"] == "Guest 1"
    assert refusal(act(host, match_id, "start")) == (403, "not_the_host")
    act(bo, match_id, "leave")
    assert ada.match(match_id)["is_host"]


@pytest.mark.parametrize("seated", [True, False])
def test_the_host_makes_the_hosts_moves_and_is_never_shown_its_secrets(site, seated):
    host, ada, bo = (site.player(name) for name in ("Host", "Ada", "Bo"))
    match_id = host.create("poll", seats=2, seated=seated)
    ada.join(match_id), bo.join(match_id)
    assert ada.move(match_id, "rename", topic="Mine").status_code == 409
    with host.live(match_id) as live:
        assert live.receive()["host_moves"] == [{"type": "finish"}]
        reply = host.move(match_id, "rename", key="k", topic="Cake")
        told = live.receive()
    assert (told["key"], told["view"]["topic"]) == ("k", "Cake")
    assert host.move(match_id, "rename", key="k", topic="Cake").json()["seq"] == told["seq"]
    pages = [f"/api/matches/{match_id}/events", f"/matches/{match_id}"]
    assert "HOST" not in reply.text + str(told) + "".join(host.get(x).text for x in pages)
    assert "host_moves" not in ada.match(match_id)


def test_a_host_with_no_seat_sees_no_play_where_spectators_may_not(site):
    host, match_id, guests = gather(site, 2, "closed", started=True)
    with host.live(match_id, html=True) as page, host.live(match_id) as program:
        page.receive(), program.receive()
        for guest in guests:
            guest.move(match_id, "pick", number=1)
        host.move(match_id, "finish")
        told = [x for each in (page, program) for x in until(each, lambda x: x["status"] == "done")]
    assert {(x["view"], *x["events"], *x["waiting"]) for x in told} == {(None,)}
    assert "Tea" not in str(told) + host.get(f"/matches/{match_id}").text
    assert host.get(f"/matches/{match_id}/screen").status_code == 403


def test_a_game_can_refuse_a_joiner_for_now(site):
    host, match_id, _ = gather(site, 2, started=True)
    late = site.player("Late")
    host.move(match_id, "shut")
    assert late.match(match_id)["cannot_join"] == "The doors are shut."
    page = late.get(f"/matches/{match_id}").text
    assert "The doors are shut." in page and "Take a seat" not in page
    host.move(match_id, "shut")
    assert "Take a seat" in late.get(f"/matches/{match_id}").text


def test_the_results_are_ranked_and_a_name_stays_text(site):
    host, match_id, guests = gather(site, 2)
    guests.append(site.player("=1+1"))
    guests[2].join(match_id)
    act(host, match_id, "start")
    path = f"/matches/{match_id}/results.csv"
    assert refusal(host.get(path)) == (409, "not_finished")
    for guest, number in zip(guests, (1, 2, 2), strict=True):
        guest.move(match_id, "pick", number=number)
    host.move(match_id, "finish")
    assert [*csv.reader(io.StringIO(host.get(path).content.decode("utf-8-sig")))] == [
        ["Rank", "Name", "Score", "Won"],
        ["1", "Guest 1", "2", "yes"],
        ["1", "'=1+1", "2", "yes"],
        ["3", "Guest 0", "1", "no"],
    ]


def test_the_host_finds_their_table_again_and_closes_it(site):
    host, match_id, [ada] = gather(site, 1, "staked", options={"bet": 100})
    assert [x["id"] for x in host.get("/api/matches", mine=True).json()["matches"]] == [match_id]
    assert act(host, match_id, "leave").status_code == 204
    assert (ada.match(match_id)["status"], ada.chips) == ("done", 1000)


def test_a_program_hosts_with_the_client(site):
    host, ada, bo = (Client.guest(site.url, name) for name in ("Host", "Ada", "Bo"))
    with host, ada, bo:
        match = host.create("poll", seated=False)
        for guest in (ada, bo):
            guest.join(guest.find(match.code))
        assert host.start(match).seq == host.start(match).seq == 1
        ada.say(match, "Hello")
        assert host.move(match.id, {"type": "finish"}).status == "done"
    reply = site.http.get(
        f"/api/matches/{match.id}/chat", headers={"authorization": f"Bearer {bo.token}"}
    )
    assert [x["text"] for x in reply.json()["messages"]] == ["Hello"]


def test_a_bot_that_cannot_write_lets_the_time_pass_and_the_others_play_on(site):
    host, match_id, _ = gather(site, 3, "captions", started=True)
    rounds = act(host, match_id, "remove", seat=0).json()["view"]
    eventually(lambda: host.match(match_id)["view"] > rounds + 1)
    assert host.match(match_id)["status"] == "playing"


def test_a_host_who_resigns_is_host_no_more(site):
    host, ada, bo = (site.player(name) for name in ("Host", "Ada", "Bo"))
    match_id = host.create("poll", seats=3)
    ada.join(match_id), bo.join(match_id)
    assert act(host, match_id, "resign").json()["host"] == "Ada"
    assert refusal(act(host, match_id, "remove", seat=2)) == (403, "not_the_host")


def test_a_guest_cannot_pass_for_the_host(site):
    _, match_id, _ = gather(site, 0)
    assert site.player("Host").join(match_id).json()["players"][0]["name"] == "Host 2"


@pytest.mark.parametrize("is_the_host", [True, False])
def test_only_the_host_leads_the_room_to_a_game_on_other_terms(site, is_the_host):
    host, match_id, [ada, bo] = gather(site, 2, started=True)
    host.move(match_id, "finish")
    assert f"_after={match_id}" in host.get(f"/matches/{match_id}").text
    form, maker = {"_after": match_id, "_stands": "yes"}, host if is_the_host else bo
    reply = site.http.post("/games/werewolf", data=form, headers=maker.headers)
    following = ada.match(match_id).get("next")
    assert reply.headers.get("location") == (f"/matches/{following}" if is_the_host else None)
    assert (f"/{following}/screen" in host.get(f"/matches/{match_id}/screen").text) == is_the_host


def test_a_host_who_sat_down_after_all_leaves_without_closing_the_table(site):
    host, match_id, [ada] = gather(site, 1)
    host.join(match_id)
    for _ in range(2):
        act(host, match_id, "leave")
    assert (ada.match(match_id)["status"], ada.match(match_id)["host"]) == ("open", "Guest 0")
