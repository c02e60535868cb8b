"""Plays any bundled game over the API, for making a stored database and for playing one on."""

import random
import time

CALM = ("buy", "take_three", "take_two", "check", "call", "vote")
"""Kinds of move that bring a match towards its end, the best first."""


def act(player, match_id, what, **body):
    reply = player.post(f"/api/matches/{match_id}/{what}", **body)
    assert reply.is_success, f"{player.name} could not {what}: {reply.text}"
    return reply


def move(player, match_id, type, **fields):
    return act(player, match_id, "moves", move={"type": type, **fields})


def pick(match, rng, kinds=CALM):
    """Gives a move for a seat that is being waited for, and otherwise None."""
    own = [each for each in match["waiting"] if each["seat"] == match["seat"]]
    if not own or not match["legal"]:
        return None
    liked = ([each for each in match["legal"] if each["type"] == kind] for kind in kinds)
    return rng.choice(next(filter(None, liked), match["legal"]))


def go_round(match_id, players, rng, kinds=CALM):
    """Lets each player make a move if it is their turn, and gives the match as last seen."""
    for player in players:
        match = player.match(match_id)
        if chosen := pick(match, rng, kinds):
            reply = player.post(f"/api/matches/{match_id}/moves", move=chosen, seq=match["seq"])
            # A deadline may come between the look and the move.
            assert reply.is_success or reply.json()["code"] in ("stale", "late"), reply.text
    return match


def play(match_id, players, until=lambda match: match["status"] == "done", kinds=CALM):
    """Plays until the condition holds, which by default is the end of the match."""
    rng, deadline = random.Random(1), time.monotonic() + 120
    while not until(match := go_round(match_id, players, rng, kinds)):
        assert time.monotonic() < deadline, f"The match has stuck: {match}"
    return match
