"""Lists, tuples, sets and dicts."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, Flag
from typing import Any

from parlour.engine.saving.values.shape import (
    JsonPath,
    Memo,
    Misfit,
    Naming,
    Shape,
    Walk,
    remember_fit,
)
from parlour.engine.saving.values.untyped import ALWAYS_FIT, FROZEN_KINDS, UNTYPED

_SHORT = 8
"""A tuple of up to this length is quicker to verify again than to remember."""


def _shallow_copy(value: str) -> str:
    return f"memo.setdefault(id({value}), {value}.copy())"


def _verify_each(shape: Shape, values: Collection[Any], walk: Walk, step: str = "[...]") -> None:
    if shape.simple and shape.kinds.issuperset(map(type, values)):
        return
    if shape is UNTYPED and ALWAYS_FIT.issuperset(map(type, values)):
        return
    if known := shape.known_to_fit:
        values = [value for value in values if id(value) not in known]
    try:
        for value in values:
            shape.verify(value, walk)
    except Misfit as misfit:
        raise misfit.within(step) from None


def _needs_copying(shape: Shape, values: Iterable[Any]) -> bool:
    return not (shape.frozen or FROZEN_KINDS.issuperset(map(type, values)))


def _dump_each(shape: Shape, values: Iterable[Any], path: JsonPath, walk: Walk) -> list[Any]:
    if shape.plain:
        return list(values)
    return [shape.dump(value, (*path, index), walk) for index, value in enumerate(values)]


def _load_each(owner: Shape, shape: Shape, node: Any, walk: Walk) -> list[Any]:
    if type(node) is not list:
        raise owner.wrong_node(node)
    try:
        return [shape.load(each, walk) for each in node]
    except Misfit as misfit:
        raise misfit.within("[...]") from None


def _in_order(members: Iterable[Any]) -> list[Any]:
    """One order for equal sets, so that a copy and a load both build a set the same way."""
    return sorted(members, key=repr)


def _in_saved_order(members: Collection[Any], shape: Shape, walk: Walk) -> list[Any]:
    """As `_in_order`, but members go by their saved form if a load could change how they look."""
    shown = set(map(repr, members))
    if len(shown) == len(members) and not any(" at 0x" in x or "set({" in x for x in shown):
        return _in_order(members)
    return sorted(
        members, key=lambda each: repr(shape.dump(each, (), Walk(walk.registry, {**walk.seen})))
    )


class ListShape(Shape):
    frozen = False

    def __init__(self, item: Shape) -> None:
        super().__init__("list", list)
        self.item = item

    def quick_test(self, value: str, name: Naming) -> str:
        return f"type({value}) is list and {self.item.quick_test_of_each(value, name)}"

    def copying(self, value: str, name: Naming) -> str:
        return _shallow_copy(value) if self.item.frozen else super().copying(value, name)

    def verify(self, value: Any, walk: Walk) -> None:
        if type(value) is not list:
            raise self.wrong_type(value)
        if id(value) not in walk.seen:
            walk.seen[id(value)] = None
            _verify_each(self.item, value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        twin = memo.get(id(value))
        if twin is None:
            twin = memo[id(value)] = value.copy()
            if _needs_copying(self.item, value):
                copy = self.item.copy
                twin[:] = [copy(each, memo) for each in value]
        return twin

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if earlier := walk.reference(value, path):
            return earlier
        return value if self.item.plain else _dump_each(self.item, value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        if id(node) not in walk.seen:
            items = walk.seen[id(node)] = []
            items += _load_each(self, self.item, node, walk)
        return walk.seen[id(node)]


class TupleShape(Shape):
    """`tuple[X, ...]`."""

    def __init__(self, item: Shape) -> None:
        super().__init__("tuple", tuple)
        self.item = item
        self.frozen = item.frozen
        self.plain = item.plain

    def quick_test(self, value: str, name: Naming) -> str:
        short = f"type({value}) is tuple and len({value}) <= {_SHORT}"
        each = self.item.quick_test_of_each(value, name)
        return f"id({value}) in {name(self.known_to_fit)} or ({short} and {each})"

    def verify(self, value: Any, walk: Walk) -> None:
        if id(value) in self.known_to_fit:
            return
        super().verify(value, walk)
        _verify_each(self.item, value, walk)
        if self.frozen and len(value) > _SHORT:
            remember_fit(self, value, len(value))

    def is_frozen(self, value: Any, walk: Walk) -> bool:
        return self.frozen or all(self.item.is_frozen(each, walk) for each in value)

    def copy(self, value: Any, memo: Memo) -> Any:
        if _needs_copying(self.item, value):
            return tuple([self.item.copy(each, memo) for each in value])
        return value

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return _dump_each(self.item, value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        return tuple(_load_each(self, self.item, node, walk))


class RowShape(Shape):
    """`tuple[X, Y]`, or a `NamedTuple`."""

    def __init__(self, kind: type, items: list[Shape]) -> None:
        super().__init__(f"{kind.__name__} of {len(items)}", kind)
        self.items = items
        self.named = kind is not tuple
        self.places: Sequence[Any] = getattr(kind, "_fields", range(len(items)))
        self.make: Callable[[list[Any]], Any] = getattr(kind, "_make", kind)
        self.frozen = all(item.frozen for item in items)
        self.plain = kind is tuple and all(item.plain for item in items)

    def verify(self, value: Any, walk: Walk) -> None:
        if type(value) not in self.kinds or len(value) != len(self.items):
            raise self.wrong_type(value)
        for index, item in enumerate(self.items):
            try:
                item.verify(value[index], walk)
            except Misfit as misfit:
                raise misfit.within(f"[{index}]") from None

    def copy(self, value: Any, memo: Memo) -> Any:
        if self.frozen:
            return value
        return self.make([item.copy(value[i], memo) for i, item in enumerate(self.items)])

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        parts = zip(self.places, self.items, value, strict=True)
        node = {place: item.dump(each, (*path, place), walk) for place, item, each in parts}
        return node if self.named else [*node.values()]

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) is not (dict if self.named else list) or len(node) != len(self.items):
            raise self.wrong_node(node)
        if self.named and set(node) != set(self.places):
            raise Misfit(f"was saved with other fields than {self.label} now has")
        parts = zip(self.places, self.items, strict=True)
        return self.make([item.load(node[place], walk) for place, item in parts])


class SetShape(Shape):
    def __init__(self, kind: type, item: Shape) -> None:
        super().__init__(kind.__name__, kind)
        self.kind = kind
        self.item = item
        self.frozen = kind is frozenset

    def verify(self, value: Any, walk: Walk) -> None:
        if id(value) in self.known_to_fit:
            return
        super().verify(value, walk)
        _verify_each(self.item, value, walk)
        if self.frozen and self.item.frozen:
            remember_fit(self, value, len(value))
        elif self.frozen and not all(self.item.is_frozen(each, walk) for each in value):
            raise Misfit("is a frozenset of things that can change; use a set or a tuple")

    def copy(self, value: Any, memo: Memo) -> Any:
        if self.frozen:
            return value
        if id(value) not in memo:
            twin = memo[id(value)] = set()
            twin.update([self.item.copy(each, memo) for each in _in_order(value)])
        return memo[id(value)]

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        earlier = None if self.frozen else walk.reference(value, path)
        return earlier or _dump_each(self.item, _in_saved_order(value, self.item, walk), path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        if self.frozen:
            return frozenset(_load_each(self, self.item, node, walk))
        if id(node) not in walk.seen:
            members = walk.seen[id(node)] = set()
            members.update(_load_each(self, self.item, node, walk))
        return walk.seen[id(node)]


class DictShape(Shape):
    """Saved as a JSON object where the keys can be its names, and otherwise as a list of pairs."""

    frozen = False

    def __init__(self, kind: type, key: Shape, item: Shape) -> None:
        super().__init__(kind.__name__, kind)
        self.kind: type[dict[Any, Any]] = kind
        self.key = key
        self.item = item
        self.numbered = key.kinds == {int}
        self.named = key.kinds == {str} or (len(key.kinds) == 1 and all(map(_has_names, key.kinds)))
        self._is_plain = kind is dict and key.kinds == {str} and key.plain and item.plain

    def quick_test(self, value: str, name: Naming) -> str:
        keys = self.key.quick_test_of_each(value, name)
        items = self.item.quick_test_of_each(f"{value}.values()", name)
        return f"type({value}) is {name(self.kind)} and {keys} and {items}"

    def copying(self, value: str, name: Naming) -> str:
        copied = super().copying(value, name)
        if self.key.frozen and self.item.frozen:
            return f"{_shallow_copy(value)} if type({value}) is {name(self.kind)} else {copied}"
        return copied

    def verify(self, value: Any, walk: Walk) -> None:
        if type(value) is not self.kind:
            # A field that says `dict` may hold a `defaultdict` or a `Counter`, as it can anywhere.
            if not isinstance(value, self.kind):
                raise self.wrong_type(value)
            UNTYPED.verify(value, walk)
        elif id(value) not in walk.seen:
            walk.seen[id(value)] = None
            _verify_each(self.key, value, walk, ".keys()")
            _verify_each(self.item, value.values(), walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        if type(value) is not self.kind:
            return UNTYPED.copy(value, memo)
        twin = memo.get(id(value))
        if twin is None:
            twin = memo[id(value)] = value.copy()
            if _needs_copying(self.key, value):
                twin.clear()
                for key, each in value.items():
                    twin[self.key.copy(key, memo)] = self.item.copy(each, memo)
            elif _needs_copying(self.item, value.values()):
                for key, each in value.items():
                    twin[key] = self.item.copy(each, memo)
        return twin

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if type(value) is not self.kind:
            return UNTYPED.dump(value, path, walk)
        if earlier := walk.reference(value, path):
            return earlier
        if self._is_plain and "$" not in "".join(value):
            return value
        write_key, write = self.key.dump, self.item.dump
        if not (self.numbered or self.named):
            return [
                [write_key(key, (*path, i, 0), walk), write(each, (*path, i, 1), walk)]
                for i, (key, each) in enumerate(value.items())
            ]
        node = {}
        for key, each in value.items():
            name = str(key if self.key.plain else write_key(key, path, walk))
            # Names that start with `$` are the save's own, so a game's gains one more.
            name = "$" + name if name.startswith("$") else name
            node[name] = each if self.item.plain else write(each, (*path, name), walk)
        return node

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) is dict and "$type" in node and id(node) not in walk.seen:
            if not isinstance(mapping := UNTYPED.load(node, walk), self.kind):
                raise self.wrong_node(node)
            return mapping
        if id(node) not in walk.seen:
            mapping = walk.seen[id(node)] = self.kind()
            for saved_key, each in self._pairs(node):
                try:
                    key = self.key.load(saved_key, walk)
                    mapping[key] = self.item.load(each, walk)
                except Misfit as misfit:
                    raise misfit.within("[...]") from None
        return walk.seen[id(node)]

    def _pairs(self, node: Any) -> list[tuple[Any, Any]]:
        try:
            if self.numbered:
                return [(int(name), each) for name, each in node.items()]
            if self.named:
                return [(name.removeprefix("$"), each) for name, each in node.items()]
            if type(node) is list:
                return [(key, each) for key, each in node]
        except (AttributeError, TypeError, ValueError):
            pass
        raise self.wrong_node(node)


def _has_names(kind: type) -> bool:
    return issubclass(kind, Enum) and not issubclass(kind, Flag)
