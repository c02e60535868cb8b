"""Makes up JSON that fits a type, for options and moves of which a game gives no list."""

import math
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

from msgspec import inspect

from parlour.engine import Drawing, as_sent, doodle

EDGES = (0, 1, 1, 2, 2, 3, 4, 5, 10, 25, 100, -1, 1000)
"""Numbers that are apt to break rules."""
PLAUSIBLE = (*EDGES * 8, *[*range(10)] * 10, *range(100))
"""Those, and every number that may be a square or a card."""
_TEXTS = ("", " ", "a", "e", "Z", "7", "é", "ß", "two words", "<b>", "猫", "x" * 60)
_FIXED: dict[type, object] = {
    inspect.DateTimeType: "2030-01-01T00:00:00Z",
    inspect.DateType: "2030-01-01",
    inspect.TimeDeltaType: "PT30S",
    inspect.UUIDType: "00000000-0000-4000-8000-000000000000",
    inspect.DecimalType: "1.5",
    inspect.BytesType: "",
}
_DEEPEST = 5


def guess(kind: type, random: Random, *, vary: float = 0.5, numbers: Sequence[int] = EDGES) -> Any:
    """`vary` is the chance that a field with a default gets some other value."""
    return _Guesser(random, vary, numbers).value(inspect.type_info(kind), 0)


@lru_cache(maxsize=1024)
def is_free_form(kind: type) -> bool:
    """Whether a type holds free text or a `Drawing` at any depth, which no list could cover."""
    pending, seen = [inspect.type_info(kind)], set()
    for each in pending:
        if isinstance(each, inspect.StrType | inspect.BytesType | inspect.AnyType):
            return True
        if getattr(each, "cls", None) is Drawing:
            return True
        if id(each) not in seen:
            seen.add(id(each))
            pending += _parts_of(each)
    return False


def _parts_of(kind: inspect.Type) -> Sequence[inspect.Type]:
    match kind:
        case inspect.Metadata():
            return [kind.type]
        case inspect.UnionType():
            return kind.types
        case inspect.CollectionType():
            return [kind.item_type]
        case inspect.TupleType():
            return kind.item_types
        case inspect.DictType():
            return [kind.key_type, kind.value_type]
    return [field.type for field in getattr(kind, "fields", ())]


class _Guesser:
    def __init__(self, random: Random, vary: float, numbers: Sequence[int]) -> None:
        self.random = random
        self.vary = vary
        self.numbers = numbers

    def value(self, kind: inspect.Type, depth: int) -> Any:
        choice, depth = self.random.choice, depth + 1
        if depth > 2 * _DEEPEST:
            return None
        match kind:
            case inspect.Metadata():
                examples = (kind.extra_json_schema or {}).get("examples")
                return choice(examples) if examples else self.value(kind.type, depth)
            case inspect.BoolType():
                return choice((True, False))
            case inspect.IntType() | inspect.FloatType():
                return self.number(kind)
            case inspect.StrType():
                return choice(_TEXTS).ljust(kind.min_length or 0, "a")[: kind.max_length]
            case inspect.LiteralType():
                return choice(kind.values)
            case inspect.EnumType():
                return choice(list(kind.cls)).value
            case inspect.UnionType():
                return self.value(choice(kind.types), depth)
            case inspect.CollectionType():
                return [self.value(kind.item_type, depth) for _ in range(self.length(kind, depth))]
            case inspect.TupleType():
                return [self.value(each, depth) for each in kind.item_types]
            case inspect.DictType():
                return {
                    self.value(kind.key_type, depth): self.value(kind.value_type, depth)
                    for _ in range(self.length(kind, depth))
                }
            case inspect.StructType() if kind.cls is Drawing:
                return as_sent(doodle(self.random))
            case inspect.NamedTupleType():
                return [self.value(field.type, depth) for field in kind.fields]
            case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
                tag_field = getattr(kind, "tag_field", None)
                return ({tag_field: getattr(kind, "tag", None)} if tag_field else {}) | {
                    field.encode_name: self.value(field.type, depth)
                    for field in kind.fields
                    if field.required or self.random.random() < self.vary
                }
        return _FIXED.get(type(kind))

    def number(self, kind: inspect.IntType | inspect.FloatType) -> float:
        low = kind.ge if kind.gt is None else math.floor(kind.gt) + 1
        high = kind.le if kind.lt is None else math.ceil(kind.lt) - 1
        number: float = self.random.choice(self.numbers) * (kind.multiple_of or 1)
        number = number if low is None else max(low, number)
        return number if high is None else min(high, number)

    def length(self, kind: inspect.CollectionType | inspect.DictType, depth: int) -> int:
        least = kind.min_length or 0
        most = least + (3 if depth < _DEEPEST else 0)
        return self.random.randint(least, min(most, kind.max_length or most))
