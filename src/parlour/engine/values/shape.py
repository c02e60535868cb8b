"""What every kind of value can do."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    from parlour.engine.values.registry import Registry

Memo = dict[int, Any]
JsonPath = tuple[str | int, ...]
Naming = Callable[[object], str]
"""Gives an object a name by which generated code can refer to it."""


class ByClass(dict[type, Callable[..., Any]]):
    """A function for each class, found when it is first needed."""

    def __init__(self, find: Callable[[type], Callable[..., Any]]) -> None:
        self.find = find

    def __missing__(self, kind: type) -> Callable[..., Any]:
        function = self[kind] = self.find(kind)
        return function


class Misfit(Exception):
    """A value, or its saved form, is not of the declared type."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.place = ""

    def within(self, step: str) -> "Misfit":
        self.place = step + self.place
        return self

    def __str__(self) -> str:
        return f"{self.place} {self.problem}".strip()


class Walk(Struct, gc=False):
    """One pass over a match. `seen` maps the id of each mutable object met to what it became."""

    registry: "Registry"
    seen: Memo = {}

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

    def copy(self, value: Any, memo: Memo) -> Any:
        return value

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        raise NotImplementedError

    def load(self, node: Any, walk: Walk) -> Any:
        raise NotImplementedError

    def wrong_type(self, value: object) -> Misfit:
        # The value itself may be a secret, and this message reaches logs.
        problem = f"is declared as {self.label} but holds {type(value).__name__}"
        if isinstance(value, dict) and dict in self.kinds:
            problem += "; use a plain dict, or declare a Counter"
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
