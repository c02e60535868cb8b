"""Rematches: another table on the same terms, for the same people."""

from typing import Any

from msgspec.structs import replace

from parlour.engine import Game
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.retry_keys import receipt_for
from parlour.hall.errors import Forbidden
from parlour.hall.features import NewTable
from parlour.hall.features.rematches import (
    CloseRematch,
    Kept,
    KeptSeat,
    OfferRematch,
    check_rematch,
)
from parlour.hall.ids import Ids
from parlour.hall.lobby.making import Lobby, run_by
from parlour.hall.lobby.terms import chosen_in, terms_for
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.store.players import Player
from parlour.store.receipts import Receipt


class Rematches:
    def __init__(self, lobby: Lobby, queue: Queue, settings: Settings, ids: Ids) -> None:
        self._lobby, self._ask, self._settings, self._ids = lobby, queue.ask, settings, ids

    async def ask(self, match_id: str, player: Player, key: str | None = None) -> Update:
        """The first to ask makes a private table on the same terms, and the others join it."""
        receipt = receipt_for(player.id, match_id, key, "Rematch")
        old = (await self._lobby.look(match_id)).table
        new = await self._lobby.retry_keys.once(receipt, lambda: self._seat(old, player, receipt))
        table = new.table
        if new.repeat and table.status == "open" and table.terms.made_by == player.id:
            # The first try may have been cut short before it told the others.
            await self._ask(match_id, OfferRematch(table.id, _name_at(old, player)))
        return new

    async def _seat(self, old: Table, player: Player, receipt: Receipt | None) -> Update:
        check_rematch(old, player.id)
        new_id, lobby = await self._new_id(old, player, receipt), self._lobby
        game = lobby.game_named(old.game_name)
        if old.is_a_party and not old.is_run_by(player.id):
            if Kept.of(old).rematch != new_id:
                raise Forbidden("not_the_host", "The host opens the next game.")
            return await lobby.seat(new_id, player, receipt)
        if old.is_a_party:
            # It has room for newcomers, and starts when its host chooses.
            terms = self._terms_like(old, game, game.seats[-1], [])
            terms = run_by(player, terms, stands=old.terms.maker_stands)
            async with lobby.one_deal_at_a_time(player.id):
                await lobby.open_next(old, new_id, game, terms, player, [], receipt)
            return await lobby.retry_keys.answer_with(new_id, receipt)
        terms, bots = self._moved_up(old, game)
        async with lobby.one_deal_at_a_time(player.id):
            await lobby.open_table(new_id, game, run_by(player, terms), player, bots, receipt)
        await self._ask(old.id, OfferRematch(new_id, _name_at(old, player)))
        joined = await lobby.retry_keys.once(receipt, lambda: lobby.seat(new_id, player, receipt))
        if joined.table.status != "open" and Kept.of(joined.table).rematch_of:
            await self._ask(old.id, CloseRematch.of(joined.table))
        return joined

    def _moved_up(self, old: Table, game: Game[Any]) -> tuple[Terms, list[str]]:
        """Gives the terms and the bots. Everyone moves up a seat, so another has the first move."""
        seats = [seat for _, seat in sorted(old.seats.items())]
        bots = [seat.bot for seat in seats if seat.bot and not seat.holder]
        count = len(seats) if len(seats) in game.seats else old.terms.seats
        places = {
            seat.holder: KeptSeat(number, seat.name)
            for number, seat in enumerate([*seats[1:], seats[0]][:count])
            if seat.holder and count > 1 and seat.holder not in old.terms.removed
        }
        terms = replace(self._terms_like(old, game, count, bots), places=places)
        follows = old.id if len(places) > 1 else None
        return replace(terms, rematch_of=follows, removed=old.terms.removed), bots

    def _terms_like(self, old: Table, game: Game[Any], seats: int, bots: list[str]) -> Terms:
        chosen = chosen_in(old.terms) | {"private": True}
        asked = NewTable(game.name, seats, old.terms.options, bots, **chosen)
        return terms_for(game, asked, self._settings)

    async def _new_id(self, old: Table, player: Player, receipt: Receipt | None) -> str:
        """It is the same for all who ask, until that table has closed or its match is over."""
        has_company = any(x.is_player and x.holder != player.id for x in old.seats.values())
        if receipt and not (old.is_a_party or has_company):
            return self._ids.derived("rematch", old.id, receipt.key)
        offered = Kept.of(old).rematch
        if offered is None:
            return self._ids.derived("rematch", old.id)
        is_over = (await self._lobby.look(offered)).table.status == "done"
        return self._ids.derived("rematch", old.id, offered) if is_over else offered


def _name_at(table: Table, player: Player) -> str:
    return next((x.name for x in table.seats.values() if x.holder == player.id), player.name)
