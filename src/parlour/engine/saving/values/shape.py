"""A shape knows how to verify, copy, save and load one kind of value."""

from collections.abc import Callable, Container
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from parlour.engine.rules.text import Text

T = TypeVar("T")

Memo = dict[int, Any]
COPIERS = 0
"""Where a copy's memo, which is otherwise keyed by id, holds the game's copier for each class."""
JsonPath = tuple[str | int, ...]
Naming = Callable[[object], str]
"""Gives an object a name by which generated code can refer to it."""


class ByClass(dict[type, T]):
    """Something for each class, found when it is first needed."""

    def __init__(self, find: Callable[[Any], T]) -> None:
        self.find = find

    def __missing__(self, kind: type) -> T:
        found = self[kind] = self.find(kind)
        return found


class Misfit(Exception):
    """A value, or its saved form, is not of the declared type."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.place = ""
        self.culprit: object = None

    def of(self, culprit: object) -> "Misfit":
        """Says which value it is, so that another pass can excuse it and look for the next."""
        self.culprit = culprit
        return self

    def within(self, step: str) -> "Misfit":
        self.place = step + self.place
        return self

    def __str__(self) -> str:
        return f"{self.place} {self.problem}".strip()


class Shapes(Protocol):
    """What a game can save where no type is declared. Its `Registry` says."""

    @property
    def shapes(self) -> "ByClass[Shape]":
        """For each class, a shape whose saved form says what it is."""

    def shape_for_node(self, node: dict[str, Any]) -> "Shape": ...


class Walk(Struct, gc=False):
    """One pass over a match. `seen` maps the id of each mutable object met to what it became."""

    registry: Shapes
    seen: Memo = {}
    excused: Container[int] = ()
    """The ids of values that have been reported already."""

    def is_new(self, value: object) -> bool:
        """Whether `value` has yet to be verified. From now on it has been."""
        is_new = id(value) not in self.seen
        self.seen[id(value)] = None
        return is_new

    def keep(self, made: T) -> T:
        """Holds what was made for this pass, so that no id in `seen` is given out again."""
        self.seen.setdefault(0, []).append(made)
        return made

    def reference(self, value: object, path: JsonPath) -> dict[str, Any] | None:
        """A pointer to where `value` was saved already. Otherwise notes that it goes at `path`."""
        first = self.seen.setdefault(id(value), path)
        return None if first is path else {"$ref": first}


class Shape:
    label: str
    kinds: frozenset[type]
    """The exact classes of the values that fit."""
    frozen = True
    """Nothing in such a value can change, so copies share it."""
    plain = False
    """Such a value is its own JSON form."""
    simple = False
    """Its class alone says whether a value fits."""

    def __init__(self, label: str, *kinds: type) -> None:
        self.label = label
        self.kinds = frozenset(kinds)
        self.known_to_fit: Memo = {}

    def quick_test(self, value: str, name: Naming) -> str:
        """An expression that is true only of values that fit. Others get a closer look."""
        return f"type({value}) in {name(self.kinds)}" if self.simple else "False"

    def quick_test_of_each(self, values: str, name: Naming) -> str:
        if self.simple:
            return f"{name(self.kinds.issuperset)}(map(type, {values}))"
        return f"not {values}"

    def copying(self, value: str, name: Naming) -> str:
        """An expression for `copy(value, memo)`."""
        return f"{name(self)}.copy({value}, memo)"

    def verify(self, value: Any, walk: Walk) -> None:
        """Raises `Misfit` unless `value` would come back the same from a save."""
        if type(value) not in self.kinds:
            raise self.wrong_type(value)

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        """Whether nothing in this one verified value can ever change."""
        return self.frozen

    def copy(self, value: Any, memo: Memo) -> Any:
        return value

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        raise NotImplementedError

    def dump_tagged(self, tag: str, value: Any, path: JsonPath, walk: Walk) -> Any:
        """Saves a value together with the name of its type."""
        return {"$type": tag, "$value": self.dump(value, (*path, "$value"), walk)}

    def load(self, node: Any, walk: Walk) -> Any:
        raise NotImplementedError

    def wrong_type(self, value: object) -> Misfit:
        # The value itself may be a secret, and this message reaches logs.
        problem = f"is declared as {self.label} but holds {type(value).__name__}"
        if type(value) is Text:
            problem += "; declare it `Text`, or `str | Text` to hold either. No move may hold one"
        elif isinstance(value, tuple(self.kinds)):
            problem += ", a subclass; declare a union of the classes that it may hold"
        return Misfit(problem)

    def wrong_node(self, node: object) -> Misfit:
        return Misfit(f"is now {self.label}, which the saved {type(node).__name__} is not")


class _Verified:
    """Frozen values that were found to fit, so that no move looks into them again.

    Holding them keeps their ids from being reused. All are dropped when too many are held.
    """

    LIMIT = 20_000

    def __init__(self) -> None:
        self.weight = 0
        self.holders: set[Shape] = set()

    def add(self, shape: Shape, value: object, size: int) -> None:
        self.weight += min(1 + size, self.LIMIT // 10)
        if self.weight > self.LIMIT:
            holders, self.holders, self.weight = self.holders, set(), 0
            for holder in list(holders):
                holder.known_to_fit.clear()
        self.holders.add(shape)
        shape.known_to_fit[id(value)] = value


remember_fit = _Verified().add
