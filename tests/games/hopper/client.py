"""A FairHopper client that knows nothing of Parlour, and checks the shape of all that it gets."""

import json
from collections import deque
from uuid import UUID

STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def at(cell):
    return {"x": cell[0], "y": cell[1]}


def cell_of(thing):
    return thing["position"]["x"], thing["position"]["y"]


def after(cell, direction):
    return cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1]


def ways_to(goal, width, height, obstacles):
    """For each cell from which `goal` can be reached, the first step of a shortest way."""
    ways, queue = {goal: None}, deque([goal])
    while queue:
        x, y = queue.popleft()
        for direction, (across, down) in STEPS.items():
            cell = x - across, y - down
            on_board = 0 <= cell[0] < width and 0 <= cell[1] < height
            if on_board and cell not in ways and cell not in obstacles:
                ways[cell] = direction
                queue.append(cell)
    return ways


class Racer:
    """Keeps its own account of where it is, and holds each reply to that."""

    def __init__(self, http, name):
        self.http, self.name = http, name
        reply = http.post("/game", json={"player_name": name})
        assert reply.status_code == 200, reply.text
        self.game, self.alias = reply.json(), reply.headers["feed-id"]
        self.id, self.cell = self.game["player"]["id"], cell_of(self.game["player"])
        self.moves = self.attempts = 0
        width, height = self.game["board"]["width"], self.game["board"]["height"]
        self.goal = width // 2, height // 2
        assert str(UUID(self.id)) == self.id
        assert self.cell[0] in (0, width - 1) or self.cell[1] in (0, height - 1)
        assert self.game == {
            "board": {"width": width, "height": height},
            "destination": {"position": at(self.goal)},
            "player": self.player,
        }

    @property
    def player(self):
        return {
            "id": self.id,
            "name": self.name,
            "position": at(self.cell),
            "move_count": self.moves,
            "move_attempt_count": self.attempts,
        }

    def shown(self, state):
        return {**self.player, "id": self.alias, "state": state, "active": state != "INACTIVE"}

    def move(self, direction):
        reply = self.http.post(f"/player/{self.id}/move/{direction}")
        self.attempts += reply.status_code in (200, 201, 409)
        if reply.status_code in (200, 201):
            self.cell, self.moves = after(self.cell, direction), self.moves + 1
            assert reply.json() == {"player": self.player}
            assert (reply.status_code == 200) == (self.cell == self.goal)
        else:
            assert reply.json()["detail"]
        return reply.status_code

    def bump_the_edge(self):
        x, y = self.cell
        inside = {"left": x, "up": y, "right": self.game["board"]["width"] - 1 - x, "down": 0}
        return self.move(next(direction for direction in inside if not inside[direction]))

    def approach(self, obstacles=()):
        """Goes to a cell beside the destination, and gives the last step."""
        ways = ways_to(self.goal, *self.game["board"].values(), obstacles)
        while after(self.cell, ways[self.cell]) != self.goal:
            assert self.move(ways[self.cell]) == 201
        return ways[self.cell]

    def arrive(self, obstacles=()):
        assert self.move(self.approach(obstacles)) == 200

    def read(self):
        reply = self.http.get(f"/player/{self.id}")
        assert reply.status_code != 200 or reply.json() == {"player": self.player}
        return reply.status_code

    def buy(self, product_id):
        url = f"/player/{self.id}/product/purchase"
        return self.http.post(url, json={"product_id": product_id})


class Screen:
    def __init__(self, socket):
        self.socket = socket
        name, self.dump = self.receive()
        assert name == "game_dump"

    def receive(self):
        message = json.loads(self.socket.recv(20))
        assert message.keys() == {"message", "data"}
        if message["message"] == "game_dump":
            self.dump = message["data"]
            self._check(self.dump)
        return message["message"], message["data"]

    def _check(self, dump):
        width, height = dump["board"]["width"], dump["board"]["height"]
        goal = at((width // 2, height // 2))
        assert all(0 <= x < width and 0 <= y < height for x, y in self.obstacles)
        layers = [
            ("obstacles", "OBSTACLE", map(at, self.obstacles)),
            ("destination", "DESTINATION", [goal]),
            ("players", "PLAYER", [each["position"] for each in dump["players"]]),
        ]
        assert dump == {
            "board": {"width": width, "height": height},
            "destination": {"position": goal},
            "players": dump["players"],
            "layers": [
                {"name": name, "objects": [{"type": kind, "position": each} for each in positions]}
                for name, kind, positions in layers
            ],
        }

    @property
    def obstacles(self):
        return [cell_of(each) for each in self.dump["layers"][0]["objects"]]

    def sees(self, *players):
        """Reads on until a dump has just these players. Only dumps may come meanwhile."""
        while self.dump["players"] != list(players):
            assert self.receive()[0] == "game_dump"

    def news(self):
        """The next message that is not a dump."""
        while (message := self.receive())[0] == "game_dump":
            pass
        return message
