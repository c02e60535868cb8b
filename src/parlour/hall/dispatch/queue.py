"""The commands that wait for their turn, each with the time at which it arrived."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from parlour.hall.dispatch.jobs import Job, Reply
from parlour.hall.errors import Refused, busy, no_such_match
from parlour.hall.tables.commands import Command
from parlour.hall.tables.updates import Update
from parlour.hall.time import HallTime

LONGEST_ID = 64
_MOST_WAITING = 20_000
_LARGEST_BATCH = 128
"""A larger one would save little on syncs, and hold up the event loop."""
_LONGEST_CHAIN = 48
"""A busy match commits after this many moves, so that those who watch see it move smoothly."""

Batch = dict[str, list[Job]]
"""The jobs that are committed together, by match."""


class Queue:
    def __init__(self, time: HallTime, on_arrival: Callable[[], None]) -> None:
        self._time, self._on_arrival = time, on_arrival
        self.jobs: deque[Job] = deque()
        self._held: dict[str, list[int]] = {}

    def send(self, match_id: str, command: Command, reply: Reply = lambda outcome: None) -> None:
        """`reply` is called once what the command did is on disk, or with its refusal."""
        if len(match_id) > LONGEST_ID or not match_id.isprintable():
            reply(no_such_match())
        elif len(self.jobs) >= _MOST_WAITING:
            reply(busy())
        else:
            held = self._held.get(match_id)
            self.jobs.append(Job(match_id, command, reply, held[0] if held else self._time.now()))
            self._on_arrival()

    def ask(self, match_id: str, command: Command) -> Awaitable[Update]:
        """As `send`. The command is queued and timed by this call, and not by the `await`."""
        future: asyncio.Future[Update] = asyncio.get_running_loop().create_future()
        self.send(match_id, command, lambda outcome: settle(future, outcome))
        return future

    @contextmanager
    def arrival(self, match_id: str) -> Iterator[None]:
        """Holds a match's time still while the sender of a move is being identified.

        A move that is sent within it is timed from its start, and no timer can overtake it.
        """
        held = self._held.setdefault(match_id, [])
        held.append(now := self._time.now())
        try:
            yield
        finally:
            held.remove(now)
            if not held:
                del self._held[match_id]

    def take_batch(self) -> Batch:
        """What must wait for a later batch stays at the front, in its order."""
        batch: Batch = {}
        later = []
        closed = set()
        for _ in range(min(len(self.jobs), _LARGEST_BATCH)):
            job = self.jobs.popleft()
            if job.match_id in closed or (job.alone and job.match_id in batch):
                later.append(job)
                closed.add(job.match_id)
                continue
            chain = batch.setdefault(job.match_id, [])
            chain.append(job)
            if job.alone or len(chain) == _LONGEST_CHAIN:
                closed.add(job.match_id)
        self.jobs.extendleft(reversed(later))
        return batch


def settle(future: asyncio.Future[Update], outcome: Update | Refused) -> None:
    if future.cancelled():
        return
    if isinstance(outcome, Refused):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
