"""The trampoline. A running flow is a tree of stacks: one strand, and one for each branch."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.flows.errors import FlowError
from parlour.flows.forks import Fork, Spawn, call_for
from parlour.flows.runtime import Call, Site, Suspension

MAX_DEPTH = 500
CALL_BUDGET = 100_000

Path = tuple[int, ...]
"""A strand's place: the seat of each branch taken to reach it. The trunk's is empty."""

ROOT = object()
"""Stands for the tree's root object in a portable frame."""


class Frame(Struct, frozen=True):
    site: Site
    values: tuple[Any, ...]
    """The live locals, in the order of `site.live`."""
    portable: bool = False
    """It holds only frozen values and `ROOT`, so copies of the tree can share it."""


class Strand(Struct, frozen=True):
    frames: tuple[Frame, ...]
    request: Any
    """What the last frame awaits: a `Fork`, or whatever the primitive wait returned."""
    held: dict[int, Any] = {}
    """Answers or results that are in, by seat, while others are awaited. Never edited in place."""
    portable: bool = False


class _Job(Struct):
    path: Path
    frames: list[Frame]
    call: Call[Any] | None = None
    value: Any = None
    error: BaseException | None = None


class Tree(Struct, eq=False):
    """A strand is absent from `strands` while it runs. After an exception, drop the tree."""

    root: Any
    strands: dict[Path, Strand]
    finished: bool = False
    outcome: Any = None
    _jobs: list[_Job] = []
    _calls: int = 0

    def start(self, call: Call[Any]) -> None:
        call.awaited = True
        self._run(_Job((), [], call))

    def resume(self, path: Path, answer: object) -> None:
        self._run(_Job(path, [*self.strands.pop(path).frames], None, answer))

    def join(self, seat: int) -> None:
        """Gives a new seat a branch of each fork that takes joiners."""
        for path, strand in sorted(self.strands.items()):
            is_open = type(strand.request) is Fork and strand.request.joiners
            if is_open and self.strands.get(path) is strand:
                self._run(_Job((*path, seat), [], call_for(seat, self.deferred(strand)["branch"])))

    def values(self, frame: Frame) -> tuple[Any, ...] | list[Any]:
        if frame.portable:
            root = self.root
            return [root if value is ROOT else value for value in frame.values]
        return frame.values

    def deferred(self, strand: Strand) -> dict[str, Any]:
        frame = strand.frames[-1]
        return frame.site.deferred(*(self.values(frame) if frame.portable else frame.values))

    def _run(self, job: _Job) -> None:
        self._calls = 0
        self._drive(job)
        while self._jobs:
            self._drive(self._jobs.pop())

    def _drive(self, job: _Job) -> None:
        frames, call, value, error = job.frames, job.call, job.value, job.error
        while call is not None or frames:
            try:
                if call is not None:
                    value = call.flow.enter(*call.args, **call.kwargs)
                else:
                    frame = frames.pop()
                    values = self.values(frame) if frame.portable else frame.values
                    value = frame.site.resume(value, error, *values)
            except Exception as raised:
                call, value, error = None, None, raised
                continue
            call = error = None
            if type(value) is Suspension:
                site, awaited = value.site, value.awaited
                frames.append(Frame(site, value.values))
                if type(awaited) is Spawn and site.primitive is not None:
                    self._fork(job.path, tuple(frames), awaited)
                    return
                if site.primitive is not None:
                    self.strands[job.path] = Strand(tuple(frames), awaited)
                    return
                if type(awaited) is not Call:
                    raise FlowError(
                        f"{site}: only a flow or a wait can be awaited. Write @flow above a "
                        "sub-flow, and call `ask` and its kin directly, by their imported names."
                    )
                call, awaited.awaited = awaited, True
                self._spend(site, len(frames))
        self._finish(job.path, value, error)

    def _spend(self, site: Site, depth: int) -> None:
        self._calls += 1
        if depth > MAX_DEPTH:
            raise FlowError(f"{site}: sub-flows are nested more than {MAX_DEPTH} deep.")
        if self._calls > CALL_BUDGET:
            raise FlowError(f"{site}: {CALL_BUDGET:,} sub-flows ran without waiting for anyone.")

    def _fork(self, path: Path, frames: tuple[Frame, ...], spawn: Spawn) -> None:
        self._spend(frames[-1].site, len(path))
        self.strands[path] = Strand(frames, spawn.fork)
        self._jobs += (
            _Job((*path, seat), [], call) for seat, call in reversed(spawn.calls.items())
        )
        if not spawn.calls and not spawn.fork.joiners:
            self._close(path, None if spawn.fork.first else {})

    def _finish(self, path: Path, value: object, error: BaseException | None) -> None:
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
            results = dict(sorted({**parent.held, seat: value}.items()))
            self.strands[stem] = replace(parent, held=results, portable=False)
            if not self._has_branches(stem):
                self._close(stem, results)
        elif (where := self.deferred(parent).get("where")) is None or where(value):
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
        self._jobs.append(_Job(stem, list(self.strands.pop(stem).frames), None, value, error))

    def _cancel(self, strand: Strand) -> None:
        """Runs a strand's `finally` blocks, as closing a coroutine does."""
        for frame in reversed(strand.frames):
            with suppress(GeneratorExit):
                outcome = frame.site.resume(None, GeneratorExit(), *self.values(frame))
                if type(outcome) is Suspension:
                    raise FlowError(
                        f"{frame.site}: this branch was cancelled, but went on to wait again. "
                        "Catch Exception, not BaseException."
                    )


def _is_below(path: Path, stem: Path) -> bool:
    return len(path) > len(stem) and path[: len(stem)] == stem
