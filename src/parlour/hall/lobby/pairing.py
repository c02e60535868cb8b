"""Quick matches: seats someone with whoever is waiting for the same, or else opens a table."""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Game
from parlour.hall.dispatch.retry_keys import receipt_for
from parlour.hall.errors import Conflict, Forbidden, Refused, busy
from parlour.hall.features import NewTable
from parlour.hall.features.listing import is_for_strangers
from parlour.hall.ids import Ids
from parlour.hall.lobby.listing import Listing
from parlour.hall.lobby.making import Lobby
from parlour.hall.lobby.terms import chosen_in, terms_for
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.store import lobby
from parlour.store.database import Database
from parlour.store.players import Player
from parlour.store.receipts import Receipt

_MOST_TRIES = 200
_OWN_FAULT = ("not_enough_chips", "too_many_matches", "leaving", "key_reused")
QUICK_CLOCK = 60.0
"""Seconds for each turn of a quick match, unless the game's options give its own."""


class QuickMatch(Struct, frozen=True, forbid_unknown_fields=True):
    game: str
    seats: int | None = None
    options: dict[str, Any] | None = None
    key: str | None = None


class Pairing:
    """Each kind of quick match has numbered tables, whose ids every node works out alike. So those
    who ask at once all try the same table, and the database decides who gets its seats.
    """

    def __init__(
        self, database: Database, lobby: Lobby, listing: Listing, settings: Settings, ids: Ids
    ) -> None:
        self._database, self._lobby, self._listing = database, lobby, listing
        self._settings, self._ids = settings, ids

    async def seat(self, player: Player, asked: QuickMatch) -> Update:
        receipt = receipt_for(player.id, "quick", asked.key, asked.game)
        return await self._lobby.retry_keys.once(
            receipt, lambda: self._seat(player, asked, receipt)
        )

    async def _seat(self, player: Player, asked: QuickMatch, receipt: Receipt | None) -> Update:
        game = self._lobby.game_named(asked.game)
        terms = quick_terms(game, asked.seats, asked.options, self._settings)
        if terms.seats < 2:
            return await self._lobby.create(
                player, NewTable(game.name, 1, asked.options, key=asked.key)
            )
        kind = _kind_of(game.name, terms)
        most = self._settings.unfinished_matches
        for own in await self._listing.of_player(player.id, "unfinished", game.name, None, most):
            if own.table.free_seats and _kind_of(game.name, own.table.terms) == kind:
                return await self._lobby.retry_keys.answer_with(own.table.id, receipt)
        for table in await self._listing.joinable(game):
            if is_for_strangers(table) and _kind_of(game.name, table.terms) == kind:  # noqa: SIM102
                if joined := await self._join(table, player, receipt):
                    return joined
        for _ in range(_MOST_TRIES):
            number = await self._database.read(lobby.quick_number(kind))
            match_id = self._ids.derived("quick", kind, str(number))
            table = (await self._lobby.open_table(match_id, game, terms, player, [], receipt)).table
            if table.seat_of(player.id) is not None:
                if table.free_seats:
                    return await self._lobby.retry_keys.answer_with(match_id, receipt)
            elif table.free_seats and await self._listing.is_attended(table):  # noqa: SIM102
                if joined := await self._join(table, player, receipt):
                    return joined
            await self._database.write(lobby.pass_quick_number(kind, number))
        raise busy()

    async def _join(self, table: Table, player: Player, receipt: Receipt | None) -> Update | None:
        try:
            return await self._lobby.seat(table.id, player, receipt)
        except Refused as refusal:
            if not isinstance(refusal, Forbidden | Conflict) or refusal.code in _OWN_FAULT:
                raise
            return None  # It is full, over or locked, or its rules take nobody just now.


def quick_terms(
    game: Game[Any], seats: int | None, options: dict[str, Any] | None, settings: Settings
) -> Terms:
    """Gives the terms of a quick match. It has a clock, since a stranger may simply walk away."""
    if seats is None:
        seats = next((count for count in game.seats if count > 1), None)
    terms = terms_for(game, NewTable(game.name, seats, options), settings)
    return replace(terms, quick=True, clock=chosen_in(terms)["clock"] or QUICK_CLOCK)


def _kind_of(game: str, terms: Terms) -> str:
    """A listed table whose host chose no clock will do for a quick match too."""
    chosen = chosen_in(terms)
    chosen["clock"] = float(chosen["clock"] or QUICK_CLOCK)
    same = game, terms.seats, terms.options, terms.stake, chosen
    text = msgspec.json.encode(same, order="sorted")
    return hashlib.sha256(text).hexdigest()[:24]
