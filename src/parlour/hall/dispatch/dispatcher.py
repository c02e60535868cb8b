"""The one loop through which every match is read and changed. `Dispatcher._run_batch` is a move."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter
from typing import Any

from msgspec import Struct, field

from parlour.engine import Game, Runaway
from parlour.hall.dispatch.doubts import Doubts
from parlour.hall.dispatch.jobs import Job, find_earlier_moves, may_be_an_unnoticed_repeat
from parlour.hall.dispatch.queue import Batch, Queue
from parlour.hall.dispatch.retries import RetryPolicy
from parlour.hall.dispatch.tabs import Tabs
from parlour.hall.errors import Refused, RulesFailed, log, log_outage, rules_failed, unavailable
from parlour.hall.features import notices
from parlour.hall.features.clocks import due_step
from parlour.hall.features.ratings import ends_a_rated_match, rate
from parlour.hall.features.upkeep import Wake
from parlour.hall.handling import handle
from parlour.hall.loading import table_from
from parlour.hall.meter.visits import in_slices, start_unmetered
from parlour.hall.realtime.audience import Audience
from parlour.hall.realtime.catching_up import updates_since
from parlour.hall.settings import Settings
from parlour.hall.table.changes import Conditions, TableChanges, players_of
from parlour.hall.table.commands import Look
from parlour.hall.table.table import MOST_NAMED, Table
from parlour.hall.time import LONGEST_SILENCE, HallTime
from parlour.store import matches, ratings
from parlour.store.changes import Change, Failure, Failures, commit, moved_on
from parlour.store.database import Database, Unavailable

_LONGEST_RUN = 0.004
"""Seconds of a batch's rules, after which timers and sockets get a turn."""
_LONGEST_TURN = 0.01
"""Seconds of one match's rules, after which the rest of its commands wait for another batch."""
_LONGEST_BATCH = 0.02
"""Seconds of loading, or of rules, after which the other matches wait for another batch too."""
_MOST_LOADED = 32
_SECONDS_A_BYTE = 1e-8
"""About what it costs to write a save."""


class Totals(Struct):
    """Running totals since the start, for metrics."""

    commits: int = 0
    commit_seconds: float = 0
    steps: int = 0
    conflicts: int = 0
    failed_batches: int = 0
    parked: int = 0
    """How many matches are, on all servers."""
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
        tabs: Tabs,
    ) -> None:
        self._database, self._games, self._settings, self._time = database, games, settings, time
        self._audience, self._tabs = audience, tabs
        self.queue = Queue(time, tabs, self._start)
        self.totals = Totals()
        self.serving_since: int | None = None
        self.on_settled: Callable[[Table, list[Job]], None] = lambda table, jobs: None
        """Called when a batch is done with a table, and the database agrees with it."""
        self.doubts = Doubts(database, time, settings)
        self._retries = RetryPolicy(database, self.queue, settings)
        self._costs: dict[str, float] = {}
        """The seconds that each match's load and save took, in the batch that is under way."""
        self._written: list[Change] = []
        """What that batch is to store."""
        self._cache: OrderedDict[str, Table] = OrderedDict()
        self._running: asyncio.Task[None] | None = None
        self._was_stale = False

    def cached(self, match_id: str) -> Table | None:
        """The last committed table that this process knows of. Another may have moved it on."""
        return self._cache.get(match_id)

    def forget_matches_of(self, game: str) -> None:
        for table in [each for each in self._cache.values() if each.game_name == game]:
            del self._cache[table.id]

    def unshown(self) -> list[Table]:
        """The tables in play that could not be shown, as they are now, to one of their seats."""
        troubled = (each for each in self._cache.values() if each.unshown)
        return [
            t for t in troubled if t.status == "playing" and (t.revision, t.active_at) in t.unshown
        ]

    def conditions(self) -> Conditions:
        time, since = self._time, self.serving_since
        return Conditions(self._games, self._settings, time.downtime, time.wall, since, time.now())

    async def drain(self) -> None:
        while self._running is not None or self.queue.waiting:
            await (asyncio.shield(self._running) if self._running else asyncio.sleep(0.01))

    def _start(self) -> None:
        if self._running is None:
            self._running = start_unmetered(self._run())

    async def _run(self) -> None:
        try:
            while batch := self.queue.take_batch():
                await self._try_batch(batch)
                await asyncio.sleep(0)
        finally:
            self._running = None

    async def _try_batch(self, batch: Batch) -> None:
        self._time.busy_since, self._costs, self._written = self._time.wall(), {}, []
        try:
            await self._run_batch(batch)
        except (Exception, Runaway) as error:
            self._abandon(batch, error)
        finally:
            self._time.be_idle()

    async def _run_batch(self, batch: Batch) -> None:
        """Load, handle, commit, announce. A match leaves `batch` when it is answered or queued."""
        await self._time.keep_up()
        await self._load(batch)
        handled_at = self._time.wall()
        changed = await self._handle(batch)
        failures = await self._commit(changed, partial(self._is_stale, handled_at))
        await self._excuse_repeats(batch, failures)
        stored = {change.match_id: change for change in self._written}
        for match_id, changes in changed.items():
            jobs, began = batch.pop(match_id), perf_counter()
            if match_id not in failures:
                self._announce(jobs, changes)
                seconds = self._costs.get(match_id, 0) + (now := perf_counter()) - began
                self._tabs.settle(jobs, seconds, stored.get(match_id), now)
                if changes.latest is not None:
                    self.on_settled(changes.latest, jobs)
            else:
                self._tabs.settle(jobs, self._costs.get(match_id, 0), None, began)
                if failures[match_id] is Failure.CONFLICT:
                    self.totals.conflicts += 1
                    self._cache.pop(match_id, None)
                await self._retries.after(jobs, changes, failures[match_id])
        while len(self._cache) > self._settings.cached_matches:
            self._cache.popitem(last=False)

    async def _load(self, batch: Batch) -> None:
        for match_id in batch.keys() & self.doubts.blocked if self.doubts.blocked else ():
            for job in batch.pop(match_id):
                job.tell(unavailable())
        missing = [match_id for match_id in batch if match_id not in self._cache]
        while len(missing) > _MOST_LOADED:
            self.queue.put_first(batch.pop(missing.pop()))
        found = await self._database.read(matches.load_matches(missing)) if missing else {}
        async for match_id in in_slices(missing):
            if sum(self._costs.values()) > _LONGEST_BATCH:
                self.queue.put_first(batch.pop(match_id))
                continue
            began = perf_counter()
            try:
                table = table_from(found[match_id], self._games) if match_id in found else None
            except Exception as error:
                refusal = rules_failed(f"the load of match {match_id}", error)
                for job in batch.pop(match_id):
                    job.tell(refusal)
                continue
            self._costs[match_id] = perf_counter() - began
            # Watchers are told of what another process did to their match.
            if known := self._audience.latest(match_id):
                missed = updates_since(self._database, known.table, table, self.conditions())
                for update in await missed:
                    self._audience.publish(update)
            if table is not None:
                self._cache[match_id] = table
        doubtful = [
            job
            for match_id, jobs in batch.items()
            for job in jobs
            if job.tries or may_be_an_unnoticed_repeat(job, self._cache.get(match_id))
        ]
        await find_earlier_moves(self._database, doubtful, self._cache)

    async def _handle(self, batch: Batch) -> dict[str, TableChanges]:
        """Each match's commands in turn, each on the table as the one before left it."""
        changed: dict[str, TableChanges] = {}
        now = (conditions := self.conditions()).handled_at
        pause_at = (began := perf_counter()) + _LONGEST_RUN
        spent = 0.0
        for match_id, jobs in [*batch.items()]:
            if spent > _LONGEST_BATCH:
                self.queue.put_first(batch.pop(match_id))
                continue
            table, cost = self._cache.get(match_id), 0.0
            if table and len(table.seats) > MOST_NAMED and _is_far_behind(table, jobs[0], now):
                self.queue.put_first(jobs[:])
                jobs[:] = [jobs[0].preceded_by(Wake())]
            for done, job in enumerate(jobs, 1):
                command = job.command if job.earlier is None else Look()
                changes = handle(table, command, min(job.arrived, now), conditions, job.purses)
                table = changes.latest
                for level, line in changes.log_lines:
                    log.log(level, "%s", line)
                job.steps, job.outcome = changes.steps.copy(), changes.outcome
                if (so_far := changed.setdefault(match_id, changes)) is not changes:
                    so_far.extend(changes)
                ended = perf_counter()
                job.seconds, began = ended - began, ended
                cost += job.seconds
                if ended > pause_at:
                    await asyncio.sleep(0)
                    pause_at = (began := perf_counter()) + _LONGEST_RUN
                if cost > _LONGEST_TURN and done < len(jobs):
                    self.queue.put_first(jobs[done:])
                    del jobs[done:]
            spent += cost
        return changed

    def _is_stale(self, handled_at: int) -> bool:
        """Steps that were made long ago would start their clocks in the past, so they are made
        again. Not twice running, or a slow disk would never commit anything.
        """
        is_old = self._time.wall() - handled_at > LONGEST_SILENCE
        self._was_stale = is_old and not self._was_stale
        return self._was_stale

    async def _commit(
        self, changed: dict[str, TableChanges], is_stale: Callable[[], bool]
    ) -> Failures:
        written = self._written
        unchanged: dict[str, tuple[int, int]] = {}
        failures: Failures = {}
        pause_at = perf_counter() + _LONGEST_RUN
        for match_id, changes in changed.items():
            if perf_counter() > pause_at:
                await asyncio.sleep(0)
                pause_at = perf_counter() + _LONGEST_RUN
            if changes.steps:
                if changes.steps[-1].table.result and ends_a_rated_match(changes):
                    table = changes.table
                    query = ratings.ratings_at(table.game_name, players_of(table))
                    rate(changes, await self._database.read(query))
                try:
                    began = perf_counter()
                    change = changes.to_store()
                    change.notices = notices.caused_by(changes)
                    written.append(change)
                    seconds = perf_counter() - began + len(change.row.save or b"") * _SECONDS_A_BYTE
                    self._costs[match_id] = self._costs.get(match_id, 0) + seconds
                except BaseException as error:  # A game's codec may exit, or be interrupted.
                    failures[match_id] = rules_failed(_save_of(changes), error)
            else:
                stored = changes.stored
                unchanged[match_id] = (stored.revision, stored.active_at) if stored else (0, 0)
        if unchanged:
            failures |= await self._database.read(moved_on(unchanged))
        if written:
            at, began = self._time.now() + self._time.downtime, perf_counter()
            most = self._settings.unfinished_matches
            unwritten = await commit(self._database, written, at, most, is_stale)
            for match_id, failure in unwritten.items():
                if isinstance(failure, Exception):
                    failure = rules_failed(_save_of(changed[match_id]), failure)
                failures[match_id] = failure
            self.totals.commits += 1
            self.totals.commit_seconds += perf_counter() - began
        return failures

    async def _excuse_repeats(self, batch: Batch, failures: Failures) -> None:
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
        if self._retries.failing and table and changes.stored and table.seq > changes.stored.seq:
            self._retries.forget(table.id)
        for job in jobs:
            assert job.outcome is not None
            if isinstance(job.outcome, Refused) and job.earlier is None:
                self.totals.refusals[job.outcome.status] += 1
                if isinstance(job.outcome, RulesFailed) and table is not None:
                    self._retries.count(job, job.outcome, table)
            for update in job.steps:
                self._audience.publish(update)
            if job.earlier is not None:
                job.tell(job.as_a_repeat(changes.conditions.update(changes.table)))
            else:
                job.tell(job.outcome)

    def _abandon(self, batch: Batch, error: BaseException) -> None:
        self.totals.failed_batches += 1
        unwritten = {}
        if isinstance(error, Unavailable):
            log_outage(error)
            self._time.interrupt()
            unwritten = {change.match_id: change for change in self._written}
        else:
            log.exception("A batch of moves failed.")
        for match_id, jobs in batch.items():
            self._cache.pop(match_id, None)  # The commit may have stood after all.
            if match_id in unwritten or self._audience.latest(match_id) is not None:
                self.doubts.add(match_id, unwritten.get(match_id))
            for job in jobs:
                job.tell(unavailable())


def _is_far_behind(table: Table, job: Job, now: int) -> bool:
    """Whether a crowd's timeouts are due before a job. They are then made a few at a time."""
    if not table.turns or job.command.is_unasked or type(job.command) is Look:
        return False
    job.wakings += 1  # If they keep failing, the job meets that failure itself.
    return job.wakings <= len(table.seats) and bool(due_step(table, min(job.arrived, now)))


def _save_of(changes: TableChanges) -> str:
    return f"the save of {changes.table.game_name} match {changes.table.id}"
