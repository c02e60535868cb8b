"""The bots that a server offers: Parlour's, each game's own, and the host's."""

import re
from functools import cache
from typing import Any

from parlour.bots import BOT_NAMES, Bot, UnknownBot, find_bot
from parlour.bots.finding import TIMED_SEARCH
from parlour.engine import BOT_NAME, Game, Text
from parlour.hall.errors import Invalid
from parlour.hall.settings import InvalidSettings, Settings
from parlour.wording import bot_title

_OUR_TITLES = Text("Random bot"), Text("Search bot")
"""They are named here so that the site's catalogue has them."""


class Roster:
    def __init__(self, settings: Settings, games: dict[str, Game[Any]]) -> None:
        self._hosts_own: dict[tuple[str | None, str], str] = {}
        """`FILE:FUNCTION`, by game and name. None stands for every game."""
        for given in settings.bot:
            found = re.fullmatch(rf"(?:([\w-]+)/)?({BOT_NAME})=(.+:\w+)", given)
            if found is None:
                raise InvalidSettings(f"Write a bot as NAME=FILE:FUNCTION, and not as {given!r}.")
            game, name, source = found.groups()
            if name in BOT_NAMES:
                raise InvalidSettings(f"There is a bot called {name} already. Choose another name.")
            if games and game is not None and game not in games:
                raise InvalidSettings(f"The bot {name} is for {game}, which is not served here.")
            self._hosts_own[game, name] = source

    def check(self) -> None:
        """Loads the host's bots, so that a mistake stops the start and not somebody's match."""
        for (_, name), source in self._hosts_own.items():
            try:
                _from_a_file(source)
            except UnknownBot as error:
                raise InvalidSettings(f"The bot {name} will not do. {error}") from None

    def offered(self, game: Game[Any]) -> dict[str, str]:
        """What pages call each bot, by its name. A game's own take the place of Parlour's."""
        return {name: bot_title(name) for name in (*(game.bots or BOT_NAMES), *self._for(game))}

    def names(self, game: Game[Any]) -> list[str]:
        return [*dict.fromkeys((*game.bots, *BOT_NAMES, *self._for(game)))]

    def require(self, game: Game[Any], name: str) -> None:
        if name not in (names := self.names(game)):
            raise Invalid("bad_bots", f"The bots here are {', '.join(names)}.")

    def source_of(self, game: Game[Any], name: str) -> str:
        """Gives what `load` takes. At a table, `search` thinks for the time that it is given."""
        timed = {} if "search" in game.bots else {"search": TIMED_SEARCH}
        return (timed | self._for(game)).get(name, name)

    def _for(self, game: Game[Any]) -> dict[str, str]:
        """One that is for this game alone takes the place of one for every game."""
        own = self._hosts_own.items()
        return {
            name: x for wanted in (None, game.name) for (only, name), x in own if only == wanted
        }


def load(source: str, game: Game[Any]) -> Bot:
    return _from_a_file(source) if ":" in source else find_bot(source, game)


@cache
def _from_a_file(source: str) -> Bot:
    return find_bot(source)
