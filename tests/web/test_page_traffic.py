"""What is sent to pages: changes, compressed files, and no more than a reader can take."""

import random
import socket
from contextlib import ExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from parlour.web.live.changes import Parts
from parlour.web.transport.sockets import MOST_BEHIND
from tests.page_socket import PageReader
from tests.serving import Live, eventually
from tests.web import big_view

_TEXTS = st.lists(st.sampled_from(["\n", "\n\n", "},", "<p>", "é", "\ufeff", "a" * 20_000]))


@given(st.lists(st.tuples(_TEXTS.map("".join), st.lists(_TEXTS.map("".join))), max_size=5))
def test_a_reader_rebuilds_any_run_of_messages(texts):
    read, old = PageReader(), Parts()
    for word, html in texts:
        message = {"view": [{"word": word}, {}], "html": html}
        new = Parts(message)
        assert read(new.frame(old, 0)) == message | {"html": "".join(html)}
        old = new


class Page(Live):
    """A socket that asks for changes, as a browser's does."""

    def __init__(self, sockets, server, match_id, player):
        super().__init__(
            sockets.enter_context(server.socket(f"/api/matches/{match_id}/live?parts"))
        )
        self.send(type="hello", html=True, token=player and player.token)
        self.read, self.bytes = PageReader(), 0

    def receive(self):
        data = self.socket.recv(20)
        self.bytes += len(data)
        return self.read(data)


def reach(live, seq):
    while (message := live.receive()).get("seq") != seq:
        pass
    return message


def test_changes_add_up_to_the_whole_page_and_are_small(site):
    players = [site.player(name) for name in ("Ada", "Bo", "Cy", "Di")]
    match_id = players[0].create("splendor", seats=4)
    for each in players[1:]:
        each.join(match_id)
    players.sort(key=lambda each: each.match(match_id)["seat"])
    chance, moves = random.Random(1), 40
    with ExitStack() as sockets:
        pages = [Page(sockets, site, match_id, each) for each in [*players, None]]
        shown = [reach(each, 1) for each in pages]
        whole = sockets.enter_context(players[0].live(match_id, html=True))
        reach(whole, 1)
        for each in pages:
            each.bytes = 0
        for seq in range(2, 2 + moves):
            mover = next(each for each in shown if each["legal"])
            no_buying = [each for each in mover["legal"] if each["type"] != "buy"]
            move = chance.choice(no_buying or mover["legal"])
            if move["type"] == "buy":
                break
            players[mover["seat"]].move(match_id, **move)
            shown = [reach(each, seq) for each in pages]
            assert shown[0] | {"now": 0} == reach(whole, seq) | {"now": 0}

    assert max(each.bytes for each in pages) < 3000 * (seq - 2)


@pytest.mark.slow
def test_a_reader_that_stalls_is_closed_by_the_size_of_its_backlog(serve):
    server = serve("--unlimited", "--game", big_view.__file__)
    ada = server.player()
    match_id = ada.create("big")
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    path, moves = f"/api/matches/{match_id}/live", MOST_BEHIND // 10
    with server.socket(path, sock=narrow, max_queue=1, close_timeout=0) as stalled:
        Live(stalled).send(type="hello", token=ada.token)
        stalled.recv(20)
        for _ in range(moves):
            assert ada.move(match_id, "add").status_code == 200
        eventually(lambda: not ada.match(match_id)["players"][0]["connected"])
        with pytest.raises(ConnectionClosed):
            for _ in range(moves):
                stalled.recv(20)


@pytest.mark.parametrize(
    ("path", "headers", "is_compressed"),
    [
        ("/", {}, True),
        ("/static/parlour.css", {}, True),
        ("/games/splendor/board.css", {"accept-encoding": "br;q=1, GZIP;q=0.5"}, True),
        ("/", {"accept-encoding": "identity"}, False),
        ("/", {"accept-encoding": "gzip;q=0.0, br"}, False),
        ("/", {"cookie": "a=b", "sec-fetch-site": "same-origin"}, True),
        ("/", {"cookie": "a=b", "sec-fetch-site": "cross-site"}, False),
        ("/", {"cookie": "a=b", "sec-fetch-site": "same-site"}, False),
        ("/", {"sec-fetch-site": "cross-site"}, True),
    ],
)
def test_texts_are_compressed_unless_another_site_asks_for_someones_page(
    site, path, headers, is_compressed
):
    reply = site.http.get(path, headers={"accept-encoding": "gzip"} | headers)
    assert (reply.status_code, reply.headers["vary"]) == (200, "accept-encoding")
    assert ("content-encoding" in reply.headers) == is_compressed
    assert (int(reply.headers["content-length"]) < len(reply.content)) == is_compressed


def test_a_page_with_a_new_token_is_not_compressed(site):
    reply = site.http.post("/account/tokens", data={"label": "Bot"}, headers=site.player().headers)
    assert "it is not shown again" in reply.text
    assert "content-encoding" not in reply.headers


def test_a_file_is_known_by_its_tag_however_a_proxy_writes_it(site):
    def status(known):
        return site.http.get("/static/live.js", headers={"if-none-match": known}).status_code

    tag = site.http.get("/static/live.js").headers["etag"].removeprefix("W/")
    assert [status(each) for each in (tag, f"W/{tag}", f'"old", W/{tag}', "*")] == [304] * 4
    assert status('W/"old"') == 200


def test_a_form_on_a_pages_socket_is_judged_as_any_move(site):
    ada = site.player()
    match_id = ada.create("count")

    def answer(live, key, **fields):
        live.send(type="form", key=key, fields=[*fields.items()])
        while (message := live.receive()).get("key") != key:
            pass
        return message.get("code") or message["view"]["said"]

    with ada.live(match_id, html=True) as page, site.live(match_id, html=True) as stranger:
        assert answer(stranger, "a", type="say", n="1") == "not_your_seat"
        assert answer(page, "b", type="say", n="many") == "unknown_move"
        assert answer(page, "c", _move="{") == "bad_request"
        assert answer(page, "d", type="say", n="7", _seq="1") == [7]
        assert answer(page, "e", type="say", n="8", _seq="1") == "stale"
    posted = {"type": "say", "n": "7", "_seq": "1", "_key": "d"}
    assert site.http.post(f"/matches/{match_id}", data=posted, headers=ada.headers).is_redirect
    assert ada.match(match_id)["view"]["said"] == [7]
