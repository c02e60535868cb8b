"""The commands that wait for their turn, each with the time at which it arrived."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from parlour.hall.dispatch.jobs import Job, Reply
from parlour.hall.dispatch.tabs import Tabs
from parlour.hall.errors import Refused, busy, no_such_match
from parlour.hall.meter.turns import SLICE
from parlour.hall.meter.visits import VISIT, unhindered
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

    def __init__(self, time: HallTime, tabs: Tabs, on_arrival: Callable[[], None]) -> None:
        self._time, self._tabs, self._on_arrival = time, tabs, on_arrival
        self._lines: Batch = {}
        self._taken: Batch = {}
        self._held: dict[str, list[int]] = {}
        self._has_asked_for_a_turn = self._has_a_turn = False
        self.waiting = 0

    def send(self, match_id: str, command: Command, reply: Reply = lambda outcome: None) -> None:
        """`reply` is called once what the command did is on disk, or with its refusal."""
        line, visit = self._lines.get(match_id), VISIT.get()
        payer = visit.payer if visit else self._tabs.payer_for(match_id)
        if len(match_id) > LONGEST_ID or not match_id.isprintable():
            reply(no_such_match())
        elif self.waiting >= _MOST_WAITING or (line and len(line) >= _MOST_FOR_ONE_MATCH):
            reply(busy())
        elif payer.address.has_been_full and (refusal := self._tabs.lack_of_room(payer, command)):
            reply(refusal)
        else:
            held = self._held.get(match_id)
            job = Job(match_id, command, reply, held[0] if held else self._time.now(), payer)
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

    def waiting_at(self, match_id: str) -> int:
        """Counts a match's commands that have yet to be answered, those under way included."""
        return len(self._lines.get(match_id, ())) + len(self._taken.get(match_id, ()))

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
            with unhindered():
                yield
        finally:
            held.remove(now)
            if not held:
                del self._held[match_id]

    def take_batch(self) -> Batch:
        """Takes the next jobs of the matches whose turn it is.

        A match is left out while all its jobs are of payers whom the meter holds back. One job of
        anyone else's takes the others with it, since a match's commands keep their order.
        """
        batch: Batch = {}
        held: list[list[Job]] = []
        room, now = _LARGEST_BATCH, perf_counter()
        for match_id, line in self._lines.items():
            if line[0].payer.is_held(now) and all(job.payer.is_held(now) for job in line):
                held.append(line)
            else:
                batch[match_id] = chain = line if len(line) == 1 else _chain_in(line, room)
                if (room := room - len(chain)) <= 0:
                    break
        if held:
            self._let_in(held, batch)
        return self._take(batch)

    def _let_in(self, held: list[list[Job]], batch: Batch) -> None:
        """Adds a slice of the held jobs if the meter has given them a turn, or asks for one."""
        if self._has_asked_for_a_turn:
            return
        held.sort(key=lambda line: (line[0].payer.address.paid_at, line[0].payer.paid_at))
        if not self._has_a_turn:
            self._has_asked_for_a_turn, payer = True, held[0][0].payer
            payer.meter.turns.wait(payer, self._give_a_turn)
            return
        self._has_a_turn, seconds = False, 2 * SLICE
        for line in held[:_LARGEST_BATCH]:
            batch[line[0].match_id] = chain = _chain_in(line, _LONGEST_CHAIN)
            if (seconds := seconds - sum(job.payer.usual for job in chain)) <= 0:
                break

    def _give_a_turn(self) -> None:
        self._has_asked_for_a_turn, self._has_a_turn = False, True
        self._on_arrival()

    def _take(self, batch: Batch) -> Batch:
        for match_id, chain in batch.items():
            line = self._lines.pop(match_id)
            if len(chain) < len(line):
                self._lines[match_id] = line[len(chain) :]
            self.waiting -= len(chain)
        self._taken = batch
        return batch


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
