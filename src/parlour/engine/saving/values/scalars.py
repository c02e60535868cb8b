"""Values with no parts."""

import math
from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from parlour.engine.rules.drawing import Drawing, packed, unpacked
from parlour.engine.rules.text import Text, loaded, saved
from parlour.engine.saving.values.shape import JsonPath, Misfit, Naming, Shape, Walk

MICROSECOND = timedelta(microseconds=1)


class JsonScalar(Shape):
    """None, bool, int, float and str. Each keeps its type: an int in a float field stays an int."""

    simple = True

    def __init__(self, label: str, *kinds: type) -> None:
        super().__init__(label, *kinds)
        self.plain = float not in kinds

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        if type(value) is float and not math.isfinite(value):
            return {"$float": repr(value)}
        return value

    def load(self, node: Any, walk: Walk) -> Any:
        if type(node) is dict and "$float" in node:
            node = float(node["$float"])
        if type(node) not in self.kinds:
            raise self.wrong_node(node)
        return node


class LiteralShape(JsonScalar):
    """A `Literal`."""

    simple = False

    def __init__(self, choices: tuple[Any, ...]) -> None:
        super().__init__(f"one of {', '.join(map(repr, choices))}", *map(type, choices))
        self.choices = frozenset(choices)

    def quick_test(self, value: str, name: Naming) -> str:
        return f"type({value}) in {name(self.kinds)} and {value} in {name(self.choices)}"

    def quick_test_of_each(self, values: str, name: Naming) -> str:
        kinds, choices = name(self.kinds.issuperset), name(self.choices.issuperset)
        return f"{kinds}(map(type, {values})) and {choices}({values})"

    def verify(self, value: Any, walk: Walk) -> None:
        if type(value) not in self.kinds or value not in self.choices:
            raise Misfit(f"is not {self.label}")

    def load(self, node: Any, walk: Walk) -> Any:
        self.verify(node, walk)
        return node


class Converted(Shape):
    """A value that is saved as one small piece of JSON."""

    simple = True

    def __init__(self, kind: type, write: Callable[[Any], Any], read: Callable[[Any], Any]) -> None:
        super().__init__(kind.__name__, kind)
        self.write = write
        self.read = read

    def dump(self, value: Any, path: JsonPath, walk: Walk) -> Any:
        return self.write(value)

    def load(self, node: Any, walk: Walk) -> Any:
        try:
            return self.read(node)
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError):
            raise self.wrong_node(node) from None


class TimeShape(Converted):
    simple = False

    def verify(self, value: Any, walk: Walk) -> None:
        super().verify(value, walk)
        if value.tzinfo is not None and type(value.tzinfo) is not timezone:
            raise Misfit("is in a named time zone, which a save would lose; convert it to UTC")


class DrawingShape(Converted):
    """A drawing checks itself when it is made, so no move looks at its points again."""

    def __init__(self) -> None:
        super().__init__(Drawing, packed, unpacked)
        self.label = "parlour.Drawing"  # A game may have a class of its own by that name.


class TextShape(Converted):
    """A text is saved untranslated, as its message and its values."""

    def __init__(self) -> None:
        super().__init__(Text, lambda x: {"$text": saved(x)}, lambda node: loaded(node["$text"]))
        self.label = "parlour.Text"


def enum_shape(kind: type[Enum]) -> Shape:
    members: Any = kind.__members__
    if issubclass(kind, Flag):
        return Converted(
            kind,
            lambda flags: [each.name for each in flags],
            lambda names: reduce(or_, [members[name] for name in names], kind(0)),
        )
    return Converted(kind, lambda member: member.name, members.__getitem__)


def _labelled(
    kind: type, label: str, write: Callable[[Any], Any], read: Callable[[Any], Any]
) -> Shape:
    """Saved under a label, so that a field whose type changes is refused and not misread."""
    return Converted(kind, lambda value: {label: write(value)}, lambda node: read(node[label]))


JSON_SCALARS: dict[type, Shape] = {
    type(None): JsonScalar("None", type(None)),
    bool: JsonScalar("bool", bool),
    int: JsonScalar("int", int, bool),
    float: JsonScalar("float", float, int, bool),
    str: JsonScalar("str", str),
}

CONVERTED: dict[type, Shape] = {
    datetime: TimeShape(datetime, datetime.isoformat, datetime.fromisoformat),
    date: Converted(date, date.isoformat, date.fromisoformat),
    Decimal: Converted(Decimal, str, lambda text: Decimal(text.strip())),
    UUID: Converted(UUID, str, UUID),
    timedelta: _labelled(
        timedelta, "$microseconds", lambda t: t // MICROSECOND, lambda n: n * MICROSECOND
    ),
    Fraction: _labelled(Fraction, "$fraction", Fraction.as_integer_ratio, lambda p: Fraction(*p)),
    bytes: _labelled(bytes, "$hex", bytes.hex, bytes.fromhex),
    range: Converted(range, lambda r: [r.start, r.stop, r.step], lambda node: range(*node)),
}
