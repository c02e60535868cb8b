import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import pytest

import parlour
from tests.sample_games import CRASH, END, SECRET, SPIN
from tests.serving import refusal


@pytest.fixture
def pair(site):
    ada, bo = site.player("Ada"), site.player("Bo")
    match_id = ada.create("tictactoe")
    assert bo.join(match_id).status_code == 200
    return match_id, ada, bo


def test_a_new_player_has_chips_and_a_token_that_is_stored_hashed(site):
    ada = site.player("  Ada \u202e Lovelace")
    assert ada.get("/api/me").json() == {"id": ada.id, "name": "Ada Lovelace", "chips": 1000}
    with closing(sqlite3.connect(site.db)) as database:
        assert ada.token not in "".join(database.iterdump())
    assert refusal(site.http.get("/api/me")) == (401, "no_token")
    assert refusal(site.http.get("/api/me", headers={"authorization": "Bearer x"})) == (
        401,
        "bad_token",
    )


def test_a_match_from_an_open_table_to_its_record(site):
    ada, bo = site.player("Ada"), site.player("Bo")
    made = ada.post("/api/matches", game="tictactoe").json()
    match_id = made["id"]
    assert (made["status"], made["seat"], made["view"]) == ("open", 0, None)
    assert match_id in [
        each["id"] for each in bo.get("/api/matches", game="tictactoe").json()["matches"]
    ]
    assert refusal(ada.move(match_id, "mark", cell=0)) == (409, "not_started")
    assert bo.join(match_id).json()["waiting"] == [{"seat": 0, "deadline": None}]
    assert ada.match(match_id)["waiting"] == [
        {"seat": 0, "deadline": None, "name": "mark", "moves": ["mark"]}
    ]
    assert refusal(site.player().join(match_id)) == (409, "table_full")
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        last = (ada, bo)[turn % 2].move(match_id, "mark", cell=cell).json()
    assert (last["status"], last["result"]["winners"], last["legal"]) == ("done", [0], [])
    assert bo.get(f"/api/matches/{match_id}/replay", step=2).json()["view"]["cells"][:2] == [
        0,
        None,
    ]
    record = msgspec.json.decode(
        bo.get(f"/api/matches/{match_id}/record").content, type=parlour.Record
    )
    *_, (replayed, _) = record.replay(parlour.find_game("tictactoe"))
    assert replayed.view(0) == last["view"]


def test_nothing_that_an_opponent_can_see_takes_a_seat(site, pair):
    match_id, ada, bo = pair
    seen = bo.get(f"/api/matches/{match_id}").text + bo.get(f"/matches/{match_id}").text
    assert ada.id not in seen
    assert ada.token not in seen
    for known in (ada.id, ada.name, match_id):
        reply = site.http.post(
            f"/api/matches/{match_id}/moves",
            json={"move": {"type": "mark", "cell": 0}},
            headers={"authorization": f"Bearer {known}"},
        )
        assert refusal(reply) == (401, "bad_token")
    assert refusal(site.player("Ada").move(match_id, "mark", cell=0)) == (403, "not_your_seat")
    assert site.http.get(f"/api/matches/{match_id}").json()["legal"] == []


MARK = '{"type": "mark", "cell": 0}'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{", (422, "bad_request")),
        ("", (422, "bad_request")),
        ("[]", (422, "bad_request")),
        (b'{"move": {"type": "\xff"}}', (422, "bad_request")),
        ('{"move": {"type": "\\ud800"}}', (422, "bad_request")),
        ('{"move": 3}', (422, "bad_request")),
        (f'{{"move": {MARK}, "seq": "1"}}', (422, "bad_request")),
        (f'{{"move": {MARK}, "now": "2020-01-01T00:00:00Z"}}', (422, "bad_request")),
        (f'{{"move": {MARK}, "key": "{"k" * 129}"}}', (422, "bad_key")),
        ('{"move": {"a": ' + "[" * 40 + "]" * 40 + "}}", (422, "bad_request")),
        ('{"move": {"a": ' + "[" * 30_000, (422, "bad_request")),
        ('{"move": {"a": "' + "x" * 70_000 + '"}}', (413, "too_large")),
        ('{"move": {"type": "mark", "cell": "0"}}', (409, "unknown_move")),
        ('{"move": {"type": "mark", "cell": 9}}', (409, "not_allowed")),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_move_gets_a_clear_error_and_changes_nothing(site, pair, body, expected):
    match_id, ada, _ = pair
    reply = site.http.post(f"/api/matches/{match_id}/moves", content=body, headers=ada.headers)
    assert refusal(reply) == expected
    assert ada.match(match_id)["seq"] == 1


@pytest.mark.parametrize("field", ["house", "seed", "now"])
def test_a_client_cannot_deal(site, field):
    assert refusal(site.player().post("/api/matches", game="hangman", **{field: 1})) == (
        422,
        "bad_request",
    )


@pytest.mark.parametrize("n", [CRASH, SPIN])
@pytest.mark.slow
def test_a_bug_in_the_rules_fails_one_move_and_tells_no_secret(site, n):
    ada = site.player()
    match_id = ada.create("count")
    reply = ada.move(match_id, "say", n=n)
    assert refusal(reply) == (500, "rules_error")
    assert ada.move(match_id, "say", n=1).json()["view"]["said"] == [1]
    assert "sample_games.py" in site.log
    assert SECRET not in reply.text + site.log


def test_fifty_stakes_at_once(site):
    ada = site.player()

    def stake(_):
        return ada.post(
            "/api/matches", game="hangman", options={"tier": "short", "bet": 100}
        ).status_code

    with ThreadPoolExecutor(50) as pool:
        assert sorted(pool.map(stake, range(50))) == [201] * 10 + [409] * 40
    assert ada.chips == 0


def test_events_and_matches_come_in_pages(site):
    ada = site.player()
    match_id = ada.create("count")
    with ada.live(match_id) as live:
        for n in range(210):
            live.send(type="move", move={"type": "say", "n": n})
        while live.receive()["seq"] < 211:
            pass
    first = ada.get(f"/api/matches/{match_id}/events").json()
    rest = ada.get(f"/api/matches/{match_id}/events", after=first["next"]).json()
    said = [event["n"] for event in first["events"] + rest["events"] if "n" in event]
    assert (said, rest["next"]) == (list(range(210)), None)
    assert "whisper" not in site.http.get(f"/api/matches/{match_id}/events").text

    newer = ada.create("count")
    ada.move(newer, "say", n=END)
    page = ada.get("/api/matches", mine="true", limit=1).json()
    last = ada.get("/api/matches", mine="true", cursor=page["next"]).json()
    assert [each["id"] for each in page["matches"] + last["matches"]] == [newer, match_id]


def test_games_describe_their_options_and_moves(site):
    hangman = next(game for game in site.http.get("/api/games").json() if game["name"] == "hangman")
    assert {*hangman["options"]["properties"]} == {"tier", "bet"}
    assert {*hangman["moves"]} == {"letter", "solve"}


def test_unknown_addresses_are_problems_for_programs_and_pages_for_people(site):
    assert refusal(site.http.get("/api/matches/none")) == (404, "no_such_match")
    assert refusal(site.http.put("/api/me")) == (405, "method_not_allowed")
    assert refusal(site.http.get("/api/matches", params={"limit": "x"})) == (422, "bad_request")
    page = site.http.get("/nowhere", headers={"accept": "text/html"})
    assert (page.status_code, "Front page" in page.text) == (404, True)


def test_a_beginners_requests_are_understood(site):
    assert site.http.post("/api/players").json()["detail"] == "This route needs a JSON body."
    assert site.http.head("/healthz").status_code == 200
    assert site.http.get("/api/matches?status=&game=&mine=&limit=&cursor=").status_code == 200
