"""Finds bots by name or in a file."""

import runpy
import sys
from pathlib import Path
from typing import Any, cast

from parlour.bots.search import Search
from parlour.bots.turn import Bot, at_random
from parlour.engine import Game, share_rules_found_by_path

_BUILT_IN: dict[str, Bot] = {"random": at_random, "search": Search()}

BOT_NAMES = tuple(_BUILT_IN)
"""The names of the bots that any table accepts: `random` and `search`."""

TIMED_SEARCH = "timed-search"
"""What `search` is at a table, where there is no seed to be true to."""


class UnknownBot(LookupError):
    """No bot has that name, and no file at that path defines it."""


def find_bot(name: str, game: Game[Any] | None = None) -> Bot:
    """Returns the bot that has this name, or raises `UnknownBot`.

    The name is one of the game's own, one of `BOT_NAMES`, `timed-search`, or `FILE:NAME`. The last
    runs that file with no sandbox, so never pass a stranger's words.
    """
    named = _BUILT_IN | {TIMED_SEARCH: Search(timed=True)} | (game.bots if game else {})
    if name in named:
        return named[name]
    file, _, attribute = name.rpartition(":")
    if not file:
        raise UnknownBot(
            f"There is no bot called {name!r}. Choose {', '.join(named)} or FILE:NAME."
        )
    if not Path(file).is_file():
        raise UnknownBot(f"There is no file called {file!r}.")
    if (folder := str(Path(file).resolve().parent)) not in sys.path:
        sys.path.append(folder)  # So that it can import the modules beside it, as a script can.
    share_rules_found_by_path()
    bot = runpy.run_path(file).get(attribute)
    if not callable(bot):
        raise UnknownBot(f"{file} does not define a function called {attribute!r}.")
    return cast(Bot, bot)
