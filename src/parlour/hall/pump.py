"""The one loop through which every match is read and changed.

It takes all the commands that have arrived, runs them on cached tables, commits what they did
together, and only then tells anyone. A read or a refusal is held until the database has confirmed
that the cached table was current.
"""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import Mapping
from time import perf_counter
from typing import Any, Protocol

from msgspec import Struct, field

from parlour.engine.game import Game
from parlour.hall.batches import take_batch
from parlour.hall.commands import Command, find_earlier_moves, refusal_for
from parlour.hall.draft import Draft
from parlour.hall.errors import Refused, busy, log, log_outage, rules_failed, unavailable
from parlour.hall.settings import Settings
from parlour.hall.table import Table, table_from
from parlour.hall.time import HallTime
from parlour.hall.updates import Update
from parlour.store import changes, matches
from parlour.store.changes import Change, Failure
from parlour.store.database import Database, Unavailable

_LONGEST_RUN = 0.004
"""Seconds of a batch's rules, after which timers and sockets get a turn."""
_MOST_WAITING = 20_000
_MOST_TRIES = 50


class Tally(Struct):
    """Running totals since the start, for metrics."""

    commits: int = 0
    commit_seconds: float = 0
    steps: int = 0
    conflicts: int = 0
    failed_batches: int = 0
    refusals: Counter[int] = field(default_factory=Counter)
    """By status."""


class Listener(Protocol):
    def before(self, draft: Draft) -> None:
        """A command is about to run on this draft."""

    async def loaded(self, table: Table) -> None: ...

    def lost_track(self, match_id: str) -> None:
        """A batch failed, and may or may not have changed this match."""

    def committed(self, update: Update) -> None: ...

    def settled(self, table: Table) -> None:
        """A batch is done with this table, and the database agrees with it."""


class Pump:
    def __init__(
        self,
        database: Database,
        games: Mapping[str, Game[Any]],
        settings: Settings,
        time: HallTime,
        listener: Listener,
    ) -> None:
        self.database, self.games, self.settings, self.time = database, games, settings, time
        self._listener = listener
        self.tally = Tally()
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self._queue: deque[Command] = deque()
        self._running: asyncio.Task[None] | None = None

    def submit(self, command: Command) -> None:
        if len(self._queue) >= _MOST_WAITING:
            command.tell(busy())
            return
        self._queue.append(command)
        if self._running is None:
            self._running = asyncio.create_task(self._run())

    def cached(self, match_id: str) -> Table | None:
        """The last committed table that this process knows of. Another may have moved it on."""
        return self._cache.get(match_id)

    async def drain(self) -> None:
        while self._running is not None:
            await asyncio.shield(self._running)

    async def _run(self) -> None:
        try:
            while self._queue:
                batch = take_batch(self._queue)
                try:
                    await self._run_batch(batch)
                except Exception as error:
                    self._abandon(batch, error)
                await asyncio.sleep(0)
        finally:
            self._running = None

    async def _run_batch(self, batch: dict[str, list[Command]]) -> None:
        """Takes each match out of `batch` once its commands are answered or queued again."""
        await self.time.keep_up()
        if missing := [match_id for match_id in batch if match_id not in self._cache]:
            await self._load(missing, batch)

        retried = [each for commands in batch.values() for each in commands if each.tries]
        await find_earlier_moves(self.database, retried, self._cache)

        drafts = await self._draft(batch)
        failures = await self._commit(drafts)
        await self._excuse_repeats(batch, failures)

        for match_id, draft in drafts.items():
            commands = batch.pop(match_id)
            if match_id in failures:
                self._fall_back(commands, failures[match_id])
            else:
                self._announce(commands, draft)
        while len(self._cache) > self.settings.cached_matches:
            self._cache.popitem(last=False)

    async def _load(self, ids: list[str], batch: dict[str, list[Command]]) -> None:
        for match_id, stored in (await self.database.read(matches.load_matches(ids))).items():
            try:
                table = table_from(stored, self.games)
            except Exception as error:
                refusal = rules_failed(f"the load of match {match_id}", error)
                for command in batch.pop(match_id):
                    command.tell(refusal)
            else:
                await self._listener.loaded(table)
                self._cache[match_id] = table

    async def _draft(self, batch: dict[str, list[Command]]) -> dict[str, Draft]:
        drafts, time = {}, self.time
        now, downtime, pause_at = time.now(), time.downtime, perf_counter() + _LONGEST_RUN
        for match_id, commands in batch.items():
            table = self._cache.get(match_id)
            draft = Draft(table, table, self.settings, downtime, not time.serving)
            for command in commands:
                draft.now = command.arrived if command.arrived < now else now
                self._run_command(command, draft)
                if perf_counter() > pause_at:
                    await asyncio.sleep(0)
                    pause_at = perf_counter() + _LONGEST_RUN
            drafts[match_id] = draft
        return drafts

    def _run_command(self, command: Command, draft: Draft) -> None:
        done = len(draft.steps)
        command.outcome = None
        try:
            if draft.latest is not None and not command.passive:
                self._listener.before(draft)
            if command.act is not None and command.earlier is None:
                command.act(draft)
            if len(draft.steps) == done:
                command.outcome = Update(draft.table, draft.downtime)
        except Exception as error:
            command.outcome = refusal_for(error, f"match {command.match_id}")
        command.steps = draft.steps[done:]

    async def _commit(self, drafts: dict[str, Draft]) -> dict[str, Failure | Refused]:
        written: list[Change] = []
        unchanged: dict[str, int] = {}
        failures: dict[str, Failure | Refused] = {}
        for match_id, draft in drafts.items():
            if draft.steps:
                try:
                    written.append(draft.change())
                except Exception as error:
                    failures[match_id] = rules_failed(f"the save of match {match_id}", error)
            else:
                unchanged[match_id] = draft.stored.revision if draft.stored else 0
        if unchanged:
            failures |= await self.database.read(changes.moved_on(unchanged))
        if written:
            at = self.time.now() + self.time.downtime
            most = self.settings.unfinished_matches
            began = perf_counter()
            failures |= await changes.commit(self.database, written, at, most)
            self.tally.commits += 1
            self.tally.commit_seconds += perf_counter() - began
        return failures

    async def _excuse_repeats(
        self, batch: dict[str, list[Command]], failures: Mapping[str, object]
    ) -> None:
        """A repeated key is not looked for until its move is refused, or its insert is."""
        refused = [
            command
            for match_id, commands in batch.items()
            for command in commands
            if isinstance(command.outcome, Refused) and match_id not in failures
        ]
        try:
            await find_earlier_moves(self.database, refused, self._cache)
        except Unavailable:
            for command in refused:
                command.outcome = unavailable()

    def _fall_back(self, commands: list[Command], failure: Failure | Refused) -> None:
        match_id = commands[0].match_id
        if failure is Failure.CONFLICT:
            self.tally.conflicts += 1
            self._cache.pop(match_id, None)
        elif len(commands) == 1:
            commands[0].tell(failure if isinstance(failure, Refused) else self._refusal(failure))
            return
        for command in reversed(commands):
            # After a race with another server, the chain most likely just needs the newer table.
            command.alone = failure is not Failure.CONFLICT or command.tries >= 2
            command.tries += 1
            if command.tries > _MOST_TRIES:
                command.tell(busy())
            else:
                self._queue.appendleft(command)

    def _refusal(self, failure: Failure) -> Refused:
        if failure is Failure.NOT_ENOUGH_CHIPS:
            return Refused(409, "not_enough_chips", "You do not have the chips for that stake.")
        most = self.settings.unfinished_matches
        detail = f"You have {most} unfinished matches. Finish or leave one first."
        return Refused(409, "too_many_matches", detail)

    def _announce(self, commands: list[Command], draft: Draft) -> None:
        table = draft.latest
        if table is not None:
            self._cache[table.id] = table
            self._cache.move_to_end(table.id)
        self.tally.steps += len(draft.steps)
        for command in commands:
            if isinstance(command.outcome, Refused) and command.earlier is None:
                self.tally.refusals[command.outcome.status] += 1
            for update in command.steps:
                self._listener.committed(update)
            if command.earlier is not None:
                command.tell(command.as_a_repeat(Update(draft.table, draft.downtime)))
            else:
                command.tell(command.outcome or command.steps[-1])
        if table is not None:
            self._listener.settled(table)

    def _abandon(self, batch: dict[str, list[Command]], error: Exception) -> None:
        self.tally.failed_batches += 1
        if isinstance(error, Unavailable):
            log_outage(error)
            self.time.interrupted = True
        else:
            log.exception("A batch of moves failed.")
        for match_id, commands in batch.items():
            self._cache.pop(match_id, None)  # The commit may have stood after all.
            self._listener.lost_track(match_id)
            for command in commands:
                command.tell(unavailable())
