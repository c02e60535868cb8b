"""An event on a real server, through its API."""

import json

from tests.puzzles.examples import lighthouse


class Team:
    def __init__(self, server, id, name, link, **_):
        self.server, self.id, self.name = server, id, name
        self.path = link.removeprefix(server.url)
        self.api = self.path.replace("/escape/team/", "/api/escape/teams/")

    @property
    def room(self):
        return self.server.http.get(self.api).json()

    def move(self, type, key=None, **fields):
        body = {"move": {"type": type, **fields}, "key": key}
        return self.server.http.post(f"{self.api}/moves", json=body)

    def guess(self, puzzle, text):
        return self.move("guess", puzzle=puzzle, text=text)

    def escape(self):
        for puzzle, text in [("tides", "Neap"), ("flags", "Été"), ("lamp", "Fresnel")]:
            assert self.guess(puzzle, text).status_code == 200


class Event:
    def __init__(self, server, *names, scenario=None, start=True):
        self.server, self.host = server, server.player("Host")
        content = scenario if type(scenario) is bytes else json.dumps(scenario or lighthouse())
        reply = server.http.post("/api/escape/events", content=content, headers=self.host.headers)
        assert reply.status_code == 201, reply.text
        self.id = reply.json()["id"]
        self.api, self.path = f"/api/escape/events/{self.id}", f"/escape/events/{self.id}"
        self.board = f"/escape/board/{self.id}"
        reply = self.add(*names)
        assert reply.status_code == 201, reply.text
        self.teams = [Team(server, **each) for each in reply.json()["teams"]]
        if start and names:
            assert self.move("start").status_code == 200

    def add(self, *names, key=None):
        return self.host.post(f"{self.api}/teams", names=names, key=key)

    def move(self, type, team=None, **fields):
        move = {"type": type, **fields}
        return self.host.post(f"{self.api}/moves", move=move, team=team and team.id)
