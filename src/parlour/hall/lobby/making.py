"""Makes tables, and seats people and bots at them."""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, cast
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from parlour.engine import READER, Game, Text
from parlour.hall.dispatch.queue import Queue
from parlour.hall.dispatch.retry_keys import RetryKeys, receipt_for, with_receipt
from parlour.hall.errors import Conflict, Forbidden, NotFound, Refused, check_key
from parlour.hall.features import NewTable, StoredTerms, notices, seating
from parlour.hall.features.ratings import FIRST_RATING, may_be_rated
from parlour.hall.features.seating import AddBot, Create, Dealing, NeedsDealing, Sit, Start
from parlour.hall.ids import Ids
from parlour.hall.lobby.codes import Codes
from parlour.hall.lobby.supply import Dealer, plain_dealing
from parlour.hall.lobby.terms import digest_of, terms_for
from parlour.hall.roster import Roster
from parlour.hall.settings import Settings
from parlour.hall.table.changes import players_of
from parlour.hall.table.commands import Command, Look
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store import owners, ratings, rooms
from parlour.store.database import Database
from parlour.store.matches import Seat
from parlour.store.players import Player
from parlour.store.receipts import Receipt
from parlour.wording import bot_title


def seat_for(player: Player) -> Seat:
    return Seat(player.id, player.name, is_player=True)


class Lobby:
    def __init__(
        self,
        database: Database,
        queue: Queue,
        dealer: Dealer,
        settings: Settings,
        games: Mapping[str, Game[Any]],
        ids: Ids,
        roster: Roster,
        codes: Codes,
    ) -> None:
        self._roster, self._codes, self.retry_keys = roster, codes, RetryKeys(database, queue)
        self._ask, self._dealer, self._settings = queue.ask, dealer, settings
        self._database, self._games, self._ids = database, games, ids
        self._dealing_to: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def game_named(self, name: str) -> Game[Any]:
        """Returns a game for which a table may be made."""
        offers = self._settings.offers
        games = {name: game for name, game in self._games.items() if game.listed and offers(name)}
        if name not in games:
            known = f"The games here are {', '.join(sorted(games))}."
            raise NotFound("no_such_game", known if games else "There is no such game here.")
        return games[name]

    async def create(self, player: Player, asked: NewTable) -> Update:
        """The player is the host and takes seat 0, unless not `seated`. Bots take the next ones."""
        check_key(asked.key)
        match_id = self._ids.derived(player.id, asked.key) if asked.key else self._ids.fresh()
        digest = digest_of(asked) if asked.key else None
        async with self.one_deal_at_a_time(player.id):
            if asked.key is not None and (made := await self.find(match_id)):
                seating.check_same_request(made.table, digest)
                return made
            game = self.game_named(asked.game)
            terms = replace(terms_for(game, asked, self._settings), asked_as=digest)
            terms = replace(
                terms, maker=player.id, maker_name=player.name, maker_stands=not asked.seated
            )
            made = await self.open_table(match_id, game, terms, player, asked.bots)
            seating.check_same_request(made.table, digest)  # Another server may have been first.
            return made

    async def create_private(
        self,
        game: Game[Any],
        seats: Sequence[Seat],
        *,
        match_id: str | None = None,
        options: object = None,
        house: object = None,
        host: str | None = None,
    ) -> Update:
        """Starts a match on the caller's own terms, unless `match_id` exists already."""
        new_id = match_id or self._ids.derived(secrets.token_hex())
        if not self._settings.offers(game.name) and not await self.find(new_id):
            raise NotFound("no_such_game", f"{game.title} is no longer offered here.")
        terms = StoredTerms(len(seats), msgspec.to_builtins(options), private=True, host=host)
        if house is None:
            dealing = await self._dealer.dealing_for(game, terms, [], new_id, is_new=True)
        else:
            dealing = plain_dealing(house)
        return await self._ask(new_id, Create(new_id, game.name, terms, [*seats], dealing))

    async def join(self, match_id: str, player: Player, key: str | None = None) -> Update:
        receipt = receipt_for(player.id, match_id, key, "Sit")
        return await self.retry_keys.once(receipt, lambda: self.seat(match_id, player, receipt))

    async def seat(self, match_id: str, player: Player, receipt: Receipt | None) -> Update:
        """As `join`, as one part of a request that has a receipt of its own."""
        async with self.one_deal_at_a_time(player.id):
            table, seat = await self._table(match_id), seat_for(player)
            if table.game and not table.game.listed:
                raise Conflict("table_full", "This match is not joined from the lobby.")
            game = table.game if table.status == "open" else None
            rating = await self._rating_of(player, game, table.terms) if game else None
            return await self._fill_a_seat(table, seat, lambda x: Sit(seat, x, rating), receipt)

    async def sit(self, match_id: str, seat: Seat) -> Update:
        """Takes a seat in a match that is under way, listed or not."""
        return await self._ask(match_id, Sit(seat, plain_dealing()))

    async def add_bot(
        self,
        match_id: str,
        holder: str,
        name: str,
        taken: int | None = None,
        key: str | None = None,
    ) -> Update:
        receipt = receipt_for(holder, match_id, key, "AddBot", name, taken)

        async def add() -> Update:
            table = await self._table(match_id)
            bot = self._bot_seat(table.game or self.game_named(table.game_name), name)
            command = partial(AddBot, holder, bot, taken=taken)
            return await self._fill_a_seat(table, bot, command, receipt)

        return await self.retry_keys.once(receipt, add)

    async def start(self, match_id: str, holder: str, key: str | None = None) -> Update:
        receipt = receipt_for(holder, match_id, key, "Start")

        async def start() -> Update:
            async with self.one_deal_at_a_time(holder):
                table = await self._table(match_id)
                Viewer.of(table, holder).require_host()  # First, since a deal may be costly.
                command = Start(holder, await self._dealing_after(table, Seat(None, "")))
                return await self._ask(match_id, with_receipt(command, receipt))

        return await self.retry_keys.once(receipt, start)

    async def open_table(
        self,
        match_id: str,
        game: Game[Any],
        terms: Terms,
        player: Player,
        bots: list[str],
        receipt: Receipt | None = None,
        follows: str | None = None,
    ) -> Update:
        """Gives the table as it is, and stores no receipt, if there is one of that id already.

        It takes over the room code of the table that it `follows`.
        """
        if cast(notices.Asked, terms).notices and not await self.has_an_owner(terms):
            raise Forbidden("not_an_owner", "Only an owner of this server may set `notices`.")
        terms = replace(terms, made_by=player.id, host_stood=terms.maker_stands)
        if terms.maker == player.id:
            terms = replace(terms, language=READER.get().language)
        seats = [self._bot_seat(game, name) for name in bots]
        if terms.maker_stands:
            await self._check_room_to_host(player)
        else:
            seats.insert(0, seat_for(player))
            if (rating := await self._rating_of(player, game, terms)) is not None:
                terms = replace(terms, ratings={player.id: rating})
        needs_a_code = len(seats) < terms.seats or bool(game.join) or terms.maker_stands
        if needs_a_code or follows:
            maker = player.id if terms.maker_stands else None
            code = await self._codes.reserve(match_id, maker, follows, needs_a_code)
            terms = replace(terms, code=code)
        players = [seat.holder for seat in seats if seat.holder]
        # Even if the table is not full, so that what cannot be dealt is refused now.
        dealing = await self._dealer.dealing_for(game, terms, players, match_id, is_new=True)
        terms = replace(terms, private=terms.private or dealing.is_private)
        command = Create(match_id, game.name, terms, seats, dealing)
        return await self._ask(match_id, with_receipt(command, receipt))

    async def has_an_owner(self, terms: Terms) -> bool:
        """Whether a table's host is an owner of the server."""
        return bool(terms.maker and await self._database.read(owners.is_owner(terms.maker)))

    async def _check_room_to_host(self, player: Player) -> None:
        most = self._settings.unfinished_matches
        if await self._database.read(rooms.unfinished_of(player.id)) >= most:
            detail = Text("You are hosting {n} unfinished matches. Close one first.", n=most)
            raise Conflict("too_many_matches", detail)

    async def _rating_of(self, player: Player, game: Game[Any], terms: Terms) -> int | None:
        """None for a guest, and at a table that is not rated."""
        if not (player.is_signed_in and may_be_rated(game, terms)):
            return None
        found = await self._database.read(ratings.ratings_at(game.name, [player.id]))
        return found[player.id].rating if found else FIRST_RATING

    async def look(self, match_id: str) -> Update:
        return await self._ask(match_id, Look())

    async def _table(self, match_id: str) -> Table:
        return (await self.look(match_id)).table

    async def find(self, match_id: str, command: Command | None = None) -> Update | None:
        """Reads a table, or sends it a command. It gives None if there is no such table."""
        try:
            return await self._ask(match_id, command or Look())
        except Refused as refusal:
            if refusal.code != "no_such_match":
                raise
            return None

    def one_deal_at_a_time(self, player_id: str) -> asyncio.Lock:
        """Two deals at once would not know of each other's draws."""
        return self._dealing_to.setdefault(player_id, asyncio.Lock())

    async def _fill_a_seat(
        self,
        table: Table,
        seat: Seat,
        command: Callable[[Dealing | None], Command],
        receipt: Receipt | None,
    ) -> Update:
        """A deal may be costly, so one is made only for whoever takes the last seat."""
        if table.status != "open" or table.free_seats > 1 or not table.starts_when_full:
            try:
                return await self._ask(table.id, with_receipt(command(None), receipt))
            except NeedsDealing:  # Others have sat down meanwhile.
                table = await self._table(table.id)
        dealing = await self._dealing_after(table, seat)
        return await self._ask(table.id, with_receipt(command(dealing), receipt))

    async def _dealing_after(self, table: Table, seat: Seat) -> Dealing:
        if table.status != "open" or table.game is None:
            return plain_dealing()
        players = [*players_of(table), *([seat.holder] if seat.holder else [])]
        return await self._dealer.dealing_for(
            table.game, table.terms, players, table.id, is_new=False
        )

    def _bot_seat(self, game: Game[Any], name: str) -> Seat:
        self._roster.require(game, name)
        return Seat(None, bot_title(name), bot=name)
