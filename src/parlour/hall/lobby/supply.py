"""Runs a game's provider, and lends it settings and stored content."""

import random
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from parlour.engine.errors import InvalidSetup
from parlour.engine.game import Game
from parlour.hall.errors import Refused, rules_failed
from parlour.hall.settings import Settings
from parlour.hall.tables.changes import met_by
from parlour.hall.tables.commands import Dealing
from parlour.store import content
from parlour.store.database import Database, Unavailable

T = TypeVar("T")

_random = random.SystemRandom()


class _Supply:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        game: Game[Any],
        options: Any,
        players: list[str],
    ) -> None:
        self._database, self._game, self._players = database, game.name, players
        self.options = options
        self.settings = settings.of_game(game)
        self.rake_percent = settings.rake_percent
        self.drawn: list[str] = []

    async def draw(
        self,
        collections: str | Sequence[str],
        count: int,
        kind: type[T],
        built_in: Mapping[str, T] | None = None,
    ) -> dict[str, T]:
        names = [collections] if isinstance(collections, str) else collections
        built_in = built_in or {}
        keys, met = await self._database.read(
            content.keys_and_met(self._game, names, self._players)
        )
        pool = list(keys | built_in.keys())
        _random.shuffle(pool)
        met.update(self.drawn)
        drawn = sorted(pool, key=met.__getitem__)[:count]
        self.drawn += drawn
        wanted = [key for key in drawn if key not in built_in]
        bodies = await self._database.read(content.bodies(self._game, wanted))
        return {
            key: built_in[key] if key in built_in else msgspec.json.decode(bodies[key], type=kind)
            for key in drawn
        }


def plain_dealing(house: object = None) -> Dealing:
    """A new secret seed, and the house's input if the caller has it."""
    return Dealing(secrets.token_hex(32), house)


async def dealing_for(
    database: Database, settings: Settings, game: Game[Any], options: Any, players: list[str]
) -> Dealing:
    if game.provider is None:
        return plain_dealing()
    try:
        supply = _Supply(database, settings, game, game.read_options(options), players)
        house = await game.provider(supply)
        return replace(
            plain_dealing(msgspec.to_builtins(house)), met=met_by(players, supply.drawn, 1)
        )
    except InvalidSetup as error:
        raise Refused(422, error.code, error.message) from None
    except Unavailable:
        raise
    except Exception as error:
        raise rules_failed(f"the provider of {game.name}", error) from None
