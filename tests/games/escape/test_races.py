import http.client
import json
from collections import Counter

from tests.games.escape.hosting import Event
from tests.serving import refusal


def at_once(team, moves):
    """Each move has its own connection, and all are sent before any reply is read."""
    connections = [http.client.HTTPConnection("127.0.0.1", team.server.port) for _ in moves]
    for connection in connections:
        connection.connect()
    for connection, move in zip(connections, moves, strict=True):
        connection.request("POST", f"{team.api}/moves", json.dumps({"move": move}))
    replies = [json.load(connection.getresponse()) for connection in connections]
    for connection in connections:
        connection.close()
    return replies


def outcomes(replies):
    return Counter(each.get("code") or each["events"][0]["outcome"] for each in replies)


def heard_until_the_host_speaks(event, socket):
    event.move("say", text="That is all")
    heard = []
    while not heard or heard[-1]["type"] != "said":
        heard += json.loads(socket.recv(20))["events"]
    return [each["type"] for each in heard[:-1]]


def test_four_right_guesses_solve_once(server):
    event = Event(server, "Owls")
    (owls,) = event.teams
    with server.socket(f"{owls.path}/live") as socket:
        socket.recv(20)
        replies = at_once(owls, [{"type": "guess", "puzzle": "tides", "text": "neap"}] * 4)
        assert heard_until_the_host_speaks(event, socket) == ["guess"]
    assert outcomes(replies) == {"correct": 1, "solved": 3}
    assert owls.room["view"]["puzzles"][0]["guesses"] == 1


def test_two_who_ask_for_one_tier_get_one_hint_and_one_penalty(server):
    event = Event(server, "Owls")
    (owls,) = event.teams
    with server.socket(f"{owls.path}/live") as socket:
        socket.recv(20)
        replies = at_once(owls, [{"type": "hint", "puzzle": "tides", "tier": 1}] * 2)
        assert heard_until_the_host_speaks(event, socket) == ["hint"]
    for each in (*replies, owls.room):
        assert each["view"]["puzzles"][0]["hints"] == ["Look at the moon"]
        assert each["view"]["clock"]["penalty"] == 60


def test_thirty_guesses_get_ten_checked_and_a_restart_forgives_none(serve):
    server = serve()
    owls, foxes = Event(server, "Owls", "Foxes").teams
    before = owls.room["seq"]
    replies = at_once(owls, [{"type": "guess", "puzzle": "tides", "text": "no"}] * 30)
    assert outcomes(replies) == {"wrong": 10, "throttled": 20}
    server.kill()
    server.start()
    reply = owls.guess("tides", "neap")
    assert refusal(reply) == (429, "throttled")
    assert 0 < int(reply.headers["retry-after"]) < 65  # An outage counts from the last heartbeat.
    assert owls.room["seq"] == before + 10
    assert foxes.guess("tides", "neap").json()["events"][0]["outcome"] == "correct"
