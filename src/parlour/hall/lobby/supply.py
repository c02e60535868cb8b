"""Runs a game's provider or its menu, and lends it settings, stored content and drafts."""

import asyncio
import copy
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from parlour.engine import Game, InvalidSetup, watchdog
from parlour.flows.errors import FlowError
from parlour.hall.drafts.draft import Draft
from parlour.hall.drafts.lending import Lending
from parlour.hall.errors import Invalid, rules_failed
from parlour.hall.features.seating import Dealing
from parlour.hall.lobby.shelves import Shelves
from parlour.hall.settings import Settings
from parlour.hall.table.changes import met_by
from parlour.hall.table.terms import Terms
from parlour.store import owners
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
        player: str | None,
        sees_files: bool,
        lending: Lending,
    ) -> None:
        self.player, self._sees_files, self._lending = player, sees_files, lending
        self._shelves, self._game, self._players = shelves, game.name, players
        self._owner = game.name
        """The game whose content is drawn. What is met is always noted under the one played."""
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
        *,
        among: Collection[str] | None = None,
    ) -> dict[str, T]:
        built_in = built_in or {}
        met = await self._shelves.met(self._game, self._players)
        met.update(self.drawn)
        drawn = await self._shelves.draw(
            self._owner, _names(collections), count, built_in.keys(), met, among
        )
        self.drawn += drawn
        return {
            key: built_in[key] if body is None else msgspec.json.decode(body, type=kind)
            for key, body in drawn.items()
        }

    async def keys_by(
        self, collections: str | Sequence[str], field: str
    ) -> Mapping[str, Sequence[str]]:
        return await self._shelves.keys_by(self._owner, _names(collections), field)

    async def files(self) -> Mapping[str, Sequence[str]]:
        return await self._shelves.files(self._owner) if self._sees_files else {}

    async def drafts(self) -> Sequence[Draft]:
        return await self._lending.list()

    async def draft(self, id: str) -> Draft | None:
        return await self._lending.get(id)

    def of(self, game: str) -> "_Supply":
        other = copy.copy(self)  # It shares `drawn`, so that its draws count as met too.
        other._owner = game
        return other


def _names(collections: str | Sequence[str]) -> tuple[str, ...]:
    return (collections,) if isinstance(collections, str) else (*collections,)


def plain_dealing(house: object = None) -> Dealing:
    """A new secret seed, and the house's input if the caller has it."""
    return Dealing(secrets.token_hex(32), house)


class Dealer:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._shelves, self._settings, self._database = Shelves(database), settings, database

    async def dealing_for(
        self, game: Game[Any], terms: Terms, players: list[str], table: str, *, is_new: bool
    ) -> Dealing:
        """`table` is the table's id. It `is_new` if it is being opened, and not dealt again."""
        if game.provider is None:
            return plain_dealing()
        lending = Lending(self._database, game.name, terms.made_by, None if is_new else table)
        dealing = await self._guarded(
            game, "provider", lambda: self._provide(game, terms, players, lending)
        )
        await lending.keep_for(table)
        return replace(dealing, is_private=lending.has_lent)

    async def menu_of(self, game: Game[Any], player: str | None) -> object:
        """What the game's set-up form may offer. None if it has no `menu`."""
        if game.menu is None:
            return None
        return await self._guarded(game, "menu", lambda: self._menu(game, player))

    async def _guarded(self, game: Game[Any], part: str, work: Callable[[], Awaitable[T]]) -> T:
        where = f"the {part} of {game.name}"
        try:
            async with asyncio.timeout(PROVIDER_SECONDS) as limit:
                return await work()
        except InvalidSetup as error:
            raise Invalid(error.code, error.message) from None
        except (Unavailable, asyncio.CancelledError, GeneratorExit):
            raise
        except BaseException as error:
            late = FlowError(f"It gave nothing within {PROVIDER_SECONDS} seconds.")
            raise rules_failed(where, late if limit.expired() else error) from None

    @watchdog.entry
    async def _provide(
        self, game: Game[Any], terms: Terms, players: list[str], lending: Lending
    ) -> Dealing:
        assert game.provider is not None
        options, maker = game.read_options(terms.options), terms.made_by
        # A table that no player made is a plugin's, and so the server's own.
        sees_files = maker is None or await self._database.read(owners.is_owner(maker))
        supply = _Supply(
            self._shelves, self._settings, game, options, players, maker, sees_files, lending
        )
        house = msgspec.to_builtins(await game.provider(supply))
        return replace(plain_dealing(house), met=met_by(players, supply.drawn, 1))

    @watchdog.entry
    async def _menu(self, game: Game[Any], player: str | None) -> object:
        assert game.menu is not None
        sees_files = player is not None and await self._database.read(owners.is_owner(player))
        lending = Lending(self._database, game.name, player)
        supply = _Supply(self._shelves, self._settings, game, None, [], player, sees_files, lending)
        return msgspec.to_builtins(await game.menu(supply))
