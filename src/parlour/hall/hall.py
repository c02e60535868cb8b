"""`Hall`: the way in. It puts the parts together, and turns each request into a command."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any, Self

from msgspec.structs import astuple

from parlour.engine import Game, watchdog
from parlour.hall.accounts.players import Players
from parlour.hall.dispatch.background import Background
from parlour.hall.dispatch.bots import BotRunner
from parlour.hall.dispatch.dispatcher import Dispatcher
from parlour.hall.dispatch.queue import settle
from parlour.hall.dispatch.retry_keys import receipt_for
from parlour.hall.dispatch.tabs import Tabs
from parlour.hall.errors import Refused
from parlour.hall.features import NewTable
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.rooms import RoomCommand
from parlour.hall.features.stakes import CallOff
from parlour.hall.ids import Ids
from parlour.hall.lobby import Dealer, Listing, Lobby
from parlour.hall.lobby.codes import Codes
from parlour.hall.lobby.pairing import Pairing
from parlour.hall.lobby.rooms import Rooms
from parlour.hall.meter.allowance import Allowance
from parlour.hall.meter.shares import Meter
from parlour.hall.meter.threads import MeteredDatabase
from parlour.hall.notices.sending import Sender
from parlour.hall.realtime.attendance import Attendance
from parlour.hall.realtime.audience import Audience, Subscription
from parlour.hall.realtime.chat import Chat
from parlour.hall.roster import Roster
from parlour.hall.settings import InvalidSettings, Settings
from parlour.hall.table.commands import Look, PlayersCommand
from parlour.hall.table.updates import Update, Watcher
from parlour.hall.time import HallTime
from parlour.store import heartbeat
from parlour.store.database import Database, WallClock, wall_time
from parlour.store.opening import open_database
from parlour.store.players import Player


class Hall:
    """Every method may raise `Refused`. One that reads the database itself, `Unavailable` too."""

    def __init__(
        self,
        database: Database,
        time: HallTime,
        settings: Settings,
        games: Iterable[Game[Any]],
        secret: str,
    ) -> None:
        self.meter, self.allowance = Meter(), Allowance(settings)
        self.tabs = Tabs(self.meter, self.allowance)
        self.database: Database = MeteredDatabase(database)
        unmetered, database = database, self.database
        self.time, self.settings = time, settings
        self.games = {game.name: game for game in games}
        self.ids = Ids(secret, time.wall)
        self.players = Players(database, settings, time.wall, self.ids)
        self.roster = Roster(settings, self.games)
        self.audience = Audience()
        self.dispatcher = Dispatcher(
            unmetered, self.games, settings, time, self.audience, self.tabs
        )
        self.queue = self.dispatcher.queue
        self.dealer = dealer = Dealer(database, settings)
        self.codes = Codes(database, time, settings)
        self.chat = Chat(database, settings, self.ids)
        self.lobby = Lobby(
            database, self.queue, dealer, settings, self.games, self.ids, self.roster, self.codes
        )
        self.rooms = Rooms(self.lobby, self.queue, settings, self.ids, self.codes)
        self.notices = Sender(unmetered, time, self.queue, settings, self.ids)
        self.attendance = Attendance(database, time, self.audience, self._origin_of)
        self.listing = Listing(database, self.dispatcher.conditions, self.attendance)
        self.pairing = Pairing(database, self.lobby, self.listing, settings, self.ids)

    @property
    def offered(self) -> dict[str, Game[Any]]:
        """The games that may be started. The rest of `games` serve only the matches they have."""
        return {name: game for name, game in self.games.items() if self.settings.offers(name)}

    def _origin_of(self, match_id: str) -> str:
        """Gives a tag that is the same for the tables of one address, and does not show it."""
        return self.ids.derived("origin", self.tabs.payer_for(match_id).network)[:8]

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        settings: Settings,
        games: Iterable[Game[Any]] = (),
        *,
        sources: Mapping[str, str] | None = None,
        serving: bool = True,
        create: bool = True,
        clock: WallClock = wall_time,
        prepare: Callable[[Self], AbstractAsyncContextManager[object]] | None = None,
    ) -> AsyncIterator[Self]:
        """With `serving` off, it keeps no time and runs no bots: it is safe beside a server.

        `sources` gives, by game, the name or path from which a bot's process can load it.
        `prepare` is entered before a server's clocks start, so the time that it takes costs nobody.
        """
        if serving and (reason := watchdog.why_unfit_to_serve()):
            raise InvalidSettings(reason)
        async with AsyncExitStack() as stack:
            database = await open_database(settings.db, serving=serving, create=create, clock=clock)
            stack.push_async_callback(database.close)
            secret = await database.write(heartbeat.hall_secret())
            hall = cls(database, HallTime(database, serving, clock), settings, games, secret)
            await hall.time.keep_up()
            stack.push_async_callback(hall.dispatcher.drain)
            if serving:
                hall.roster.check()
                stack.enter_context(watchdog.watched(watchdog.is_an_entry))
                hall.dispatcher.serving_since = hall.time.now()
                if prepare is not None:
                    with hall.time.standing_by():
                        await stack.enter_async_context(prepare(hall))
                    await hall.time.keep_up()
                background = Background(
                    hall.dispatcher,
                    database,
                    hall.time,
                    hall.audience,
                    hall.attendance,
                    BotRunner(
                        sources or {}, hall.roster, settings.bot_seconds, hall.queue, hall.tabs
                    ),
                    hall.chat,
                    [
                        (60, hall.codes.free_the_ended),
                        (60, hall.notices.tidy),
                        (0.5, hall.notices.look),
                    ],
                )
                stack.push_async_callback(hall.notices.close)
                await stack.enter_async_context(background.running())
            yield hall

    def leave_out(self, game: str) -> None:
        """Serves a game no longer. Its matches are parked as they are next looked at."""
        del self.games[game]
        self.dispatcher.forget_matches_of(game)

    async def create(self, player: Player, asked: NewTable) -> Update:
        """Makes a table, in a room of its own unless it comes `after` another."""
        make = self.lobby.create if asked.after is None else self.rooms.open_next
        return await make(player, asked)

    async def look(self, match_id: str) -> Update:
        return await self.queue.ask(match_id, Look())

    async def game_of(self, match_id: str) -> Game[Any] | None:
        """Does not wait for a turn in the queue if the match is at hand, whose game is fixed."""
        return (self.dispatcher.cached(match_id) or (await self.look(match_id)).table).game

    def move(
        self,
        match_id: str,
        holder: str,
        move: object,
        key: str | None = None,
        seq: int | None = None,
    ) -> Awaitable[Update]:
        """The move is queued and timed by this call, however long its commit then takes."""
        return self.queue.ask(match_id, MakeMove(holder, move, key, seq))

    def ask(
        self, match_id: str, command: PlayersCommand, key: str | None = None
    ) -> Awaitable[Update]:
        """Carries out a person's command. As with a move, it is queued and timed by this call."""
        if "key" in command.__struct_fields__:  # It is a step of play, whose key is in the log.
            return self.queue.ask(match_id, command)
        holder, *arguments = astuple(command)
        receipt = receipt_for(holder, match_id, key, type(command).__name__, *arguments)
        asked = self.lobby.retry_keys.ask(match_id, command, receipt)
        if isinstance(command, RoomCommand):
            return self.rooms.command(match_id, command, receipt, asked)
        return asked

    async def void(self, match_id: str, revision: int | None = None) -> Update:
        """Ends an unfinished match and gives its stakes back, unless it has left `revision`."""
        return await self.queue.ask(match_id, CallOff("void", revision))

    async def watch(
        self,
        match_id: str,
        watcher: Watcher,
        holder: str | None = None,
        on_presence: Callable[[], None] | None = None,
    ) -> tuple[Subscription, Update]:
        """Gives the table as it is. `watcher` gets each later step, perhaps before this ends."""
        subscription = Subscription(self.audience, match_id, watcher, holder, on_presence)
        first: asyncio.Future[Update] = asyncio.get_running_loop().create_future()

        def begin(outcome: Update | Refused) -> None:
            if not first.cancelled() and isinstance(outcome, Update):
                self.audience.add(subscription, outcome)
            settle(first, outcome)

        self.queue.send(match_id, Look(), begin)
        try:
            return subscription, await first
        except asyncio.CancelledError:
            subscription.close()
            raise
