"""Structs, and fields that may hold one of several types."""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import FieldInfo, force_setattr

from parlour.engine.choices.domain import Domain
from parlour.engine.choices.open_fields import DOMAINS
from parlour.engine.saving.values.generated import methods_of
from parlour.engine.saving.values.scalars import JsonScalar
from parlour.engine.saving.values.shape import JsonPath, Memo, Misfit, Naming, Shape, Walk
from parlour.engine.saving.values.untyped import UNTYPED
from parlour.flows.errors import FlowError


def _is_cached(attribute: object) -> bool:
    """The one use of a Struct's own dict that loses nothing in a copy."""
    return isinstance(attribute, cached_property)


def _fields(names: list[str]) -> str:
    return f"{'a field' if len(names) == 1 else 'fields'} {', '.join(map(repr, names))}"


def compare_fields(
    label: str, node: dict[str, Any], declared: Container[str], required: Iterable[str]
) -> None:
    """Raises `Misfit` unless a class can still take the fields that it was saved with."""
    gone = [name for name in node if name not in declared and not name.startswith("$")]
    new = [name for name in required if name not in node]
    problems = []
    if gone:
        problems.append(f"was saved with {_fields(gone)} that {label} no longer has")
    if new:
        problems.append(f"was saved without {label}'s {_fields(new).removeprefix('a ')}")
    if problems:
        raise Misfit(", and ".join(problems))


_set_class = vars(object)["__class__"].__set__

_DOMAIN_NAMES = [f"parlour.{kind.__name__}" for kind in DOMAINS]


class StructShape(Shape):
    frozen = False

    def __init__(self, kind: type[Struct]) -> None:
        super().__init__(kind.__name__, kind)
        self.kind = kind
        self.names = kind.__struct_fields__

    def describe(self, fields: list[tuple[FieldInfo, Shape]]) -> None:
        """Comes after construction, since a field's type may mention the struct itself."""
        self.fields = {field.name: (field, shape) for field, shape in fields}
        self.shapes = [(field.name, shape) for field, shape in fields]
        config = self.kind.__struct_config__
        if config.dict and not any(map(_is_cached, vars(self.kind).values())):
            raise FlowError(f"{self.label} has dict=True, but only fields are saved. Declare them.")
        # One that is equal only to itself must stay itself, so it is saved as mutable ones are.
        self.frozen = config.frozen and config.eq and all(shape.frozen for _, shape in fields)
        vars(self).update(methods_of(self, self.kind, self.shapes))

    def quick_test(self, value: str, name: Naming) -> str:
        return f"id({value}) in {name(self.known_to_fit)}" if self.frozen else "False"

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) is not dict:
            raise self.wrong_node(node)
        if id(node) in walk.seen:
            return walk.seen[id(node)]
        required = [name for name, (field, _) in self.fields.items() if field.required]
        compare_fields(self.label, node, self.fields, required)
        value = walk.seen[id(node)] = self._blank()
        # In the save's order, in which an object comes before every reference to it.
        for name, saved in node.items():
            if name != "$type":
                try:
                    force_setattr(value, name, self.fields[name][1].load(saved, walk))
                except Misfit as misfit:
                    raise misfit.within(f".{name}") from None
        for name in self.fields.keys() - node.keys():
            field = self.fields[name][0]
            default = field.default_factory() if field.default is NODEFAULT else field.default
            force_setattr(value, name, default)
        return value

    def _blank(self) -> Any:
        value = self._constructor(**dict.fromkeys(self.names))
        if self._constructor is not self.kind:
            _set_class(value, self.kind)
        return value

    @cached_property
    def _constructor(self) -> Any:
        """`__post_init__` ran when the object was made; a load must not run it again."""
        if not hasattr(self.kind, "__post_init__"):
            return self.kind
        metaclass: Any = type(self.kind)
        return metaclass(self.label, (self.kind,), {"__post_init__": lambda _: None})


def load_tagged(shape: Shape, node: dict[str, Any], walk: Walk) -> Any:
    return shape.load(node if isinstance(shape, StructShape) else node.get("$value"), walk)


class Tagged(Shape):
    """A shape, with the name by which a save tells it from others."""

    def __init__(self, tag: str, inner: Shape) -> None:
        super().__init__(tag, *inner.kinds)
        self.inner, self.frozen = inner, inner.frozen
        vars(self).update(verify=inner.verify, copy=inner.copy, is_frozen=inner.is_frozen)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return self.inner.dump_tagged(self.label, value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        return load_tagged(self.inner, node, walk)


class MoveField(Shape):
    """A field of a move. In a list of options it may be left open, as by `between`."""

    def __init__(self, inner: Shape) -> None:
        super().__init__(inner.label, *inner.kinds)
        self.inner, self.frozen = inner, inner.frozen

    def quick_test(self, value: str, name: Naming) -> str:
        return self.inner.quick_test(value, name)

    def verify(self, value: Any, walk: Walk) -> None:
        (UNTYPED if isinstance(value, Domain) else self.inner).verify(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        return (UNTYPED if isinstance(value, Domain) else self.inner).copy(value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return (UNTYPED if isinstance(value, Domain) else self.inner).dump(value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        is_open = type(node) is dict and node.get("$type") in _DOMAIN_NAMES
        return (UNTYPED if is_open else self.inner).load(node, walk)


class OptionalShape(Shape):
    def __init__(self, inner: Shape) -> None:
        super().__init__(f"{inner.label} | None", *inner.kinds, type(None))
        self.inner = inner
        self.frozen, self.plain, self.simple = inner.frozen, inner.plain, inner.simple
        self.known_to_fit = inner.known_to_fit

    def quick_test(self, value: str, name: Naming) -> str:
        return f"{value} is None or ({self.inner.quick_test(value, name)})"

    def verify(self, value: Any, walk: Walk) -> None:
        if value is not None:
            self.inner.verify(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        return None if value is None else self.inner.copy(value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return None if value is None else self.inner.dump(value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        return None if node is None else self.inner.load(node, walk)


class UnionShape(Shape):
    """Its members have no class and no label in common."""

    def __init__(self, members: list[Shape]) -> None:
        self.by_kind = {kind: member for member in members for kind in member.kinds}
        self.by_label = {member.label: member for member in members}
        super().__init__(" | ".join(self.by_label), *self.by_kind)
        self.frozen = all(member.frozen for member in members)

    def verify(self, value: Any, walk: Walk) -> None:
        super().verify(value, walk)
        self.by_kind[type(value)].verify(value, walk)

    def copy(self, value: Any, memo: Memo) -> Any:
        return self.by_kind[type(value)].copy(value, memo)

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        member = self.by_kind[type(value)]
        if isinstance(member, JsonScalar):
            return member.dump(value, path, walk)
        return member.dump_tagged(member.label, value, path, walk)

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) is not dict or "$float" in node:
            member = self.by_kind.get(float if type(node) is dict else type(node))
            if isinstance(member, JsonScalar):
                return member.load(node, walk)
        elif id(node) in walk.seen:
            return walk.seen[id(node)]
        elif member := self.by_label.get(node.get("$type", "")):
            return load_tagged(member, node, walk)
        raise self.wrong_node(node)
