"""Notes which lines of the rules have run, so that a check can say what it did not test."""

import ast
import linecache
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby
from types import FunctionType
from typing import Any, NamedTuple

from parlour.engine import Game
from parlour.engine.tools import registry_of
from parlour.flows.source import module_of
from parlour.flows.syntax import blocks
from parlour.kit.checking.modules import functions_of, sleeps
from parlour.kit.testing.faults import NO_SLEEP, Fault, nearby

_Definition = ast.FunctionDef | ast.AsyncFunctionDef


class _Statement(NamedTuple):
    file: str
    node: ast.stmt


class Lines:
    """The statements of a game's rules, and which of them have run while they were `watched`."""

    def __init__(self, game: Game[Any]) -> None:
        from coverage import Coverage  # It is slow to import, and `testing.start` does without it.

        in_play = set(map(id, registry_of(game).mentions.all))
        functions = [each for each in functions_of(game) if id(each) in in_play]
        self._definitions = {*_definitions_of(functions)}
        self._at: defaultdict[str, dict[int, _Statement]] = defaultdict(dict)
        for file, definition in self._definitions:
            for node in _statements_in(definition.body):
                self._at[file] |= dict.fromkeys(_own_lines(node), _Statement(file, node))
        self._missing = {each for lines in self._at.values() for each in lines.values()}
        self._sleeps = sleeps(game)
        # It takes patterns, in which a question mark stands for any one character.
        files = [re.sub(r"[][*]", "?", os.path.realpath(file)) for file in self._at]
        self._coverage = Coverage(data_file=None, config_file=False, include=files)
        self._coverage.set_option("run:disable_warnings", ["no-data-collected", "trace-changed"])

    @contextmanager
    def watched(self) -> Iterator[None]:
        try:
            with self._coverage.collect() if self._missing else nullcontext():
                yield
        finally:
            if self._sleeps:
                self.count_missing()

    def count_missing(self) -> int:
        """Counts the statements that have yet to run. It takes about a millisecond.

        It raises `Fault` if one of those that have run is a call of `time.sleep` or `input`.
        """
        for file, at in self._at.items() if self._missing else ():
            for line in self._coverage.get_data().lines(os.path.realpath(file)) or ():
                if (statement := at.get(line)) in self._missing:
                    self._missing.remove(statement)
                    if (place := nearby(f"{file}:{line}")) in self._sleeps:
                        raise Fault("loop", f"{place}: `{_text_of(statement)}`. {NO_SLEEP}")
        return len(self._missing)

    def never_run(self) -> list[str]:
        """Names each stretch of statements that never ran, by its lines and its first text."""
        self.count_missing()
        stretches = set()
        for file, definition in self._definitions:
            is_untouched = all(
                _Statement(file, node) in self._missing for node in _statements_in(definition.body)
            )
            # Such a method may well have run at import, as a card's `__init__` does.
            if not (
                is_untouched and definition.name.startswith("__") and definition.name.endswith("__")
            ):
                stretches |= {*self._stretches_in(file, definition.body)}
        return [
            nearby(f"{file}:{first}{f'-{last}' * (last > first)}: {text}")
            for file, first, last, text in sorted(stretches)
        ]

    def _stretches_in(
        self, file: str, block: list[ast.stmt]
    ) -> Iterator[tuple[str, int, int, str]]:
        counted = [node for node in block if _counts(node) or isinstance(node, ast.Try)]
        for is_missing, group in groupby(counted, lambda n: _Statement(file, n) in self._missing):
            nodes = list(group)
            if is_missing:
                text = _text_of(_Statement(file, nodes[0]))
                yield file, nodes[0].lineno, nodes[-1].end_lineno or 0, text
            else:
                for inner in (each for node in nodes for each in _blocks_of(node)):
                    yield from self._stretches_in(file, inner)


def _definitions_of(functions: list[FunctionType]) -> Iterator[tuple[str, _Definition]]:
    by_file = defaultdict(list)
    for function in functions:
        by_file[function.__code__.co_filename].append(function)
    for file, in_file in by_file.items():
        starts = {(each.__code__.co_name, each.__code__.co_firstlineno) for each in in_file}
        for node in ast.walk(module_of(in_file[0])):
            if isinstance(node, _Definition):
                first = min(each.lineno for each in (node, *node.decorator_list))
                yield from [(file, node)] if (node.name, first) in starts else []


def _blocks_of(node: ast.stmt) -> list[list[ast.stmt]]:
    return [node.body] if isinstance(node, _Definition) else [*blocks(node)]


def _statements_in(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in block:
        yield from [node] if _counts(node) else []
        for inner in _blocks_of(node):
            yield from _statements_in(inner)


def _counts(node: ast.stmt) -> bool:
    """Whether it is code that play is meant to reach."""
    match node:
        case ast.Expr(ast.Constant()) | ast.AnnAssign(value=None) | ast.Nonlocal() | ast.Global():
            return False
        case ast.Try() | ast.Pass():
            return False
        case ast.Raise() | ast.Expr() | ast.Assert():
            never = (
                "raise NotImplementedError",
                "raise AssertionError",
                "assert_never(",
                "assert False",
            )
            return not ast.unparse(node).startswith(never)
    return True


def _own_lines(node: ast.stmt) -> range:
    """Gives the lines of a statement that come before its first block."""
    starts = [block[0].lineno for block in _blocks_of(node) if block]
    return range(node.lineno, min(starts) if starts else (node.end_lineno or 0) + 1)


def _text_of(statement: _Statement) -> str:
    text = linecache.getline(statement.file, statement.node.lineno).strip()
    return text if len(text) <= 60 else text[:59] + "…"
