"""Clients of the games that are played through the API. Each plays one match after another."""

import asyncio
import random
from collections.abc import Callable
from typing import Any

from faults.client import Client, Player, Surprise
from faults.holdem import TERMS
from faults.notes import Json

_COMMON_FIRST = "etaoinsrhldcumfpgwybvkxjqz0123456789"
_MOST_MOVES = 60


def _any_move(match: Json) -> Json:
    return dict(random.choice(match["legal"]))


def _hoard(match: Json) -> Json:
    """Takes tokens until some must go back, which is when Splendor has a step to undo."""
    takes = [move for move in match["legal"] if move["type"].startswith("take")]
    return dict(random.choice(takes or match["legal"]))


def _likely_letter(match: Json) -> Json:
    """Wins often enough that payouts are put to the test."""
    return dict(min(match["legal"], key=lambda move: _COMMON_FIRST.index(move["letter"].lower())))


def _answer_or_walk(match: Json) -> Json:
    walk = {"type": "walk"}
    return walk if walk in match["legal"] and random.random() < 0.7 else _any_move(match)


async def _play(
    client: Client, game: str, people: int, choose: Callable[[Json], Json] | None, **terms: Any
) -> None:
    players = [await Player.new(client) for _ in range(people)]
    while not client.stopping:
        match = await players[0].create(game, **terms)
        for player in players[1:]:
            match = await player.join(match)
        try:
            match = await _to_the_end(client, players, match, choose)
        finally:
            for player in players:
                await player.hang_up()
        if not match["result"]:
            raise Surprise(f"Match {match['id']} is {match['status']}, and has no result.")
        for seat, player in enumerate(players):
            payout = match["result"].get("payouts", {}).get(str(seat), 0)
            client.notes.chips[player.id] += payout - match.get("stake", 0)


async def _to_the_end(
    client: Client, players: list[Player], match: Json, choose: Callable[[Json], Json] | None
) -> Json:
    by_socket = random.random() < 0.5
    while match["status"] == "playing":
        await client.think()
        seat = match["waiting"][0]["seat"]
        if client.stopping or match["seq"] > _MOST_MOVES:
            match = await players[0].resign(match)
        elif choose is None:
            await asyncio.sleep(0.5)
            match = await players[0].look(match)
        elif seat >= len(players):  # A bot's turn.
            match = await players[0].look(match)
        elif seat != match["seat"]:
            match = await players[seat].look(match)
        elif match["can_undo"] and random.random() < 0.5:
            match = await players[seat].undo(match)
        else:
            match = await players[seat].move(match, choose(match), by_socket)
    return match


async def hangman(client: Client) -> None:
    await _play(client, "hangman", 1, _likely_letter, options={"tier": "long", "bet": 37})


async def trivia(client: Client) -> None:
    await _play(client, "trivia", 1, _answer_or_walk, options={"bet": 113})


async def trivia_left_to_the_clock(client: Client) -> None:
    await _play(client, "trivia", 1, None, options={"tier": "hard", "bet": 10})


async def tictactoe(client: Client) -> None:
    await _play(client, "tictactoe", 2, _any_move)


async def splendor(client: Client) -> None:
    await _play(client, "splendor", 1, _hoard, seats=2, bots=["random"])


async def holdem(client: Client) -> None:
    """Three people come and go at one table after another."""
    players = [await Player.new(client) for _ in range(3)]
    brought = sum(client.notes.chips.pop(player.id) for player in players)
    client.notes.circles[tuple(player.id for player in players)] = brought
    while not client.stopping:
        match = await players[1].join(await players[0].create("holdem", options=TERMS))
        while match["status"] == "playing":
            await client.think()
            match = await (player := random.choice(players)).look(match)
            is_closing = client.stopping or match["seq"] > _MOST_MOVES
            if match["seat"] is None:
                match = match if is_closing else await player.join(match)
            elif is_closing or (random.random() < 0.1 and len(match["players"]) > 2):
                match = await player.leave(match)
            elif any("name" in each for each in match["waiting"]):
                match = await player.move(match, _any_move(match), by_socket=False)
