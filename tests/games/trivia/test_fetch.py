"""`parlour trivia fetch`, against a stand-in for Open Trivia DB's API on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

import pytest

from parlour.games.trivia.commands import app
from tests.games.trivia.banks import api_question, run, stored

QUESTIONS = [
    *(api_question(f"Is &quot;{n}&quot; easy?") for n in range(107)),
    *(api_question(f"Is {n} hard?", difficulty="hard") for n in range(9)),
    *(api_question(f"{n} is odd.", "True", ["False"]) for n in (1, 3)),
]
TOO_FAST = 429, '{"response_code": 5, "result": []}'


class StandIn(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.sent = {}
        """By token, the questions already given."""
        self.calls = []
        self.trouble = lambda call: None
        """May give another reply to the call of that number."""

    def reply(self, path, query):
        if path == "/api_token.php" and query == {"command": "request"}:
            token = f"token{len(self.calls)}"
            self.sent[token] = []
            return {"response_code": 0, "token": token}
        amount, sent = int(query["amount"]), self.sent.get(query["token"])
        if not 1 <= amount <= 50 or query.get("category") == "999":
            return {"response_code": 2, "results": []}
        if sent is None:
            return {"response_code": 3, "results": []}
        fit = [
            q for q in QUESTIONS if all(query.get(k, q[k]) == q[k] for k in ("type", "difficulty"))
        ]
        batch = [q for q in fit if q not in sent][:amount]
        if len(batch) < amount:
            return {"response_code": 1 if len(fit) < amount else 4, "results": []}
        sent += batch
        return {"response_code": 0, "results": batch}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, api = urlsplit(self.path), self.server
        api.calls.append(time.monotonic())
        trouble = api.trouble(len(api.calls))
        status, body = trouble or (200, json.dumps(api.reply(url.path, dict(parse_qsl(url.query)))))
        if status:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def api():
    with StandIn() as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def fetch(api, tmp_path):
    def fetch(*flags):
        url, db = f"http://127.0.0.1:{api.server_port}", tmp_path / "parlour.db"
        return run(app, "fetch", "--url", url, "--db", db, "--pause", 0, *flags), stored(db)

    return fetch


def test_it_gets_every_last_question_once(fetch):
    result, questions = fetch()
    assert (result.exit_code, len(questions)) == (0, 116)
    assert "Added 116, already had 0, refused 0." in result.output
    assert (questions[0]["text"], questions[0]["source"]) == ('Is "0" easy?', "Open Trivia DB")
    assert "CC BY-SA 4.0" in result.output
    assert "Added 2, already had 116, refused 0." in fetch("--true-or-false")[0].output


def test_it_stops_at_the_count_and_waits_between_calls(fetch, api):
    _, questions = fetch("--count", 60, "--pause", 0.05)
    assert (len(questions), len(api.calls)) == (60, 3)
    assert all(later - earlier >= 0.05 for earlier, later in pairwise(api.calls))


def test_it_takes_one_tier(fetch):
    assert [question["in"] for question in fetch("--tier", "hard")[1]] == ["hard"] * 9


@pytest.mark.parametrize("trouble", [TOO_FAST, (502, "<h1>Bad gateway</h1>"), (None, "hangs up")])
def test_it_outlasts_passing_trouble(fetch, api, trouble):
    api.trouble = lambda call: trouble if call % 2 else None
    result, questions = fetch()
    assert (result.exit_code, len(questions)) == (0, 116)


def test_it_replaces_a_token_that_has_died(fetch, api):
    api.trouble = lambda call: api.sent.clear() if call == 3 else None
    assert "Added 116, already had 50, refused 0." in fetch()[0].output


def test_lasting_trouble_is_named_and_what_came_before_is_kept(fetch, api):
    api.trouble = lambda call: TOO_FAST if call > 2 else None
    result, questions = fetch()
    assert (result.exit_code, len(questions)) == (1, 50)
    assert "too often" in result.output
    assert "Added 50" in result.output


def test_a_bad_parameter_is_not_tried_again(fetch, api):
    result, _ = fetch("--category", 999)
    assert (result.exit_code, len(api.calls)) == (1, 2)
    assert "a parameter is bad" in result.output


def test_a_mirror_that_ignores_tokens_does_not_keep_it_for_ever(fetch, api):
    same = json.dumps({"response_code": 0, "token": "t", "results": QUESTIONS[:5]})
    api.trouble = lambda call: (200, same)
    result, questions = fetch()
    assert (result.exit_code, len(questions)) == (1, 5)
    assert "same questions" in result.output
