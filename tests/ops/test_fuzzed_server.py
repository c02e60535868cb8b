"""Whatever a client sends, it gets an answer, and never a 500."""

import json
from collections import Counter

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from parlour.games.escape.bundled import EXAMPLE
from tests.ops.helpers import JSON, damaged, examples, mutated

pytestmark = pytest.mark.slow

BUGS = ("server_error", "rules_error", "unavailable")
MOVES = {
    "hangman": [{"type": "letter", "letter": "e"}, {"type": "solve", "text": "no"}],
    "trivia": [{"type": "answer", "choice": 0}],
    "splendor": [],
}


def hostile(message):
    text = json.dumps(message)
    return mutated(text) | damaged(text.encode()) | JSON.map(json.dumps)


def assert_no_bug_was_logged(server):
    assert "failed" not in server.log, server.log[-3000:]


def test_every_route_answers_as_its_description_says(target):
    schema = schemathesis.openapi.from_dict(target.http.get("/openapi.json").json())
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) > 25
    failures, statuses = [], Counter()
    for operation in operations:
        try:
            fuzz(target, operation, statuses)
        except (Exception, schemathesis.errors.FailureGroup) as error:
            failures.append(error)
    if failures:
        raise BaseExceptionGroup("Some routes failed.", failures)
    assert statuses.keys() >= {200, 404, 422}, "The cases no longer reach the handlers."
    assert_no_bug_was_logged(target)


def fuzz(server, operation, statuses):
    ada = server.player()
    real = real_parameters(ada, operation.path)
    cases = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @settings(examples(6), phases=[Phase.generate])
    @given(st.one_of(cases), st.booleans())
    def check(case, is_real):
        if is_real and case.path_parameters:
            case.path_parameters.update(
                {k: v for k, v in real.items() if k in case.path_parameters}
            )
        reply = case.call_and_validate(
            base_url=server.url,
            headers=ada.headers,
            checks=[not_a_server_error, response_schema_conformance],
            allow_redirects=False,
            proxies={"no_proxy": "127.0.0.1"},
            timeout=30,
        )
        statuses[reply.status_code] += 1

    check()


def real_parameters(player, path):
    """Or nearly every case would end at a 404."""
    if path.startswith("/api/matches/"):
        return {"id": player.create("hangman")}
    if path.startswith("/api/escape/"):
        event, token = escape_room(player)
        return {"id": event, "token": token}
    if path.startswith("/player/"):
        return {"id": player.post("/game", player_name="Ada").json()["player"]["id"]}
    return {}


def escape_room(host):
    made = host.server.http.post(
        "/api/escape/events", content=EXAMPLE.read_bytes(), headers=host.headers
    )
    event = f"/api/escape/events/{made.json()['id']}"
    (team,) = host.post(f"{event}/teams", names=["Owls"]).json()["teams"]
    assert host.post(f"{event}/moves", move={"type": "start"}).status_code == 200
    return made.json()["id"], team["link"].rpartition("/")[2]


def test_any_first_message_is_answered(target):
    ada = target.player()
    match_id = ada.create("hangman")

    @examples(40)
    @given(hostile({"type": "hello", "token": "TOKEN", "after": 0, "html": True}))
    def check(message):
        with target.socket(f"/api/matches/{match_id}/live") as socket:
            socket.send(message.replace("TOKEN", ada.token) if type(message) is str else message)
            reply = json.loads(socket.recv(20))
        assert reply["type"] == "update" or reply["code"] not in BUGS

    check()
    assert_no_bug_was_logged(target)


@pytest.mark.parametrize("game", MOVES)
def test_any_later_message_gets_one_answer_and_the_socket_lives_on(target, game):
    ada = target.player()
    match_id = ada.create(game, **({"seats": 2} if game == "splendor" else {}))
    if game == "splendor":
        target.player().join(match_id)
    legal = ada.match(match_id)["legal"]
    moves = MOVES[game] or [legal[0], legal[-1]]
    messages = [hostile({"type": "move", "move": move, "key": "k", "seq": 1}) for move in moves]
    messages += [mutated(json.dumps(m)).map('{{"type":"move","move":{}}}'.format) for m in moves]

    with ada.live(match_id) as live:
        live.receive()

        @settings(examples(80), phases=[Phase.generate])
        @given(st.one_of(messages))
        def check(message):
            live.socket.send(message)
            reply = live.receive()
            assert reply["type"] == "update" or reply["code"] not in BUGS

        check()
    assert_no_bug_was_logged(target)


def test_any_body_that_is_nearly_right_is_answered(target):
    """Schemathesis seldom hits on a game's name, a scenario or a move."""
    ada = target.player()
    event, token = escape_room(ada)
    table = {"seats": 1, "options": {"bet": 5, "tier": "easy"}, "key": None, "clock": 600.5}
    bodies = [
        ("/api/matches", {"game": "trivia", **table}),
        ("/api/matches", {"game": "splendor", "seats": 3, "bots": ["random"], "options": {}}),
        ("/api/escape/events", json.loads(EXAMPLE.read_bytes())),
        (f"/api/escape/events/{event}/teams", {"names": ["Cats"], "key": "k"}),
        (f"/api/escape/events/{event}/moves", {"move": {"type": "say", "text": "Hi"}, "team": ""}),
        (
            f"/api/escape/teams/{token}/moves",
            {"move": {"type": "hint", "puzzle": "shelf", "tier": 1}},
        ),
        (
            f"/api/escape/teams/{token}/moves",
            {"move": {"type": "guess", "puzzle": "desk", "text": "3"}},
        ),
    ]

    @settings(examples(150), phases=[Phase.generate])
    @given(st.one_of([st.tuples(st.just(path), hostile(body)) for path, body in bodies]))
    def check(request):
        reply = target.http.post(request[0], content=request[1], headers=ada.headers)
        assert reply.status_code < 500, reply.text

    check()
    assert_no_bug_was_logged(target)
