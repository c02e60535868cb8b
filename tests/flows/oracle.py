"""Runs one program as native coroutines and lowered, and insists that nothing differs.

A program defines `main(s)`, waits with `await ask("name", seat, Num)` and reports with `log(...)`.
"""

import textwrap
from datetime import UTC, datetime
from itertools import zip_longest

import parlour

NOW = datetime(2030, 1, 1, tzinfo=UTC)
MAX_MOVES = 60

PRELUDE = """\
import contextlib, enum, itertools, math, operator
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple
from msgspec import Struct
from parlour import Move, State

class Num(Move):
    n: int

class Box(Struct):
    items: list[int]

class S(State):
    xs: list[int] = []
    boxes: list[Box] = []
    d: dict[str, int] = {}
    anything: Any = None

LOG = []

def log(*values):
    LOG.append(repr(values))
    return values[-1]

@flow
async def num(seat=0):
    return (await ask("num", seat, Num)).n

"""


class Asked:
    def __init__(self, name, seat, moves, **_):
        self.name, self.seat = name, seat

    def __await__(self):
        return (yield [self])[1]


class Forked:
    """`run_all` and `run_any` over native coroutines, written apart from the real ones."""

    def __init__(self, seats, branch, first, where=None):
        self.branches = {seat: branch(seat) for seat in sorted(seats)}
        self.first, self.where = first, where or (lambda _: True)

    def __await__(self):
        waiting, results = {}, {}
        steps = [(seat, None) for seat in self.branches]
        try:
            while True:
                for seat, sent in steps:
                    try:
                        waiting[seat] = self.branches[seat].send(sent)
                    except StopIteration as stop:
                        waiting.pop(seat, None)
                        results[seat] = stop.value
                        if self.first and self.where(stop.value):
                            return seat, stop.value
                if not waiting:
                    return None if self.first else dict(sorted(results.items()))
                sent = yield [asked for seat in sorted(waiting) for asked in waiting[seat]]
                steps = [(seat, sent) for seat in waiting if sent[0] in waiting[seat]]
        finally:
            for branch in self.branches.values():
                branch.close()


NATIVE = {
    "flow": lambda function: function,
    "ask": Asked,
    "run_all": lambda name, seats, branch: Forked(seats, branch, False),
    "run_any": lambda name, seats, branch, where=None: Forked(seats, branch, True, where),
}
LOWERED = {name: getattr(parlour, name) for name in NATIVE}


def load_program(path, names):
    scope = {"__name__": "program", **names}
    exec(compile(path.read_text(), str(path), "exec"), scope)
    return scope


def choose(waiting, step):
    """Which seat answers at this step, and with what number."""
    seats = sorted({seat for seat, _ in waiting})
    return seats[step * 7 // 3 % len(seats)], (step * 5 + 1) % 7


def run_native(path):
    scope = load_program(path, NATIVE)
    coroutine, sent = scope["main"](scope["S"]()), None
    try:
        for step in range(MAX_MOVES):
            asked = coroutine.send(sent)
            waiting = [(each.seat, each.name) for each in asked]
            scope["log"]("waiting", waiting)
            seat, number = choose(waiting, step)
            sent = next(each for each in asked if each.seat == seat), scope["Num"](number)
    except StopIteration:
        return [*scope["LOG"], "finished"]
    except Exception as error:
        return [*scope["LOG"], failure(error)]
    trace = [*scope["LOG"], "unfinished"]
    # Closing it would run `finally` blocks, some of which go on to wait again.
    UNFINISHED.append(coroutine)
    return trace


UNFINISHED = []


def game_of(scope):
    return parlour.Game(
        "program",
        seats=3,
        setup=lambda _: scope["S"](),
        play=scope["main"],
        view=lambda *_: None,
        types=[scope["S"]],
    )


def run_lowered(game, scope, mode):
    scope["LOG"].clear()
    try:
        match, _ = game.start(now=NOW)
        playout = match.playout(0)
        for step in range(MAX_MOVES):
            if mode == "cloned":
                playout = playout.clone()
            if mode in ("in place", "cloned"):
                match = parlour.Match(playout._run)
            if match.result:
                return [*scope["LOG"], "finished"]
            if mode == "saved":
                match = game.load(match.save())
            waiting = [(each.seat, each.name) for each in match.waiting]
            scope["log"]("waiting", waiting)
            seat, number = choose(waiting, step)
            if step == MAX_MOVES - 1:
                break
            if mode in ("in place", "cloned"):
                playout.play(seat, scope["Num"](number))
            else:
                match, _ = match.apply(seat, scope["Num"](number), NOW)
    except (parlour.FlowError, parlour.IncompatibleSave):
        raise
    except Exception as error:
        return [*scope["LOG"], failure(error)]
    return [*scope["LOG"], "unfinished"]


def failure(error):
    # Which of the two an unbound local raises depends on whether a closure reads it.
    return "NameError" if isinstance(error, NameError) else f"{type(error).__name__}: {error}"


def compare(path, program):
    path.write_text(PRELUDE + textwrap.dedent(program))
    expected = run_native(path)
    game = game_of(scope := load_program(path, LOWERED))
    for mode in ("in place", "cloned", "copied", "saved"):
        for native, lowered in zip_longest(expected, run_lowered(game, scope, mode)):
            assert lowered == native, f"{mode}: {lowered}, and natively {native}\n{program}"
    return expected
