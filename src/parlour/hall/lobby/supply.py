"""Runs a game's provider, and lends it settings and stored content."""

import asyncio
import secrets
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from parlour.engine import watchdog
from parlour.engine.errors import InvalidSetup
from parlour.engine.game import Game
from parlour.flows.errors import FlowError
from parlour.hall.dispatch.slow_lane import SlowLane
from parlour.hall.errors import Refused, rules_failed
from parlour.hall.lobby.shelves import Shelves
from parlour.hall.settings import Settings
from parlour.hall.tables.changes import met_by
from parlour.hall.tables.commands import Dealing
from parlour.store.database import Database, Unavailable

T = TypeVar("T")

PROVIDER_SECONDS = 30


class _Supply:
    def __init__(
        self,
        shelves: Shelves,
        settings: Settings,
        game: Game[Any],
        options: Any,
        players: list[str],
    ) -> None:
        self._shelves, self._game, self._players = shelves, game.name, players
        self.options = options
        self.settings = settings.of_game(game)
        self.rake_percent = settings.rake_percent
        self.max_payout = settings.max_payout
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
        drawn = await self._shelves.draw(
            self._game, names, count, built_in.keys(), self._players, self.drawn
        )
        self.drawn += drawn
        return {
            key: built_in[key] if body is None else msgspec.json.decode(body, type=kind)
            for key, body in drawn.items()
        }


def plain_dealing(house: object = None) -> Dealing:
    """A new secret seed, and the house's input if the caller has it."""
    return Dealing(secrets.token_hex(32), house)


class Dealer:
    def __init__(self, database: Database, settings: Settings, lane: SlowLane) -> None:
        self._shelves, self._settings, self._lane = Shelves(database), settings, lane
        self._ran_away: set[str] = set()
        """Games whose provider had to be interrupted the last time."""

    async def dealing_for(self, game: Game[Any], options: Any, players: list[str]) -> Dealing:
        if game.provider is None:
            return plain_dealing()
        try:
            async with (
                self._lane.turn() if game.name in self._ran_away else nullcontext(),
                asyncio.timeout(PROVIDER_SECONDS) as limit,
            ):
                dealing = await self._provide(game, options, players)
        except InvalidSetup as error:
            raise Refused(422, error.code, error.message) from None
        except (Unavailable, asyncio.CancelledError, GeneratorExit):
            raise
        except BaseException as error:
            if isinstance(error, watchdog.Runaway):
                self._ran_away.add(game.name)
            late = FlowError(f"It gave nothing within {PROVIDER_SECONDS} seconds.")
            where = f"the provider of {game.name}"
            raise rules_failed(where, late if limit.expired() else error) from None
        self._ran_away.discard(game.name)
        return dealing

    @watchdog.entry
    async def _provide(self, game: Game[Any], options: Any, players: list[str]) -> Dealing:
        assert game.provider is not None
        supply = _Supply(self._shelves, self._settings, game, game.read_options(options), players)
        house = msgspec.to_builtins(await game.provider(supply))
        return replace(plain_dealing(house), met=met_by(players, supply.drawn, 1))
