"""What follows a failure: another try, a refusal, or the parking of a match that keeps failing."""

from collections import Counter

from parlour.engine import Text
from parlour.hall.dispatch.jobs import Job
from parlour.hall.dispatch.queue import Queue
from parlour.hall.errors import (
    Conflict,
    Refused,
    RulesFailed,
    busy,
    key_reused,
    shut_out,
    unavailable,
)
from parlour.hall.features.moves import MakeMove
from parlour.hall.features.upkeep import Park, Wake
from parlour.hall.settings import Settings
from parlour.hall.table.changes import TableChanges, players_of
from parlour.hall.table.table import Table
from parlour.store.changes import Failure
from parlour.store.database import Database, Unavailable
from parlour.store.players import chips_of

_MOST_TRIES = 50
MOST_FAILURES = 6
"""In a row. A step that had to be interrupted counts as half of these."""
FIRST_PAUSE, _LONGEST_PAUSE = 60, 3600
_MOST_REMEMBERED = 10_000


class RetryPolicy:
    def __init__(self, database: Database, queue: Queue, settings: Settings) -> None:
        self._database, self._queue, self._settings = database, queue, settings
        self.failing: Counter[str] = Counter()
        """By match, the failures since its last step of play."""
        self._parkings: Counter[str] = Counter()

    async def after(
        self, jobs: list[Job], changes: TableChanges, failure: Failure | Exception
    ) -> None:
        """One match's jobs could not be committed. A chain of them is tried again one by one."""
        job = jobs[0]
        if failure is Failure.CONFLICT or len(jobs) > 1:
            # After a race with another server, the chain most likely just needs the newer table.
            self._again(jobs, alone=failure is not Failure.CONFLICT or job.tries >= 2)
        elif failure is Failure.NOT_ENOUGH_CHIPS and changes.stored and not job.purses:
            # Knowing who is short, the table can tell a move to refuse from a timeout to settle.
            try:
                job.purses = await self._database.read(chips_of(players_of(changes.table)))
            except Unavailable:
                job.tell(unavailable())
            else:
                self._again(jobs, alone=True)
        else:
            if isinstance(failure, RulesFailed) and changes.stored:
                self.count(job, failure, changes.stored)
            job.tell(failure if isinstance(failure, Refused) else self._refusal(failure))

    def _again(self, jobs: list[Job], alone: bool) -> None:
        for job in jobs:
            job.alone, job.tries = alone, job.tries + 1
            if job.tries > _MOST_TRIES:
                job.tell(busy())
        if left := [job for job in jobs if job.tries <= _MOST_TRIES]:
            self._queue.put_first(left)

    def _refusal(self, failure: Failure | Exception) -> Refused:
        if failure is Failure.KEY_USED:
            return key_reused()
        if failure is Failure.NOT_ENOUGH_CHIPS:
            return Conflict("not_enough_chips", "You do not have the chips for that stake.")
        if failure is Failure.SHUT_OUT:
            return shut_out()
        most = self._settings.unfinished_matches
        detail = Text("You have {n} unfinished matches. Finish or leave one first.", n=most)
        return Conflict("too_many_matches", detail)

    def count(self, job: Job, failure: RulesFailed, table: Table) -> None:
        """A player may try another move, but a deadline that fails is in the way of all."""
        match_id, command = job.match_id, job.command
        if len(self.failing) > _MOST_REMEMBERED:
            self.forget(next(iter(self.failing)))
        self.failing[match_id] += MOST_FAILURES // 2 if failure.ran_away else 1
        if isinstance(command, MakeMove) and table.has_chips and table.has_a_deadline:
            self._park(job, None)  # Or the bug would cost its player the stake, on time.
        elif isinstance(command, Wake) or self.failing[match_id] >= MOST_FAILURES:
            self._park(job, min(FIRST_PAUSE << self._parkings[match_id], _LONGEST_PAUSE))

    def _park(self, job: Job, seconds: int | None) -> None:
        if not isinstance(job.command, Park):
            self._parkings[job.match_id] += 1
            self._queue.put_first([job.preceded_by(Park(seconds))])

    def forget(self, match_id: str) -> None:
        del self.failing[match_id], self._parkings[match_id]
