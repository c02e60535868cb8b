"""The commands that wait for their turn, each with the time at which it arrived."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterator
from contextlib import contextmanager

from parlour.hall.dispatch.jobs import Job, Reply
from parlour.hall.errors import Refused, busy, no_such_match
from parlour.hall.handling import creation_in
from parlour.hall.table.commands import Command
from parlour.hall.table.updates import Update
from parlour.hall.time import HallTime

LONGEST_ID = 64
_MOST_WAITING = 20_000
_MOST_FOR_ONE_MATCH = 4000
_LARGEST_BATCH = 128
"""A larger one would save little on syncs, and hold up the event loop."""
_LONGEST_CHAIN = 48
"""A busy match commits after this many moves, so that those who watch see it move smoothly."""

Batch = dict[str, list[Job]]
"""The jobs that are committed together, by match."""


class Queue:
    """A line for each match. Matches take turns, so a crowd at one is not in the others' way."""

    def __init__(self, time: HallTime, on_arrival: Callable[[], None]) -> None:
        self._time, self._on_arrival = time, on_arrival
        self._lines: Batch = {}
        self._held: dict[str, list[int]] = {}
        self.waiting = 0

    def send(self, match_id: str, command: Command, reply: Reply = lambda outcome: None) -> None:
        """`reply` is called once what the command did is on disk, or with its refusal."""
        line = self._lines.get(match_id)
        if len(match_id) > LONGEST_ID or not match_id.isprintable():
            reply(no_such_match())
        elif self.waiting >= _MOST_WAITING or (line and len(line) >= _MOST_FOR_ONE_MATCH):
            reply(busy())
        else:
            held = self._held.get(match_id)
            job = Job(match_id, command, reply, held[0] if held else self._time.now())
            if line:
                line.append(job)
            else:
                self._lines[match_id] = [job]
            self.waiting += 1
            self._on_arrival()

    def ask(self, match_id: str, command: Command) -> Awaitable[Update]:
        """As `send`. The command is queued and timed by this call, and not by the `await`."""
        future: asyncio.Future[Update] = asyncio.get_running_loop().create_future()
        self.send(match_id, command, lambda outcome: settle(future, outcome))
        return future

    def put_first(self, jobs: list[Job]) -> None:
        """Puts one match's jobs at the head of its line."""
        match_id = jobs[0].match_id
        self._lines[match_id] = jobs + self._lines.get(match_id, [])
        self.waiting += len(jobs)
        self._on_arrival()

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

    def take_batch(self, slow: Container[str]) -> Batch:
        """The next jobs of the matches whose turn it is, leaving out the `slow`."""
        batch: Batch = {}
        room = _LARGEST_BATCH
        for match_id, line in self._lines.items():
            if not (slow and payer_of(line[0]) in slow):
                batch[match_id] = chain = line if len(line) == 1 else _chain_in(line, room)
                if (room := room - len(chain)) <= 0:
                    break
        return self._take(batch)

    def take_one_of(self, slow: Container[str]) -> Batch:
        for match_id, line in self._lines.items():
            if payer_of(line[0]) in slow:
                return self._take({match_id: _chain_in(line, _LONGEST_CHAIN)})
        return {}

    def _take(self, batch: Batch) -> Batch:
        for match_id, chain in batch.items():
            line = self._lines.pop(match_id)
            if len(chain) < len(line):
                self._lines[match_id] = line[len(chain) :]
            self.waiting -= len(chain)
        return batch


def payer_of(job: Job) -> str:
    """Whom the cost of a job is put down to: its match, or for a new one its game."""
    new = creation_in(job.command)
    return new.game if new else job.match_id


def _chain_in(line: list[Job], room: int) -> list[Job]:
    chain = line[: min(room, _LONGEST_CHAIN)]
    alone = next((index for index, job in enumerate(chain) if job.alone), len(chain))
    return chain[: alone or 1]


def settle(future: asyncio.Future[Update], outcome: Update | Refused) -> None:
    if future.cancelled():
        return
    if isinstance(outcome, Refused):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)
