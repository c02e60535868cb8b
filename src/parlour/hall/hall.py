"""The way in: moves, reads and watching. `Hall.lobby` makes tables and seats people."""

import asyncio
import hmac
from base64 import b32encode
from collections.abc import (
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Iterable,
    Iterator,
    Mapping,
)
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any, Self

from parlour.engine.game import Game
from parlour.hall import playing, seating
from parlour.hall.audience import Audience, Watch
from parlour.hall.bots import BotRunner
from parlour.hall.catching_up import updates_between
from parlour.hall.commands import Command, Reply, check_key
from parlour.hall.draft import Draft
from parlour.hall.errors import Refused, no_such_match
from parlour.hall.lobby import Lobby
from parlour.hall.players import Players
from parlour.hall.pump import Pump
from parlour.hall.settings import Settings
from parlour.hall.table import Table
from parlour.hall.time import HallTime
from parlour.hall.timers import Timers
from parlour.hall.updates import Update, Watcher
from parlour.hall.upkeep import Upkeep
from parlour.store import heartbeat, matches
from parlour.store.database import Database, Unavailable
from parlour.store.opening import open_database

LONGEST_ID = 64


class Hall:
    """Every method may raise `Refused`. One that reads the database itself, `Unavailable` too."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        games: Iterable[Game[Any]],
        sources: Mapping[str, str],
        secret: str,
        serving: bool,
    ) -> None:
        self.database, self.settings, self._secret = database, settings, secret.encode()
        self.games = {game.name: game for game in games}
        self.time = HallTime(database, serving)
        self.players = Players(database, settings)
        self.lobby = Lobby(self)
        self.audience = Audience()
        self._pump = Pump(database, self.games, settings, self.time, self)
        self._timers = Timers(database, self.time, self._wake, self._refresh_the_doubtful)
        self._bots = BotRunner(sources, settings.bot_seconds, self.act)
        self._upkeep: Upkeep | None = None
        self._arrivals: dict[str, list[int]] = {}
        self._doubtful: set[str] = set()
        """Watched matches that may have changed while the database was away."""
        self.tally = self._pump.tally
        self._tasks: set[asyncio.Task[None]] = set()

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
    ) -> AsyncIterator[Self]:
        """With `serving` off, it keeps no time and runs no bots: it is safe beside a server.

        `sources` gives, by game, the name or path from which a bot's process can load it.
        """
        database = await open_database(settings.db, serving=serving, create=create)
        try:
            secret = await database.write(heartbeat.hall_secret())
            hall = cls(database, settings, games, sources or {}, secret, serving)
            await hall.time.keep_up()
            if serving:
                hall._upkeep = Upkeep(hall.time.now())
                hall._spawn(hall._timers.run())
                hall._spawn(database.listen(hall._refresh))
                hall._spawn(hall._look_at_the_parked())
            try:
                yield hall
            finally:
                await hall._close()
        finally:
            await database.close()

    async def _close(self) -> None:
        serving, self._upkeep = self._upkeep is not None, None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._bots.close()
        await self._pump.drain()
        if serving:
            with suppress(Unavailable):
                await self.time.beat()

    def derived_id(self, *parts: str) -> str:
        """An id that is the same for the same parts, and that nobody outside can work out."""
        digest = hmac.digest(self._secret, repr(parts).encode(), "sha256")
        return b32encode(digest[:10]).decode().lower()

    async def act(self, match_id: str, act: Callable[[Draft], None] | None) -> Update:
        """Runs `act` on the table in its turn, and returns once what it did is on disk."""
        answer = _Answer()
        self._submit(match_id, act, answer.give)
        return await answer.future

    async def look(self, match_id: str) -> Update:
        return await self.act(match_id, None)

    async def game_of(self, match_id: str) -> Game[Any] | None:
        """Does not wait for a turn in the pump if the match is at hand, whose game is fixed."""
        return (self._pump.cached(match_id) or (await self.look(match_id)).table).game

    @contextmanager
    def arrival(self, match_id: str) -> Iterator[None]:
        """Holds a match's time still while the sender of a move is being identified.

        A move that is sent within it is timed from its start, and no timer can overtake it.
        """
        held = self._arrivals.setdefault(match_id, [])
        held.append(now := self.time.now())
        try:
            yield
        finally:
            held.remove(now)
            if not held:
                del self._arrivals[match_id]

    def move(
        self,
        match_id: str,
        holder: str,
        move: object,
        key: str | None = None,
        seq: int | None = None,
    ) -> Awaitable[Update]:
        """The move is queued and timed by this call, however long its commit then takes."""
        answer = _Answer()
        self.send_move(match_id, holder, move, key, seq, answer.give)
        return answer.future

    def send_move(
        self,
        match_id: str,
        holder: str,
        move: object,
        key: str | None,
        seq: int | None,
        reply: Reply,
    ) -> None:
        """As `move`, with no task to wait in."""
        try:
            check_key(key)
            body = playing.encode_move(move)
        except Refused as refusal:
            return reply(refusal)
        except (UnicodeError, TypeError, RecursionError):
            return reply(Refused(422, "bad_request", "A move must be JSON, in valid Unicode."))

        def make(draft: Draft) -> None:
            playing.move(draft, playing.seat_held_by(draft.table, holder), body, key, seq)

        keyed = None if key is None else (holder, key, body)
        return self._submit(match_id, make, reply, keyed)

    async def resign(self, match_id: str, holder: str) -> Update:
        return await self.act(match_id, partial(playing.resign, holder=holder))

    async def void(self, match_id: str) -> Update:
        """Ends any unfinished match, and gives its stakes back."""
        return await self.act(match_id, partial(seating.call_off, why="void"))

    async def watch(
        self,
        match_id: str,
        watcher: Watcher,
        holder: str | None = None,
        on_presence: Callable[[], None] | None = None,
    ) -> tuple[Watch, Update]:
        """Gives the table as it is. `watcher` gets each later step, perhaps before this ends."""
        watch = Watch(self.audience, match_id, watcher, holder, on_presence)
        answer = _Answer()

        def begin(outcome: Update | Refused) -> None:
            is_wanted = not answer.future.cancelled()
            answer.give(outcome)
            if is_wanted and isinstance(outcome, Update):
                self.audience.add(watch, outcome)

        self._submit(match_id, None, begin)
        try:
            return watch, await answer.future
        except asyncio.CancelledError:
            watch.close()
            raise

    def _submit(
        self,
        match_id: str,
        act: Callable[[Draft], None] | None,
        reply: Reply,
        keyed: tuple[str, str, bytes] | None = None,
    ) -> None:
        if len(match_id) > LONGEST_ID or not match_id.isprintable():
            reply(no_such_match())
        else:
            held = self._arrivals.get(match_id)
            arrived = held[0] if held else self.time.now()
            self._pump.submit(Command(match_id, act, reply, arrived, keyed))

    def _wake(self, match_id: str) -> None:
        if self._upkeep is not None:
            self._submit(match_id, self._upkeep.wake, _ignore)

    def _refresh(self, match_ids: Iterable[str] | None) -> None:
        """Reads again those of these matches that are watched here. None stands for all."""
        for match_id in self.audience.matches() if match_ids is None else match_ids:
            if self.audience.latest(match_id) is not None:
                self._pump.submit(Command(match_id, None, _ignore, 0, passive=True))

    def _refresh_the_doubtful(self) -> None:
        doubtful, self._doubtful = self._doubtful, set()
        self._refresh(doubtful)

    async def _look_at_the_parked(self) -> None:
        last = ""
        with suppress(Unavailable):
            while ids := await self.database.read(matches.ids_by_status("parked", last, 50)):
                await asyncio.gather(*map(self.look, ids), return_exceptions=True)
                last = ids[-1]

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    # What the pump calls.

    def before(self, draft: Draft) -> None:
        if self._upkeep is not None:
            self._upkeep.meet_the_rules(draft)

    async def loaded(self, table: Table) -> None:
        """Tells watchers of what another process did to their match."""
        known = self.audience.latest(table.id)
        if known is not None and known.table.revision < table.revision:
            downtime = self.time.downtime
            for update in await updates_between(self.database, known.table, table, downtime):
                self.audience.publish(update)

    def lost_track(self, match_id: str) -> None:
        if self.audience.latest(match_id) is not None:
            self._doubtful.add(match_id)

    def committed(self, update: Update) -> None:
        self.audience.publish(update)

    def settled(self, table: Table) -> None:
        if self._upkeep is not None:
            self._timers.set(table.id, table.due_at)
            self._bots.look_at(table)


def _ignore(outcome: Update | Refused) -> None:
    pass


class _Answer:
    def __init__(self) -> None:
        self.future: asyncio.Future[Update] = asyncio.get_running_loop().create_future()

    def give(self, outcome: Update | Refused) -> None:
        if self.future.cancelled():
            return
        if isinstance(outcome, Refused):
            self.future.set_exception(outcome)
        else:
            self.future.set_result(outcome)
