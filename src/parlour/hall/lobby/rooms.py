"""Opens a room's next table: a rematch, or any game that its host picks."""

from collections.abc import Awaitable
from typing import Any

from msgspec.structs import replace

from parlour.engine import Game
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.retry_keys import receipt_for, with_receipt
from parlour.hall.errors import Conflict, Forbidden, busy
from parlour.hall.features import NewTable, news_of, rooms, rooms_own, seating
from parlour.hall.features.leaving import GiveWay
from parlour.hall.features.rematches import check_rematch, is_a_rematch, places_after
from parlour.hall.features.rooms import MovedOn, RoomCommand
from parlour.hall.ids import Ids
from parlour.hall.lobby.codes import Codes
from parlour.hall.lobby.making import Lobby
from parlour.hall.lobby.terms import chosen_in, digest_of, terms_for
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.players import Player
from parlour.store.receipts import Receipt

_MOST_TRIES = 10


class Rooms:
    """A table's id comes from that of the one before, so a room never forks, whoever asks where."""

    def __init__(
        self, lobby: Lobby, queue: Queue, settings: Settings, ids: Ids, codes: Codes
    ) -> None:
        self._lobby, self._ask, self._keys = lobby, queue.ask, lobby.retry_keys
        self._settings, self._ids, self._codes = settings, ids, codes

    async def latest(self, table: Table) -> Table:
        while (offer := rooms.Kept.of(table).offer) and (
            later := await self._lobby.find(offer.match_id)
        ):
            table = later.table
        return table

    async def open_next(self, player: Player, asked: NewTable) -> Update:
        """Opens the table that the host asks for, in place of any that has not started."""
        assert asked.after is not None
        receipt = receipt_for(player.id, "after", asked.key, digest := digest_of(asked))

        async def act() -> Update:
            old = (await self._lobby.look(asked.after or "")).table
            Viewer.of(latest := await self.latest(old), player.id).require_host()
            game = self._lobby.game_named(asked.game)
            terms = terms_for(game, asked, self._settings)
            terms = replace(terms, asked_as=digest, maker_stands=not asked.seated)
            if old.status != "done":
                raise Conflict("not_finished", "The room's next table follows a finished match.")
            for tries in range(_MOST_TRIES):
                made_as = seating.Kept.of(latest).asked_as, latest.terms.made_by
                # With no key, the same request is a repeat only while its table is open.
                if made_as == (digest, player.id) and (tries or receipt or latest.status == "open"):
                    return await self._keys.answer_with(latest.id, receipt)
                if latest.status != "done":
                    latest = (await self._ask(latest.id, GiveWay(player.id))).table
                Viewer.of(latest, player.id).require_host()
                latest = await self._open(old, latest, game, terms, player, asked.bots, receipt)
            raise busy()

        return await self._making_it_known(self._keys.once(receipt, act))

    async def rematch(self, match_id: str, player: Player, key: str | None = None) -> Update:
        """The first to ask makes a private table on the same terms, and the others join it."""
        receipt = receipt_for(player.id, match_id, key, "Rematch")

        async def act() -> Update:
            old = (await self._lobby.look(match_id)).table
            check_rematch(old, player.id)
            latest = await self.latest(old)
            if player.id in rooms.kept_out_of(latest):
                raise Forbidden("removed", "The host has removed you from this room.")
            if latest.status == "done":
                latest = await self._open_a_rematch(old, latest, player, receipt)
            if not is_a_rematch(rooms.offer_of(latest), old):
                raise Conflict("no_rematch", "The room has gone on to another game, or stake.")
            if latest.terms.maker_stands and latest.is_run_by(player.id):
                return await self._keys.answer_with(latest.id, receipt)
            return await self._keys.once(
                receipt, lambda: self._lobby.seat(latest.id, player, receipt)
            )

        return await self._making_it_known(self._keys.once(receipt, act))

    async def command(
        self, match_id: str, command: RoomCommand, receipt: Receipt | None, asked: Awaitable[Update]
    ) -> Update:
        """Waits for a command that was `asked` of a table, and passes it on if the room has."""
        try:
            return await asked
        except MovedOn:
            old = (await self._lobby.look(match_id)).table
        Viewer.of(latest := await self.latest(old), command.holder).require_host()
        passed_on = with_receipt(command.passed_on(old, latest), receipt)
        now = await self._keys.once(receipt, lambda: self._ask(latest.id, passed_on))
        return await self._ask(match_id, news_of(now.table))

    async def _open_a_rematch(
        self, old: Table, latest: Table, player: Player, receipt: Receipt | None
    ) -> Table:
        game = self._lobby.game_named(old.game_name)
        if (old.is_a_party or latest.is_a_party) and not latest.is_run_by(player.id):
            raise Forbidden("not_the_host", "The host opens the next game.")
        if not await self._lobby.has_an_owner(latest.terms):
            old = old.with_terms(notices=False)
        if old.is_a_party:  # It has room for newcomers, and starts when its host chooses.
            stands = old.terms.maker_stands and old.is_run_by(player.id)
            terms = replace(self._like(old, game, game.seats[-1], []), maker_stands=stands)
            return await self._open(old, latest, game, terms, player, [], receipt)
        bots = [x.bot for _, x in sorted(old.seats.items()) if x.bot and not x.holder]
        count = len(old.seats) if len(old.seats) in game.seats else old.terms.seats
        gone = rooms.kept_out_of(latest)
        places = {who: at for who, at in places_after(old, count).items() if who not in gone}
        terms = replace(self._like(old, game, count, bots), places=places)
        return await self._open(old, latest, game, terms, player, bots, receipt)

    def _like(self, old: Table, game: Game[Any], seats: int, bots: list[str]) -> Terms:
        chosen = chosen_in(old.terms) | {"private": True}
        asked = NewTable(game.name, seats, old.terms.options, bots, **chosen)
        return terms_for(game, asked, self._settings)

    async def _open(
        self,
        asked_at: Table,
        latest: Table,
        game: Game[Any],
        terms: Terms,
        player: Player,
        bots: list[str],
        receipt: Receipt | None,
    ) -> Table:
        """Gives the table that follows `latest`, which someone else may just have opened."""
        host, has_ended = latest.terms.maker or player.id, self._codes.has_ended(latest)
        terms = replace(
            terms,
            maker=host,
            maker_name=latest.terms.maker_name if latest.terms.maker else player.name,
            first_host=None if host == player.id else host,
            **rooms_own(latest) | rooms.handed_on(latest, asked_at, has_ended),
        )
        new_id, lobby = self._ids.derived("next", latest.id), self._lobby
        async with lobby.one_deal_at_a_time(player.id):
            made = await lobby.open_table(new_id, game, terms, player, bots, receipt, latest.id)
        await self._inform_the_earlier(made.table)
        return made.table

    async def _making_it_known(self, making: Awaitable[Update]) -> Update:
        """An earlier try may have been cut short, and the last seat closes the offer."""
        made = await making
        await self._inform_the_earlier(made.table)
        return made

    async def _inform_the_earlier(self, table: Table) -> None:
        for earlier in reversed(rooms.Kept.of(table).follows):
            await self._lobby.find(earlier, news_of(table))
