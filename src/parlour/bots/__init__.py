"""A bot is a player that is a program. [Bots](bots.md) shows how to write and measure one."""

from parlour.bots.finding import BOT_NAMES, UnknownBot, find_bot
from parlour.bots.search import Search
from parlour.bots.turn import Bot, CannotImagine, NoMove, Turn, choose

__all__ = [
    "BOT_NAMES",
    "Bot",
    "CannotImagine",
    "NoMove",
    "Search",
    "Turn",
    "UnknownBot",
    "choose",
    "find_bot",
]
