"""A bot for the grid race. It learns of obstacles by bumping into them, and plans round them.

python examples/hopper_bot.py Ada http://127.0.0.1:8010
"""

import argparse
import sys
import time
from collections import deque
from typing import Any

import httpx

Cell = tuple[int, int]

STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
PAUSE = 0.05
"""Seconds between moves, so that people can watch."""


def ways_to(goal: Cell, board: dict[str, int], blocked: set[Cell]) -> dict[Cell, str]:
    """For each cell, the first step of a shortest way, if no obstacle is still to be found."""
    ways, queue = {goal: ""}, deque([goal])
    while queue:
        x, y = queue.popleft()
        for direction, (across, down) in STEPS.items():
            before = x - across, y - down
            on_board = 0 <= before[0] < board["width"] and 0 <= before[1] < board["height"]
            if on_board and before not in ways and before not in blocked:
                ways[before] = direction
                queue.append(before)
    return ways


def post(http: httpx.Client, path: str, body: object = None) -> httpx.Response:
    """Waits while another racer is picking a prize (423), or if told to slow down (429)."""
    while (reply := http.post(path, json=body)).status_code in (423, 429):
        time.sleep(0.25)
    return reply


def cell_of(thing: Any) -> Cell:
    return thing["position"]["x"], thing["position"]["y"]


def race(http: httpx.Client, name: str) -> str:
    game = post(http, "/game", {"player_name": name}).raise_for_status().json()
    me, goal = f"/player/{game['player']['id']}", cell_of(game["destination"])
    here = cell_of(game["player"])
    blocked: set[Cell] = set()
    ways = ways_to(goal, game["board"], blocked)
    while here != goal:
        time.sleep(PAUSE)
        reply = post(http, f"{me}/move/{ways[here]}")
        if reply.status_code == 403:
            return f"{name} is out: somebody else won."
        if reply.status_code == 409:
            across, down = STEPS[ways[here]]
            blocked.add((here[0] + across, here[1] + down))
            ways = ways_to(goal, game["board"], blocked)
        else:
            here = cell_of(reply.raise_for_status().json()["player"])
    prize = http.get("/products").json()["products"][0]
    post(http, f"{me}/product/purchase", {"product_id": prize["id"]}).raise_for_status()
    return f"{name} won {prize['name']}. Obstacles met: {len(blocked)}."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Races once in the grid race.")
    parser.add_argument("name", nargs="?", default="Hopper", help="default: %(default)s")
    parser.add_argument(
        "url", nargs="?", default="http://127.0.0.1:8010", help="default: %(default)s"
    )
    given = parser.parse_args()
    with httpx.Client(base_url=given.url, trust_env=False) as client:
        try:
            print(race(client, given.name))
        except httpx.TransportError as error:
            sys.exit(f"Cannot reach {given.url}: {error}")
        except httpx.HTTPStatusError as error:
            sys.exit(f"The server refused: {error.response.text}")
