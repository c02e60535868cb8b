"""The one loop through which every match is read and changed. `Dispatcher._run_batch` is a move."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from msgspec import Struct, field

from parlour.engine.game import Game
from parlour.hall.dispatch.jobs import Job, find_earlier_moves
from parlour.hall.dispatch.queue import Batch, Queue
from parlour.hall.errors import Refused, busy, log, log_outage, rules_failed, unavailable
from parlour.hall.realtime.audience import Audience
from parlour.hall.realtime.catching_up import updates_between
from parlour.hall.settings import Settings
from parlour.hall.tables.changes import Conditions, TableChanges
from parlour.hall.tables.commands import Look
from parlour.hall.tables.handling import handle
from parlour.hall.tables.table import Table, table_from
from parlour.hall.time import HallTime
from parlour.store import matches
from parlour.store.changes import Change, Failure, commit, moved_on
from parlour.store.database import Database, Unavailable

_LONGEST_RUN = 0.004
"""Seconds of a batch's rules, after which timers and sockets get a turn."""
_MOST_TRIES = 50

_Failures = dict[str, Failure | Refused]


class Totals(Struct):
    """Running totals since the start, for metrics."""

    commits: int = 0
    commit_seconds: float = 0
    steps: int = 0
    conflicts: int = 0
    failed_batches: int = 0
    refusals: Counter[int] = field(default_factory=Counter)
    """By status."""


class Dispatcher:
    """Takes all the commands that have arrived, commits what they did together, and then tells.

    A read or a refusal, too, is held until the database has confirmed that its table was current.
    """

    def __init__(
        self,
        database: Database,
        games: Mapping[str, Game[Any]],
        settings: Settings,
        time: HallTime,
        audience: Audience,
    ) -> None:
        self._database, self._games, self._settings, self._time = database, games, settings, time
        self._audience = audience
        self.queue = Queue(time, self._start)
        self.totals = Totals()
        self.serving_since: int | None = None
        self.on_settled: Callable[[Table], None] = lambda table: None
        """Called when a batch is done with a table, and the database agrees with it."""
        self.in_doubt: set[str] = set()
        """Watched matches that a failed batch may or may not have changed."""
        self._broken: set[str] = set()
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self._running: asyncio.Task[None] | None = None

    def cached(self, match_id: str) -> Table | None:
        """The last committed table that this process knows of. Another may have moved it on."""
        return self._cache.get(match_id)

    def conditions(self) -> Conditions:
        time, settings = self._time, self._settings
        return Conditions(
            self._games, settings, time.downtime, time.wall, self.serving_since, self._broken
        )

    async def drain(self) -> None:
        while self._running is not None:
            await asyncio.shield(self._running)

    def _start(self) -> None:
        if self._running is None:
            self._running = asyncio.create_task(self._run())

    async def _run(self) -> None:
        try:
            while self.queue.jobs:
                batch = self.queue.take_batch()
                try:
                    await self._run_batch(batch)
                except Exception as error:
                    self._abandon(batch, error)
                await asyncio.sleep(0)
        finally:
            self._running = None

    async def _run_batch(self, batch: Batch) -> None:
        """Load, handle, commit, announce. A match leaves `batch` when it is answered or queued."""
        await self._time.keep_up()
        await self._load(batch)
        changed = await self._handle(batch)
        failures = await self._commit(changed)
        await self._excuse_repeats(batch, failures)
        for match_id, changes in changed.items():
            if match_id in failures:
                self._try_again(batch.pop(match_id), failures[match_id])
            else:
                self._announce(batch.pop(match_id), changes)
        while len(self._cache) > self._settings.cached_matches:
            self._cache.popitem(last=False)

    async def _load(self, batch: Batch) -> None:
        missing = [match_id for match_id in batch if match_id not in self._cache]
        found = await self._database.read(matches.load_matches(missing)) if missing else {}
        for match_id, stored in found.items():
            try:
                table = table_from(stored, self._games)
            except Exception as error:
                refusal = rules_failed(f"the load of match {match_id}", error)
                for job in batch.pop(match_id):
                    job.tell(refusal)
                continue
            # Watchers are told of what another process did to their match.
            known = self._audience.latest(match_id)
            if known is not None and known.table.revision < table.revision:
                missed = updates_between(self._database, known.table, table, self.conditions())
                for update in await missed:
                    self._audience.publish(update)
            self._cache[match_id] = table
        retried = [job for jobs in batch.values() for job in jobs if job.tries]
        await find_earlier_moves(self._database, retried, self._cache)

    async def _handle(self, batch: Batch) -> dict[str, TableChanges]:
        """Each match's commands in turn, each on the table as the one before left it."""
        changed: dict[str, TableChanges] = {}
        now, conditions = self._time.now(), self.conditions()
        pause_at = perf_counter() + _LONGEST_RUN
        for match_id, jobs in batch.items():
            table = self._cache.get(match_id)
            for job in jobs:
                command = job.command if job.earlier is None else Look()
                changes = handle(table, command, min(job.arrived, now), conditions)
                table = changes.latest
                job.steps, job.outcome = changes.steps.copy(), changes.outcome
                if changes.is_broken:
                    self._broken.add(match_id)
                if (so_far := changed.setdefault(match_id, changes)) is not changes:
                    so_far.extend(changes)
                if perf_counter() > pause_at:
                    await asyncio.sleep(0)
                    pause_at = perf_counter() + _LONGEST_RUN
        return changed

    async def _commit(self, changed: dict[str, TableChanges]) -> _Failures:
        written: list[Change] = []
        unchanged: dict[str, int] = {}
        failures: _Failures = {}
        for match_id, changes in changed.items():
            if changes.steps:
                try:
                    written.append(changes.to_store())
                except Exception as error:
                    failures[match_id] = rules_failed(f"the save of match {match_id}", error)
            else:
                unchanged[match_id] = changes.stored.revision if changes.stored else 0
        if unchanged:
            failures |= await self._database.read(moved_on(unchanged))
        if written:
            at, began = self._time.now() + self._time.downtime, perf_counter()
            failures |= await commit(self._database, written, at, self._settings.unfinished_matches)
            self.totals.commits += 1
            self.totals.commit_seconds += perf_counter() - began
        return failures

    async def _excuse_repeats(self, batch: Batch, failures: _Failures) -> None:
        """A repeated key is not looked for until its move is refused, or its insert is."""
        refused = [
            job
            for match_id, jobs in batch.items()
            for job in jobs
            if isinstance(job.outcome, Refused) and match_id not in failures
        ]
        try:
            await find_earlier_moves(self._database, refused, self._cache)
        except Unavailable:
            for job in refused:
                job.outcome = unavailable()

    def _announce(self, jobs: list[Job], changes: TableChanges) -> None:
        if (table := changes.latest) is not None:
            self._cache[table.id] = table
            self._cache.move_to_end(table.id)
        self.totals.steps += len(changes.steps)
        for job in jobs:
            assert job.outcome is not None
            if isinstance(job.outcome, Refused) and job.earlier is None:
                self.totals.refusals[job.outcome.status] += 1
            for update in job.steps:
                self._audience.publish(update)
            if job.earlier is not None:
                job.tell(job.as_a_repeat(changes.conditions.update(changes.table)))
            else:
                job.tell(job.outcome)
        if table is not None:
            self.on_settled(table)

    def _try_again(self, jobs: list[Job], failure: Failure | Refused) -> None:
        if failure is Failure.CONFLICT:
            self.totals.conflicts += 1
            self._cache.pop(jobs[0].match_id, None)
        elif len(jobs) == 1:
            jobs[0].tell(failure if isinstance(failure, Refused) else self._refusal(failure))
            return
        for job in reversed(jobs):
            # After a race with another server, the chain most likely just needs the newer table.
            job.alone = failure is not Failure.CONFLICT or job.tries >= 2
            job.tries += 1
            if job.tries > _MOST_TRIES:
                job.tell(busy())
            else:
                self.queue.jobs.appendleft(job)

    def _refusal(self, failure: Failure) -> Refused:
        if failure is Failure.NOT_ENOUGH_CHIPS:
            return Refused(409, "not_enough_chips", "You do not have the chips for that stake.")
        most = self._settings.unfinished_matches
        detail = f"You have {most} unfinished matches. Finish or leave one first."
        return Refused(409, "too_many_matches", detail)

    def _abandon(self, batch: Batch, error: Exception) -> None:
        self.totals.failed_batches += 1
        if isinstance(error, Unavailable):
            log_outage(error)
            self._time.interrupted = True
        else:
            log.exception("A batch of moves failed.")
        for match_id, jobs in batch.items():
            self._cache.pop(match_id, None)  # The commit may have stood after all.
            if self._audience.latest(match_id) is not None:
                self.in_doubt.add(match_id)
            for job in jobs:
                job.tell(unavailable())
