"""Runs compiled flows, with a loop in the place of Python's own stack.

A running flow is a tree of stacks, called strands: the trunk, and one for each branch of a fork.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from msgspec import Struct

from parlour.flows.errors import FlowError
from parlour.flows.forks import Fork, Spawn, call_for
from parlour.flows.runtime import Call, Frame, WaitSite, cell_for

MAX_DEPTH = 500
CALL_BUDGET = 100_000

Path = tuple[int, ...]
"""A strand's place: the seat of each branch taken to reach it. The trunk's is empty."""

TRUNK: Path = ()

ROOT = object()
"""Stands for the tree's root object in a frozen frame."""


class _Job(Struct):
    """A `_Job` is a strand that is ready to run. Its fields are the arguments of `_drive`."""

    path: Path
    frame: Frame | None
    value: Any = None
    error: BaseException | None = None
    call: Call[Any] | None = None


class Tree(Struct, eq=False):
    """A `Tree` holds every strand of a running flow. After an exception, drop it.

    Read `strands` and `awake` freely, but leave changing them to the methods. A strand is absent
    from `strands` while it runs.
    """

    root: Any
    strands: dict[Path, Frame]
    awake: dict[Path, Frame]
    """The strands that are not resting, in order. A race has hundreds, and few are awake."""
    finished: bool = False
    outcome: Any = None
    _jobs: list[_Job] = []
    _calls: int = 0

    @classmethod
    def of(cls, root: object, strands: dict[Path, Frame]) -> Self:
        return cls(root, strands, dict(sorted(strands.items())))

    def put(self, path: Path, strand: Frame) -> None:
        is_out_of_order = path not in self.awake and path < next(reversed(self.awake), TRUNK)
        self.strands[path] = self.awake[path] = strand
        if is_out_of_order:
            self.awake = dict(sorted(self.awake.items()))

    def rest(self, path: Path) -> None:
        """Leaves a branch out of `awake` until it next changes."""
        del self.awake[path]

    def stop(self) -> None:
        self.strands, self.awake = {}, {}

    def start(self, call: Call[Any], path: Path = TRUNK) -> None:
        call.awaited = True
        self._jobs.append(_Job(path, None, call=call))
        self._run_jobs()

    def resume(self, path: Path, answer: object) -> None:
        self._drive(path, self.strands.pop(path), answer, None, None)
        if self._jobs or self._calls:
            self._run_jobs()

    def join(self, seat: int) -> None:
        """Gives a new seat a branch of each fork that takes joiners."""
        for path, strand in sorted(self.strands.items()):
            is_open = type(strand.request) is Fork and strand.request.joiners
            if is_open and self.strands.get(path) is strand:
                if strand.site.shared:
                    self.put(path, strand := self._with_cells(strand))
                self.start(call_for(seat, self.deferred(strand).branch), (*path, seat))

    def _with_cells(self, frame: Frame) -> Frame:
        """Puts a frame's shared locals in cells, so that a closure made by `branch` shares them."""
        slots = zip(frame.site.slots, self.values(frame), strict=True)
        values = [cell_for(each) if name in frame.site.shared else each for name, each in slots]
        return Frame(frame.site, frame.request, values, frame.caller, frame.held)

    def values(self, frame: Frame) -> Sequence[Any]:
        if frame.frozen:
            root = self.root
            return [root if value is ROOT else value for value in frame.values]
        return frame.values

    def deferred(self, strand: Frame) -> Any:
        return strand.site.deferred(self.values(strand))

    def hold(self, path: Path, seat: int, value: object) -> dict[int, Any]:
        """Keeps one seat's answer or result, and gives all that are in."""
        strand = self.strands[path]
        held = dict(sorted({**strand.held, seat: value}.items()))
        self.put(path, Frame(strand.site, strand.request, self.values(strand), strand.caller, held))
        return held

    def _run_jobs(self) -> None:
        while self._jobs:
            job = self._jobs.pop()
            self._drive(job.path, job.frame, job.value, job.error, job.call)
        self._calls = 0

    def _drive(
        self,
        path: Path,
        frame: Frame | None,
        value: Any,
        error: BaseException | None,
        call: Call[Any] | None,
    ) -> None:
        """Makes `call` on top of `frame`, or else resumes `frame`, and runs on to a wait."""
        while True:
            try:
                if call is not None:
                    value = call.flow.enter(*call.args, **call.kwargs)
                elif frame is not None:
                    resumed, frame = frame, frame.caller
                    values = self.values(resumed) if resumed.frozen else resumed.values
                    value = resumed.site.resume(value, error, values)
                else:
                    break
            except Exception as raised:
                call, value, error = None, None, raised
                continue
            if type(value) is not Frame:
                call = error = None
                continue
            if frame is not None:
                value.caller = frame
            if value.site.primitive is not None:
                if path:
                    self.put(path, value)
                else:  # While the trunk runs there is no other strand, and so no order to keep.
                    self.strands[path] = self.awake[path] = value
                if type(value.request) is Spawn:
                    self._fork(path, value)
                return
            frame, call, error = value, self._take_call(value), None
        self._finish(path, value, error)

    def _take_call(self, frame: Frame) -> Call[Any]:
        call, frame.request = frame.request, None
        if type(call) is not Call:
            raise FlowError(
                f"{frame.site}: only a flow or a wait can be awaited. Write @flow above a "
                "sub-flow, and call `ask` and its kin directly, by their imported names."
            )
        call.awaited = True
        self._spend(frame.site, len(frame.stack) if frame.caller else 1)
        return call

    def _spend(self, site: WaitSite, depth: int) -> None:
        self._calls += 1
        if depth > MAX_DEPTH:
            raise FlowError(f"{site}: sub-flows are nested more than {MAX_DEPTH} deep.")
        if self._calls > CALL_BUDGET:
            raise FlowError(f"{site}: {CALL_BUDGET:,} sub-flows ran without waiting for anyone.")

    def _fork(self, path: Path, frame: Frame) -> None:
        spawn: Spawn = frame.request
        frame.request = spawn.fork
        self._spend(frame.site, len(path))
        self._jobs += (
            _Job((*path, seat), None, call=call) for seat, call in reversed(spawn.calls.items())
        )
        if not spawn.calls and not spawn.fork.joiners:
            self._close(path, None if spawn.fork.first else {})

    def _finish(self, path: Path, value: object, error: BaseException | None) -> None:
        self.awake.pop(path, None)
        if not path:
            if error is not None:
                raise error
            self.finished, self.outcome = True, value
            return
        stem, seat = path[:-1], path[-1]
        parent = self.strands[stem]
        if error is not None:
            self._close(stem, None, error)
        elif not parent.request.first:
            results = self.hold(stem, seat, value)
            if not self._has_branches(stem):
                self._close(stem, results)
        elif (where := self.deferred(parent).where) is None or where(value):
            self._close(stem, (seat, value))
        elif not parent.request.joiners and not self._has_branches(stem):
            self._close(stem, None)

    def _has_branches(self, stem: Path) -> bool:
        paths = (*self.strands, *(job.path for job in self._jobs))
        return any(_is_below(path, stem) for path in paths)

    def _close(self, stem: Path, value: object, error: BaseException | None = None) -> None:
        """Ends a fork: cancels its branches in seat order, each from its tips, and goes on."""
        self._jobs[:] = [job for job in self._jobs if not _is_below(job.path, stem)]
        branches = [path for path in self.strands if _is_below(path, stem)]
        for path in sorted(branches, key=lambda path: (*path, float("inf"))):
            self._cancel(self.strands.pop(path))
        self.awake = {path: each for path, each in self.awake.items() if not _is_below(path, stem)}
        self._jobs.append(_Job(stem, self.strands.pop(stem), value, error))

    def _cancel(self, strand: Frame) -> None:
        """Runs a strand's `finally` blocks, as closing a coroutine does."""
        for frame in reversed(strand.stack):
            with suppress(GeneratorExit):
                outcome = frame.site.resume(None, GeneratorExit(), self.values(frame))
                if type(outcome) is Frame:
                    raise FlowError(
                        f"{frame.site}: this branch was cancelled, but went on to wait again. "
                        "Catch Exception, not BaseException."
                    )


def _is_below(path: Path, stem: Path) -> bool:
    return len(path) > len(stem) and path[: len(stem)] == stem
