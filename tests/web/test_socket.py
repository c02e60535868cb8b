import json
import socket

import pytest
from websockets.exceptions import ConnectionClosed

from tests.serving import eventually


def say(live, n, **more):
    live.send(type="move", move={"type": "say", "n": n}, **more)


def test_each_socket_gets_one_update_a_move_with_its_own_events(site):
    ada, bo = site.player(), site.player()
    match_id = ada.create("count", seats=2)
    with ada.live(match_id) as first, ada.live(match_id) as second, site.live(match_id) as watcher:
        sockets = (first, second, watcher)
        assert [each.receive()["view"] for each in sockets] == [None] * 3
        bo.join(match_id)
        assert [each.receive()["seat"] for each in sockets] == [0, 0, None]
        say(first, 5, key="k")
        own, _, public = (each.receive() for each in sockets)
        assert (own["key"], [event["type"] for event in own["events"]]) == (
            "k",
            ["said", "whisper"],
        )
        assert ("key" in public, public["events"]) == (False, [{"type": "said", "n": 5}])

        say(first, 6, key="early")
        assert first.receive() == {
            "type": "error",
            "key": "early",
            "code": "not_your_turn",
            "detail": "It is not your turn.",
        }
        say(first, 5, key="k")
        assert first.receive()["key"] == "k"
        bo.move(match_id, "say", n=7)
        assert [each.receive()["view"]["said"] for each in sockets] == [[5, 7]] * 3


def test_hello_catches_up_from_a_step(site):
    ada = site.player()
    match_id = ada.create("count")
    for n in range(3):
        ada.move(match_id, "say", n=n)
    with site.live(match_id, after=2) as live:
        assert [event["n"] for event in live.receive()["events"]] == [1, 2]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{", "bad_request"),
        (b"\xff", "bad_request"),
        ('{"type": "hello"}', "bad_request"),
        ('{"type": "move", "move": 1}', "bad_request"),
        ("[" * 9000, "bad_request"),
        (" " * 70_000, "too_large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_message_gets_an_error_and_the_socket_goes_on(site, text, code):
    ada = site.player()
    with ada.live(ada.create("count")) as live:
        live.receive()
        live.socket.send(text)
        assert live.receive()["code"] == code
        say(live, 1)
        assert live.receive()["view"]["said"] == [1]


def test_who_may_not_be_there_is_told_why(site):
    match_id = site.player().create("count")
    for wanted, hello, code in [
        (match_id, {"token": "x"}, "bad_token"),
        ("none", {}, "no_such_match"),
    ]:
        with site.live(wanted, **hello) as live:
            assert live.receive()["code"] == code
            with pytest.raises(ConnectionClosed):
                live.receive()
    with site.live(match_id) as live:
        live.receive()
        say(live, 1)
        assert live.receive()["code"] == "not_your_seat"


def test_a_socket_that_never_reads_is_dropped_and_holds_nobody_up(site):
    ada, bo = site.player(), site.player()
    match_id = ada.create("count", seats=2)
    bo.join(match_id)
    for turn in range(8):
        (ada, bo)[turn % 2].move(match_id, "say", n=10**600)
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.connect(("127.0.0.1", site.port))
    path = f"/api/matches/{match_id}/live"
    with (
        site.socket(path, sock=raw, max_queue=1, close_timeout=0) as stalled,
        ada.live(match_id) as live,
    ):
        stalled.send(json.dumps({"type": "hello", "token": bo.token}))
        eventually(lambda: ada.match(match_id)["players"][1]["connected"])
        connected = live.receive()
        for _ in range(100):
            for _ in range(100):
                live.send(type="move", move={"type": "wave"})
            connected = [live.receive() for _ in range(100)][-1]["players"][1]["connected"]
            if not connected:
                break
        assert not connected


def test_news_of_who_is_connected_carries_the_present_time(site):
    ada, bo = site.player(), site.player()
    match_id = ada.create("tictactoe")
    with ada.live(match_id, html=True) as page:
        page.receive()
        bo.join(match_id)
        times = [page.receive()["now"]]
        with bo.live(match_id):
            times.append(page.receive()["now"])
        times.append(page.receive()["now"])
    assert times[0] < times[1] < times[2]


def test_messages_keep_their_order_however_they_are_framed(site):
    ada = site.player()
    with ada.live(ada.create("count")) as live:
        for n in range(30):
            text = json.dumps({"type": "move", "move": {"type": "say", "n": n}})
            live.socket.send([text, text.encode(), [text[:9], text[9:]]][n % 3])
        while len(said := live.receive()["view"]["said"]) < 30:
            pass
    assert said == list(range(30))
