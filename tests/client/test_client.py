import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx
import pytest

from parlour.client import Client, Refused, Unreachable
from parlour.games.tictactoe.rules import Mark
from tests import table_games
from tests.serving import Server, eventually, refusal

pytestmark = pytest.mark.slow

CHAIN = Path(__file__).with_name("chain.py")
HOLDEM = Path(__file__).parents[2] / "examples/holdem/holdem"
EXAMPLE = Path(__file__).parents[2] / "examples" / "remote_bot.py"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("client"), "--unlimited", "--game", CHAIN) as running:
        yield running


@pytest.fixture
def client(server):
    with Client.guest(server.url, "Ada", patience=60) as made:
        yield made


class Counter:
    """A bot that says 0, 1, 2..., and keeps the events that it was given."""

    def __init__(self, before_saying=lambda number: None):
        self.numbers, self.heard, self.before_saying = count(), [], before_saying

    def __call__(self, match):
        self.heard += match.events
        number = next(self.numbers)
        self.before_saying(number)
        return {"type": "say", "number": number}

    def chain(self, end):
        return [[event["seat"], event["number"]] for event in self.heard + end.events]


def lose_replies(client, ending, then=lambda: None):
    """The next reply to such a path is lost, after the server has acted on the request."""
    hooks = client._link.http.event_hooks["response"]

    def lose(reply):
        if reply.url.path.endswith(ending):
            hooks.remove(lose)
            assert reply.is_success
            then()
            raise httpx.ReadError("The reply was lost.")

    hooks.append(lose)
    return lambda: lose not in hooks


def test_two_bots_play_through_kills_with_no_move_or_event_lost_or_doubled(server, client):
    killed = threading.Semaphore(0)

    def kill():
        server.kill()
        killed.release()

    def mischief(number):
        if number == 3:
            kill()  # The move is sent to a server that is down.
        elif number == 8:
            lose_replies(client, "/moves", then=kill)  # It is on disk, but nobody has said so.

    ada, bo = Counter(mischief), Counter()
    with Client.guest(server.url, "Bo", patience=60) as other, ThreadPoolExecutor() as threads:
        match = other.join(client.create("chain", seats=2, options={"turns": 24}))
        ends = [threads.submit(client.play, match, ada), threads.submit(other.play, match, bo)]
        for _ in range(2):
            assert killed.acquire(timeout=30), [end.exception(0) for end in ends]
            server.start()
        ends = [end.result(60) for end in ends]

    expected = [[turn % 2, turn // 2] for turn in range(24)]
    assert ends[0].view["said"] == expected
    assert ada.chain(ends[0]) == bo.chain(ends[1]) == expected


def test_a_move_with_no_seq_and_a_lost_reply_is_made_once(client):
    match = client.create("chain")
    was_lost = lose_replies(client, "/moves")
    after = client.move(match.id, {"type": "say", "number": 7})
    assert was_lost()
    assert after.view["said"] == [[0, 7]]
    assert after.events == [{"type": "said", "seat": 0, "number": 7}]


def test_a_lost_reply_neither_stakes_twice_nor_fails_a_resignation(client):
    was_lost = lose_replies(client, "/matches")
    match = client.create("chain", options={"bet": 100})
    assert was_lost()
    assert [each.id for each in client.matches(mine=True)] == [match.id]
    assert client.me().chips == 900
    was_lost = lose_replies(client, "/resign")
    assert client.resign(match).status == "done"
    assert was_lost()


def test_seats_that_answer_together_are_each_asked_once_a_round(server):
    clients = [Client.guest(server.url, name) for name in "ABC"]
    match = clients[0].create("chain", seats=3, options={"turns": 15, "together": True})
    with ThreadPoolExecutor() as threads:
        ends = list(threads.map(lambda each: each.play(each.join(match), Counter()), clients))
    assert ends[0].view["said"] == [[seat, turn] for turn in range(15) for seat in range(3)]


def test_a_move_that_comes_too_late_does_not_answer_the_next_question(client):
    match = client.create("chain", options={"turns": 2, "seconds": 1.5, "bet": 10})

    def dawdle(number):
        if number == 0:
            eventually(lambda: client.match(match).view["said"])

    end = client.play(match, Counter(dawdle))
    assert end.view["said"] == [[0, -1], [0, 1]]
    assert end.result.payouts == {0: 20}


def test_refusals_carry_the_servers_code(server, client):
    match = client.create("tictactoe", bots=["random"])
    with Client.guest(server.url, "Bo") as other, Client(server.url, "no-such-token") as nobody:
        for attempt, status, code in [
            (lambda: client.play(match, lambda turn: Mark(9)), 409, "not_allowed"),
            (lambda: other.play(match, lambda turn: Mark(0)), 403, "not_your_seat"),
            (lambda: other.join(match), 409, "table_full"),
            (lambda: next(other.watch("no such match?")), 404, "no_such_match"),
            (lambda: next(nobody.watch(match)), 401, "bad_token"),
        ]:
            with pytest.raises(Refused) as caught:
                attempt()
            assert (caught.value.status, caught.value.code) == (status, code)
    assert client.move(match, Mark(4)).view["cells"][4] == 0


def test_a_spectator_needs_no_token_and_may_start_from_any_step(server, client):
    match = client.create("chain", options={"turns": 3})
    first = client.move(match, {"type": "say", "number": 5})
    client.play(match, Counter())
    with Client(server.url + "/") as spectator:
        (end,) = spectator.watch(match.id, after=first.seq)
    assert (end.seat, end.my_turn) == (None, False)
    assert [event["number"] for event in end.events] == [0, 1]


def test_matches_follows_every_page(client):
    made = [client.resign(client.create("chain")).id for _ in range(52)]
    assert [each.id for each in client.matches(mine=True)] == made[::-1]


def test_top_up_takes_one_only_when_it_is_due(client):
    assert client.top_up().chips == 1000
    for _ in range(2):
        client.resign(client.create("chain", options={"bet": 500}))
    assert client.top_up().chips == 200


def test_a_rate_limit_is_waited_out_or_named(serve):
    limited = serve(config="requests_per_minute = 60")
    with Client.guest(limited.url, "Ada") as client:
        statuses = []
        client._link.http.event_hooks["response"] = [lambda r: statuses.append(r.status_code)]
        while 429 not in statuses:
            assert client.me().name == "Ada"
    hasty = Client(limited.url, client.token, patience=0.5)
    with hasty, pytest.raises(Unreachable, match="The limit is 60"):
        for _ in range(60):
            hasty.me()


def test_it_gives_up_on_a_server_that_stays_away():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        began = time.monotonic()
        with pytest.raises(Unreachable, match="ConnectError"):
            Client.guest(f"http://127.0.0.1:{silent.getsockname()[1]}", "Ada", patience=0.3)
    assert time.monotonic() - began >= 0.3


@pytest.mark.parametrize("url", ["localhost:8010", "ws://localhost", "http://", "http://a:b"])
def test_a_malformed_address_is_refused_at_once(url):
    with pytest.raises(ValueError, match="address"):
        Client(url)


def test_a_pasted_token_may_have_a_line_end_but_not_two_lines(server, client):
    with Client(server.url, client.token + "\r\n") as again:
        assert again.me() == client.me()
    with pytest.raises(ValueError, match="not a token"):
        Client(server.url, "one\ntwo")


def test_the_example_plays_to_the_end(server):
    command = [sys.executable, EXAMPLE, server.url]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stderr) == (0, "")
    assert "Winning seats: [" in run.stdout


def test_importing_it_does_not_import_the_server():
    script = "import sys, parlour.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    server = {"parlour.web", "parlour.hall", "parlour.store", "litestar", "uvicorn", "sqlite3"}
    assert "parlour.client" in loaded
    assert not server.intersection(loaded)


def test_quick_matches_undo_and_cash_tables(serve):
    server = serve("--game", table_games.__file__, "--game", HOLDEM)
    with Client.guest(server.url, "Ada") as ada, Client.guest(server.url, "Bo") as bo:
        match = ada.quick("notes")
        assert bo.quick("notes").id == match.id
        moved = ada.move(match.id, {"type": "write", "word": "oops"})
        assert moved.can_undo and ada.undo(moved).view == {"written": []}
        assert refusal(server.player().post(f"/api/matches/{match.id}/undo"))[1] == "not_your_seat"
        with pytest.raises(Refused, match="taken back"):
            ada.undo(match.id)
        timed = server.http.get(f"/api/matches/{ada.create('notes', time_bank=(60, 2)).id}").json()
        assert timed["time_bank"] == {"seconds": 60, "increment": 2}

        table = bo.join(ada.create("holdem"))
        assert ada.play(table, lambda turn: ada.leave(turn)).seat is None
        ada.leave(table)
        bo.leave(table)
        assert (ada.me().chips, bo.me().chips) == (998, 1002)
