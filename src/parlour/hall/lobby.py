"""Makes tables, seats people and bots at them, and lists them."""

import asyncio
import hashlib
import secrets
import time
from base64 import b32encode
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.bots import BOT_NAMES
from parlour.engine.game import Game
from parlour.hall import playing, seating
from parlour.hall.commands import check_key, key_reused, refusal_for
from parlour.hall.draft import Draft, players_of
from parlour.hall.errors import Refused
from parlour.hall.seating import Dealing
from parlour.hall.supply import dealing_for
from parlour.hall.table import Table, Terms, table_from
from parlour.hall.updates import Update
from parlour.store import matches
from parlour.store.database import Query
from parlour.store.matches import Cursor, Seat, Status
from parlour.store.players import Player

if TYPE_CHECKING:
    from parlour.hall.hall import Hall

SHORTEST_CLOCK, LONGEST_CLOCK = 1, 7 * 86_400


class NewTable(Struct, frozen=True, forbid_unknown_fields=True):
    """What a player may ask for. There is no place here for the house's input, a seed or a time."""

    game: str
    seats: int | None = None
    options: dict[str, Any] | None = None
    bots: list[str] = []
    key: str | None = None
    private: bool = False
    clock: float | None = None


def seat_for(player: Player) -> Seat:
    return Seat(player.id, player.name, is_player=True)


def _fresh_id() -> str:
    """80 secret bits after the second, so that matches begun together share pages on disk."""
    second = int(time.time()) % 32**4
    return b32encode(second.to_bytes(5) + secrets.token_bytes(10))[4:].decode().lower()


class Lobby:
    def __init__(self, hall: "Hall") -> None:
        self._hall = hall
        self._dealing_to: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def game_named(self, name: str) -> Game[Any]:
        games = {name: game for name, game in self._hall.games.items() if game.listed}
        if name not in games:
            raise Refused(404, "no_such_game", f"The games here are {', '.join(sorted(games))}.")
        return games[name]

    async def create(self, player: Player, asked: NewTable) -> Update:
        """The player takes seat 0, and bots the next ones."""
        check_key(asked.key)
        match_id = self._hall.derived_id(player.id, asked.key) if asked.key else _fresh_id()
        digest = hashlib.sha256(playing.encode_move(asked)).hexdigest()[:24] if asked.key else None

        def check_reuse(draft: Draft) -> None:
            if draft.latest is not None and draft.latest.terms.asked_as != digest:
                raise key_reused()

        def create(draft: Draft) -> None:
            check_reuse(draft)
            seating.create(draft, match_id, game, terms, seats, dealing)

        async with self._one_deal_at_a_time(player.id):
            if asked.key is not None:
                try:
                    return await self._hall.act(match_id, check_reuse)
                except Refused as refusal:
                    if refusal.code != "no_such_match":
                        raise
            game = self.game_named(asked.game)
            terms = replace(self._terms(game, asked), asked_as=digest)
            seats = [seat_for(player), *map(_bot_seat, asked.bots)]
            dealing = await self._dealing(game, terms, seats, [player.id])
            return await self._hall.act(match_id, create)

    async def create_for_adapter(
        self,
        game: Game[Any],
        seats: Sequence[Seat],
        *,
        match_id: str | None = None,
        options: object = None,
        house: object = None,
        host: str | None = None,
    ) -> Update:
        """Starts a private match on the adapter's own terms, unless `match_id` exists already."""
        new_id = match_id or self._hall.derived_id(secrets.token_hex())
        terms = Terms(len(seats), msgspec.to_builtins(options), private=True, host=host)

        def create(draft: Draft) -> None:
            seating.create(draft, new_id, game, terms, list(seats), Dealing(house))

        return await self._hall.act(new_id, create)

    async def join(self, match_id: str, player: Player) -> Update:
        async with self._one_deal_at_a_time(player.id):
            table = (await self._hall.look(match_id)).table
            if table.game and not table.game.listed:
                raise Refused(409, "table_full", "This match is not joined from the lobby.")
            dealing = await self._dealing_after(table, seat_for(player))
            return await self.sit(match_id, seat_for(player), dealing)

    async def sit(self, match_id: str, seat: Seat, dealing: Dealing | None = None) -> Update:
        """Takes a free seat, or a new one where the game lets seats join in play."""
        sit = partial(seating.sit, seat=seat, dealing=dealing or Dealing())
        return await self._hall.act(match_id, sit)

    async def add_bot(
        self, match_id: str, holder: str, name: str, taken: int | None = None
    ) -> Update:
        bot = _bot_seat(name)
        dealing = await self._dealing_after((await self._hall.look(match_id)).table, bot)
        add = partial(seating.add_bot, holder=holder, bot=bot, dealing=dealing, taken=taken)
        return await self._hall.act(match_id, add)

    async def leave(self, match_id: str, holder: str) -> Update:
        return await self._hall.act(match_id, partial(seating.leave, holder=holder))

    async def rematch(self, match_id: str, player: Player, key: str | None = None) -> Update:
        """The first to ask makes a private table on the same terms, and the others join it."""
        old = (await self._hall.look(match_id)).table
        seating.check_rematch(old, player.id)
        new_id = await self._rematch_id(old, player, key)
        game = self.game_named(old.game_name)
        bots = [seat.bot for seat in old.seats.values() if seat.bot and not seat.holder]
        asked = NewTable(game.name, old.terms.seats, old.terms.options, bots, None, True)
        terms = self._terms(game, replace(asked, clock=old.terms.clock))
        seats = [seat_for(player), *map(_bot_seat, bots)]

        def create(draft: Draft) -> None:
            seating.create(draft, new_id, game, terms, seats, dealing)

        async with self._one_deal_at_a_time(player.id):
            dealing = await self._dealing(game, terms, seats, [player.id])
            await self._hall.act(new_id, create)
        await self._hall.act(match_id, partial(seating.offer_rematch, match_id=new_id))
        return await self.join(new_id, player)

    async def _rematch_id(self, old: Table, player: Player, key: str | None) -> str:
        """The same for all who ask, until that table has closed or its match is over."""
        hall = self._hall
        if key and not any(
            seat.is_player and seat.holder != player.id for seat in old.seats.values()
        ):
            return hall.derived_id("rematch", old.id, key)
        offered = old.terms.rematch
        if offered is None:
            return hall.derived_id("rematch", old.id)
        is_over = (await hall.look(offered)).table.status == "done"
        return hall.derived_id("rematch", old.id, offered) if is_over else offered

    async def listed(
        self, status: Status, game: str | None, before: Cursor | None, limit: int
    ) -> list[Update]:
        """Tables that are not private, newest first."""
        query = matches.listed_matches(status, game, before, limit, saves=True)
        return self._tables(await self._hall.database.read(query))

    async def on_show(self, limit: int) -> list[Table]:
        """The newest listed tables that are open, and those in play, without their matches."""

        def both() -> Query[dict[str, matches.Stored]]:
            waiting = yield from matches.listed_matches("open", None, None, limit)
            return waiting | (yield from matches.listed_matches("playing", None, None, limit))

        found = await self._hall.database.read(both())
        return [table_from(each, self._hall.games) for each in found.values()]

    async def of_player(
        self,
        player_id: str,
        status: str | None,
        game: str | None,
        before: Cursor | None,
        limit: int,
    ) -> list[Update]:
        query = matches.matches_of(player_id, status, game, before, limit, saves=True)
        return self._tables(await self._hall.database.read(query))

    def _tables(self, found: dict[str, matches.Stored]) -> list[Update]:
        hall = self._hall
        return [Update(table_from(each, hall.games), hall.time.downtime) for each in found.values()]

    def _terms(self, game: Game[Any], asked: NewTable) -> Terms:
        settings = self._hall.settings
        try:
            wanted = max(game.seats[0], 1 + len(asked.bots)) if asked.seats is None else asked.seats
            seats = game.read_seats(wanted)
            options = game.read_options(asked.options)
            stake = game.stake_for(options)
        except Exception as error:
            raise refusal_for(error, f"the options of {game.name}") from None
        if len(asked.bots) >= seats:
            raise Refused(422, "bad_bots", "The bots must leave a seat for you.")
        if asked.bots and stake:
            raise seating.no_bots_for_chips()
        if stake and not settings.min_bet <= stake <= settings.max_bet:
            detail = f"The stakes here are {settings.min_bet:,} to {settings.max_bet:,} chips."
            raise Refused(422, "bad_bet", detail)
        clock = getattr(options, "clock", None) if asked.clock is None else asked.clock
        if not isinstance(clock, int | float):
            clock = None
        elif not SHORTEST_CLOCK <= clock <= LONGEST_CLOCK:
            raise Refused(422, "bad_clock", "A turn clock is from one second to a week.")
        return Terms(seats, msgspec.to_builtins(options), stake, asked.private, clock)

    def _one_deal_at_a_time(self, player_id: str) -> asyncio.Lock:
        """Two deals at once would not know of each other's draws."""
        return self._dealing_to.setdefault(player_id, asyncio.Lock())

    async def _dealing(
        self, game: Game[Any], terms: Terms, seats: list[Seat], players: list[str]
    ) -> Dealing:
        if len(seats) < terms.seats:
            return Dealing()
        hall = self._hall
        return await dealing_for(hall.database, hall.settings, game, terms.options, players)

    async def _dealing_after(self, table: Table, seat: Seat) -> Dealing:
        """Made for every newcomer, since others may sit down between now and their turn."""
        if table.status != "open" or table.game is None:
            return Dealing()
        players = [*players_of(table), *([seat.holder] if seat.holder else [])]
        hall = self._hall
        return await dealing_for(
            hall.database, hall.settings, table.game, table.terms.options, players
        )


def _bot_seat(name: str) -> Seat:
    if name not in BOT_NAMES:
        raise Refused(422, "bad_bots", f"The bots here are {' and '.join(BOT_NAMES)}.")
    return Seat(None, f"{name.capitalize()} bot", bot=name)
