"""Sorts a seat's `legal` and `choices` into what a person picks from and what they fill in."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import Move, as_json, by_type_alone, tag_of
from parlour.fields import Field, fields_of

Json = dict[str, Any]

_FEW = 6


class Range(Struct, frozen=True):
    """A field that `between` left open."""

    field: Field
    low: int
    high: int
    step: int

    def allows(self, value: Any) -> bool:
        return type(value) is int and value in range(self.low, self.high + 1, self.step)

    @property
    def terms(self) -> str:
        steps = f", in steps of {self.step:,}" if self.step > 1 else ""
        return f"{self.low:,} to {self.high:,}{steps}"


class Subset(Struct, frozen=True):
    """A field that `subset` left open."""

    field: Field
    items: list[Any]
    least: int
    most: int

    def allows(self, value: Any) -> bool:
        if not isinstance(value, list) or not self.least <= len(value) <= self.most:
            return False
        return Counter(map(as_json, value)) <= Counter(map(as_json, self.items))

    @property
    def terms(self) -> str:
        if self.least == self.most:
            return str(self.least or "none")
        if self.most == len(self.items):
            return f"at least {self.least}" if self.least else "any number, or none"
        return f"{self.least} to {self.most}" if self.least else f"up to {self.most}, or none"


class OpenMove(Struct, frozen=True):
    """One of `choices`."""

    given: Json
    """Its `type`, and the fields that are not open."""
    open: list[Range | Subset]

    def covers(self, move: Json) -> bool:
        return all(move.get(name) == value for name, value in self.given.items()) and all(
            each.allows(move.get(each.field.name)) for each in self.open
        )


class Offer(Struct, frozen=True):
    """The ways to make one type of move."""

    kind: type[Move]
    whole: list[Json]
    """The listed moves that none of `open` covers."""
    open: list[OpenMove]
    is_listed: bool
    """Some move of this type is in `legal` or `choices`."""
    is_free: bool
    """The lists leave moves out, so each field has to be asked for."""

    @property
    def tag(self) -> str:
        return tag_of(self.kind)

    @property
    def fields(self) -> list[Field]:
        return fields_of(self.kind)


def offers_of(
    kinds: Iterable[type[Move]], legal: Sequence[Any], choices: Sequence[Json]
) -> list[Offer]:
    """An offer for each of `kinds`, in the order in which the rules list their moves."""
    listed, choices = _distinct(legal), _distinct(choices)
    offers: dict[str, Offer] = {}
    for kind in kinds:
        tag = tag_of(kind)
        moves = [move for move in listed if move["type"] == tag]
        opened = [_open_move(kind, choice) for choice in choices if choice["type"] == tag]
        whole = [move for move in moves if not any(each.covers(move) for each in opened)]
        is_free = not opened and (not moves or _is_a_spread(kind, moves))
        # A few moves that look like a spread may be all that `options` lists.
        whole = [] if is_free and len(whole) > _FEW else whole
        offers.setdefault(tag, Offer(kind, whole, opened, bool(moves or opened), is_free))
    order = [*dict.fromkeys([*(move["type"] for move in listed), *offers])]
    return [offers[tag] for tag in order if tag in offers]


def open_fields_of(choice: Mapping[str, Any]) -> dict[str, Json]:
    """The fields of one of `choices` that are a range or a subset."""
    shapes = ({"between", "step"}, {"subset", "least", "most"})
    return {n: x for n, x in choice.items() if isinstance(x, dict) and x.keys() in shapes}


def _open_move(kind: type[Move], choice: Json) -> OpenMove:
    fields, opened = {field.name: field for field in fields_of(kind)}, open_fields_of(choice)
    return OpenMove(
        {name: value for name, value in choice.items() if name not in opened},
        [
            Range(fields[name], each["between"][0], each["between"][1], each["step"])
            if "between" in each
            else Subset(fields[name], each["subset"], each["least"], each["most"])
            for name, each in opened.items()
        ],
    )


def _is_a_spread(kind: type[Move], moves: list[Json]) -> bool:
    """Whether these are what the engine lists of a type whose enums make too many moves."""
    everything = by_type_alone(kind)
    if everything is None or everything.every() is not None:
        return False
    spread = everything.listed(lambda tried: [each for each in tried if _as_sent(each) in moves])
    return bool(_as_sent(spread) == moves)


def _distinct(moves: Iterable[Any]) -> list[Json]:
    return [msgspec.json.decode(text) for text in dict.fromkeys(map(as_json, moves))]


def _as_sent(value: object) -> Any:
    return msgspec.json.decode(as_json(value))
