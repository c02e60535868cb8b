"""Five people, one in each role, and tables at which they have those roles."""

import json
import re
from contextlib import suppress
from pathlib import Path

import httpx
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.roles import plotting

ROLES = ("Stranger", "Spectator", "Removed", "Player", "Host")
_PARAMETER = re.compile(r"\{\w+\}|\(\[\^/\]\+\)")


def game_flags(folder):
    """For `parlour serve`, which takes one game from each file."""
    for name in ("game", "unwatched", "recorded", "sided"):
        path = Path(folder, f"plot_{name}.py")
        path.write_text(f"{Path(plotting.__file__).read_text()}\n\ngame = {name}\n")
        yield from ("--game", path)


class Club:
    def __init__(self, server):
        self.server = server
        self.people = {role: server.player(role) for role in ROLES[1:]} | {"Stranger": None}
        self.plotter, self.other = server.player("Plotter"), server.player("Other")

    def table(self, stage, game="plot", *, secret="hemlock", talks=True):
        """The Player has seat 0, the Removed had seat 1, and the Host has none."""
        host, player, removed = (self.people[role] for role in ("Host", "Player", "Removed"))
        match_id = host.create(game, seated=False)

        def act(who, what, **body):
            who.post(f"/api/matches/{match_id}/{what}", **body).raise_for_status()

        for each in (player, removed, self.plotter, self.other):
            act(each, "join")
        if stage != "open":
            act(host, "start")
            scheme = {"type": "scheme", "word": secret, "ally": 3 if talks else 2}
            act(self.plotter, "moves", move=scheme)
            if talks:
                act(self.plotter, "chat", text=secret, channel="plot")
        act(player, "chat", text="Good evening")
        act(host, "remove", seat=1)
        if stage == "moved":
            act(player, "moves", move={"type": "step"})
        if stage == "deserted":
            act(self.plotter, "resign")
            act(self.other, "resign")
        if stage in ("done", "offered"):
            act(host, "moves", move={"type": "finish"})
        if stage == "offered":
            act(host, "rematch")
        return host.match(match_id)

    def ask(self, role, route, match, body=None):
        """Gives the status and the text of the reply. Every parameter is the table's id or code."""
        method, path = route.split()
        code, person = match.get("code", ""), self.people[role]
        if body and "_after" in body:
            path = path.replace("{game}", match["game"])
        path = _PARAMETER.sub(match["id"], path.replace("{code}", code))
        known = {"{code}": code, "{id}": match["id"]}
        body = {name: known.get(str(x), x) for name, x in (body or {}).items()}
        if method == "SOCKET":
            return self._listen(path, person, body)
        sent = {"json" if path.startswith("/api/") else "data": body} if method == "POST" else {}
        headers = person.headers if person else {}
        reply = self.server.http.request(method, path, headers=headers, **sent)
        self.server.http.cookies = httpx.Cookies()
        return reply.status_code, reply.text + reply.headers.get("location", "")

    def _listen(self, path, person, hello):
        hello = {"type": "hello", "token": person and person.token, "after": 0, **hello}
        try:
            with self.server.socket(path) as socket:
                with suppress(ConnectionClosed):  # It may be refused before it has said a word.
                    socket.send(json.dumps(hello))
                first = socket.recv(20)
        except InvalidStatus as refusal:
            return refusal.response.status_code, ""
        except ConnectionClosed:
            return 403, ""
        return (403 if json.loads(first).get("type") == "error" else 200), first
