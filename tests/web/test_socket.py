import json
import socket

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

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


def framed(text):
    return Frame(Opcode.TEXT, text.encode()).serialize(mask=True)


def saying(n, key="k"):
    move = {"type": "move", "move": {"type": "say", "n": n}, "key": f"{key}{n}"}
    return framed(json.dumps(move, ensure_ascii=False))


def test_short_long_joined_and_split_frames_are_each_read_once(site):
    ada = site.player()
    with ada.live(ada.create("count")) as live:
        live.receive()
        # The tail of the split frame is itself a whole frame, which must not be taken for one.
        disguise = framed(" " * 40)
        outer = Frame(Opcode.PONG, bytes(len(disguise))).serialize(mask=True)[:6]
        writes = [
            ([saying(0)], 1),
            ([saying(1, "k" * 100)], 1),
            ([saying(2, "é")], 1),
            ([saying(3) + saying(4)], 2),
            ([saying(5)], 1),
            ([outer, disguise, saying(6)], 1),
        ]
        for parts, moves in writes:
            for part in parts:
                live.socket.socket.sendall(part)
                site.http.get("/healthz")  # By its answer, the server has read that part.
            updates = [live.receive() for _ in range(moves)]
    assert updates[-1]["view"]["said"] == list(range(7))


def test_text_that_is_not_utf_8_closes_the_socket(site):
    ada = site.player()
    with ada.live(ada.create("count")) as live:
        live.receive()
        live.socket.socket.sendall(Frame(Opcode.TEXT, b'"\xff"').serialize(mask=True))
        with pytest.raises(ConnectionClosed) as closed:
            live.receive()
    assert closed.value.rcvd.code == 1007
