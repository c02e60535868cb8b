"""The base of the shapes whose values are made of named parts with no declared types."""

from typing import Any

from parlour.engine.saving.values.shape import JsonPath, Memo, Misfit, Shape, Walk
from parlour.engine.saving.values.untyped import ALWAYS_FIT, ANY_SCALAR, UNTYPED

SavedParts = dict[str, Any]


class PartsShape(Shape):
    """Saved as `{"$type": label, part: ...}`. A subclass says how to take one apart and refill it.

    A value is made blank and filled afterwards, so that its parts can refer back to it.
    """

    frozen = False

    def parts(self, value: Any) -> SavedParts:
        """What `value` holds. A container among them is new, or else is the value's for good."""
        raise NotImplementedError

    def blank(self) -> Any:
        raise NotImplementedError

    def fill(self, value: Any, parts: SavedParts) -> None:
        """Gives a blank value some of its parts. It may be called again with the rest."""
        raise NotImplementedError

    def verify(self, value: Any, walk: Walk) -> None:
        if walk.is_new(value):
            verify_parts(walk.keep(self.parts(value)), walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        if id(value) not in memo:
            twin = memo[id(value)] = self.blank()
            parts = self.parts(value)
            memo[id(parts)] = parts  # So that no id in the memo is given out again.
            self._fill_in_turn(twin, parts, lambda _, each: UNTYPED.copy(each, memo))
        return memo[id(value)]

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return walk.reference(value, path) or self.dump_parts(value, path, walk)

    def dump_parts(self, value: Any, path: JsonPath, walk: Walk) -> dict[str, Any]:
        return {"$type": self.label, **dump_parts(walk.keep(self.parts(value)), path, walk)}

    def load(self, node: Any, walk: Walk) -> Any:
        value = walk.seen[id(node)] = self.blank()
        saved = {name: each for name, each in node.items() if name != "$type"}
        self._fill_in_turn(value, saved, lambda name, each: load_part(name, each, walk))
        return value

    def _fill_in_turn(self, value: Any, parts: SavedParts, make: Any) -> None:
        """Plain parts come first, since a part that refers back may need the value's hash."""
        if ANY_SCALAR.kinds.issuperset(map(type, parts.values())):
            self.fill(value, parts)
            return
        plain = {n: x if type(x) in ANY_SCALAR.kinds else None for n, x in parts.items()}
        self.fill(value, {name: each for name, each in plain.items() if name[0] != "$"})
        self.fill(value, {name: make(name, each) for name, each in parts.items()})


def verify_parts(parts: SavedParts, walk: Walk) -> None:
    for name, each in parts.items():
        if type(each) not in ALWAYS_FIT:
            try:
                UNTYPED.verify(each, walk)
            except Misfit as misfit:
                raise misfit.within(_step(name)) from None


def dump_parts(parts: SavedParts, path: JsonPath, walk: Walk) -> dict[str, Any]:
    return {name: UNTYPED.dump(each, (*path, name), walk) for name, each in parts.items()}


def load_part(name: str, node: Any, walk: Walk) -> Any:
    try:
        return UNTYPED.load(node, walk)
    except Misfit as misfit:
        raise misfit.within(_step(name)) from None


def _step(name: str) -> str:
    return "" if name.startswith("$") else f".{name}"
