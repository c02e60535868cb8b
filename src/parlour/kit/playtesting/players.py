"""Finds a playtest's bots, and makes them think by iterations and not by the clock."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.bots import Bot, Search, Turn, find_bot
from parlour.bots.turn import at_random
from parlour.engine import Game, Move, tag_of

ROLLOUT = "rollout"
"""The name of the bot that makes whichever move the game's `rollout` suggests."""


def bot_for(named: str | Bot, game: Game[Any], original: Game[Any]) -> Bot:
    """Gives a bot for `game`, which is `original` or another copy of its rules."""
    if named == ROLLOUT and game.rollout and ROLLOUT not in game.bots:
        named = Search(iterations=1)
    bot = find_bot(named, game) if isinstance(named, str) else named
    if isinstance(bot, Search):
        return replace(bot, timed=False, clock=_stopped_clock)
    is_the_games = bot is at_random or (isinstance(named, str) and named in game.bots)
    return bot if game is original or is_the_games else _translating(bot, original)


def name_of(bot: str | Bot) -> str:
    if isinstance(bot, Search) and bot.iterations == 1:
        return "search (1 iteration)"
    if isinstance(bot, Search):
        return f"search ({bot.iterations:,} iterations)" if bot.iterations else "search"
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def _stopped_clock() -> float:
    return 0.0


def _translating(bot: Bot, original: Game[Any]) -> Bot:
    """A bot from outside the rules knows the original's classes, so it is shown those."""
    kinds = {tag_of(kind): kind for kind in original.moves}

    def translated(move: Move) -> Move:
        with suppress(KeyError, msgspec.ValidationError):
            return msgspec.convert(msgspec.to_builtins(move), kinds[tag_of(type(move))])
        return move

    def play(turn: Turn) -> Move:
        legal = tuple(map(translated, turn.legal))
        move = bot(replace(turn, legal=legal))
        if move in legal:
            return turn.legal[legal.index(move)]
        return turn.read(msgspec.to_builtins(move)) or move

    return play
