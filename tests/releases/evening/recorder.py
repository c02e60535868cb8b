"""Talks to a server, and notes each reply in a form that is the same from one run to the next."""

import json
import re
from contextlib import contextmanager
from itertools import count

from websockets.exceptions import ConnectionClosed

from tests.releases.comparing import TIME

_HEADERS = ("content-type", "www-authenticate", "access-control-allow-origin")
_RANDOM_TEXT = {
    TIME: "<time>",
    re.compile(r"\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b"): "<uuid>",
    re.compile(r"\b([a-z2-7]{16}|[a-z2-7]{20}|[\da-f]{16,})\b"): "<id>",
    re.compile(r"^[BCDFHJKMNPRSTWXZ]{5}$"): "<code>",
    re.compile(r"Riddle \d+"): "Riddle <number>",
}
_RANDOM_FIELDS = {
    str: {"token", "next", "html", "speaker"},
    float: {"left", "played", "last_solve", "downtime"},
    int: {"time_left", "timeout"},
}
"""These fields hold a secret, a length of time or a drawing, so only their type is noted."""


class Recorder:
    def __init__(self, server):
        self.server, self.scene, self.notes = server, "", {}
        self.tokens, self._names = {}, {server.url: "<site>"}

    def name(self, value, name):
        """Has a random value noted under a name from now on. Gives the value."""
        self._names[value] = f"<{name}>"
        return value

    def steady(self, value, field=None):
        """Gives a copy of a JSON value, with a fixed word in place of each random part."""
        if isinstance(value, dict):
            return {key: self.steady(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self.steady(each) for each in value]
        if field in _RANDOM_FIELDS.get(type(value), ()):
            return f"<{field}>"
        if isinstance(value, str):
            for known, name in self._names.items():
                value = value.replace(known, name)
            for pattern, name in _RANDOM_TEXT.items():
                value = pattern.sub(name, value)
        return value

    def note(self, what, value):
        """Notes a value under a label such as `moves: ada GET /api/me`, numbered if it recurs."""
        label = f"{self.scene}: {self.steady(what)}"
        labels = (f"{label} #{number}" if number > 1 else label for number in count(1))
        self.notes[next(each for each in labels if each not in self.notes)] = self.steady(value)

    def send(self, who, method, path, **options):
        """Makes a request with a person's token, if they have one, and notes nothing."""
        headers = {"authorization": f"Bearer {self.tokens[who]}"} if who in self.tokens else {}
        reply = self.server.http.request(method, path, headers=headers, **options)
        self.server.http.cookies.clear()
        return reply

    def note_reply(self, who, reply, body):
        headers = {name: reply.headers[name] for name in _HEADERS if name in reply.headers}
        if "retry-after" in reply.headers:
            headers["retry-after"] = "<seconds>"
        what = f"{who} {reply.request.method} {reply.url.raw_path.decode()}"
        self.note(what, {"status": reply.status_code, "headers": headers, "body": body})

    def call(self, who, method, path, *, naming=None, **options):
        """Makes a request, notes its reply and gives the body. `naming` names the body's `id`."""
        reply = self.send(who, method, path, **options)
        body = reply.json() if "json" in reply.headers.get("content-type", "") else reply.text
        if naming:
            self.name(body["id"], naming)
        self.note_reply(who, reply, body)
        return body

    def get(self, who, path):
        return self.call(who, "GET", path)

    def post(self, who, path, /, naming=None, **body):
        return self.call(who, "POST", path, naming=naming, json=body)

    def move(self, who, table, type, key=None, seq=None, **fields):
        return self.post(who, f"{table}/moves", move={"type": type, **fields}, key=key, seq=seq)

    def arrive(self, *people):
        for who in people:
            self.tokens[who] = self.post(who, "/api/players", naming=who, name=who.title())["token"]

    def table(self, name, game, maker, *others, **terms):
        """Opens a table, seats the others at it, and gives its path."""
        made = self.post(maker, "/api/matches", naming=name, game=game, **terms)
        for who in others:
            self.post(who, f"/api/matches/{made['id']}/join")
        return f"/api/matches/{made['id']}"

    @contextmanager
    def socket(self, who, path, **options):
        with self.server.socket(path, **options) as socket:
            yield Listener(self, who, path, socket)


class Listener:
    """One socket, whose messages are noted as they are read."""

    def __init__(self, recorder, who, path, socket):
        self.recorder, self.who, self.path, self.socket = recorder, who, path, socket

    def say(self, **message):
        self.socket.send(json.dumps(message))
        return self

    def hello(self, **fields):
        return self.say(type="hello", token=self.recorder.tokens.get(self.who), **fields)

    def hear(self, skipping=lambda message: message.get("type") == "pulse"):
        """Notes the next message, or the closing code. A pulse may come at any time."""
        try:
            while skipping(message := json.loads(self.socket.recv(20))):
                pass
        except ConnectionClosed as closed:
            message = {"closed": closed.rcvd and closed.rcvd.code}
        self.recorder.note(f"{self.who} hears {self.path}", {"body": message})
        return self
