"""Moves with open fields: the whole moves that they stand for, and how clients are told of them."""

import types
import typing
from collections.abc import Callable, Iterator
from enum import Enum, Flag
from functools import lru_cache
from itertools import chain, islice, product
from random import Random
from typing import Annotated, Any, Literal, get_args, get_origin

from msgspec import inspect, structs

from parlour.engine.choices.amounts import Amounts
from parlour.engine.choices.domain import Domain
from parlour.engine.choices.open_fields import MOST_SPELT_OUT, Between, OneOf, Subset, values_if_few
from parlour.engine.play.display import as_json, as_plain_data
from parlour.engine.rules.declared import alternatives, is_counts
from parlour.engine.rules.drawing import Drawing, doodle
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.messages import Move, parse_move, tag_of

_SPREAD = 24
_TRIES = 2000
"""How far a spread looks for moves that `check` accepts."""


class OpenChoice:
    """An open move: a type of move, and for each field either its value or its `Domain`."""

    __slots__ = ("fields", "kind", "open")

    def __init__(self, kind: type[Move], fields: dict[str, Any]) -> None:
        self.kind, self.fields = kind, fields
        self.open = {name: each for name, each in fields.items() if isinstance(each, Domain)}

    @classmethod
    def of(cls, move: Move) -> "OpenChoice":
        return cls(type(move), structs.asdict(move))

    @property
    def is_empty(self) -> bool:
        return any(not [*islice(domain.each(), 1)] for domain in self.open.values())

    def every(self, most: int = MOST_SPELT_OUT) -> list[Move] | None:
        """Lists all the moves that it stands for, or gives None if they are too many."""
        if (values := values_if_few(self.open.values(), most)) is None:
            return [] if self.is_empty else None
        return [*self._moves(product(*values))]

    def filled(self, values: dict[str, Any]) -> list[Move]:
        """Gives the move whose open fields have these values, or no move if its class refuses."""
        return [*self._moves(iter([tuple(values[name] for name in self.open)]))]

    def listed(self, sift: Callable[[list[Move]], list[Move]]) -> list[Move]:
        """Lists the moves that `sift` lets through. If there are too many, it lists a spread."""
        if (every := self.every()) is not None:
            return sift(every)
        fields = enumerate(self.open.values())
        spreads = zip(*(_staggered(each.spread(), place) for place, each in fields), strict=True)
        tried: set[bytes] = set()
        found: list[Move] = []
        for count, move in enumerate(self._moves(islice(spreads, _TRIES))):
            if (text := as_json(move)) not in tried:
                tried.add(text)
                found += sift([move])
            if len(found) == _SPREAD or (found and count > MOST_SPELT_OUT):
                break
        return found

    def _moves(self, rows: Iterator[tuple[Any, ...]]) -> Iterator[Move]:
        holders = _containers_of(self.kind)
        makers = [holders[n] if type(x) is Subset else None for n, x in self.open.items()]
        for row in rows:
            filled = zip(self.open, makers, row, strict=True)
            values = {name: make(value) if make else value for name, make, value in filled}
            try:
                yield self.kind(**self.fields | values)
            except (IllegalMove, ValueError):  # Its `__post_init__` has ruled this one out.
                continue

    def is_like(self, move: Move) -> bool:
        """Whether `move` has this type, and the values of the fields that are not open."""
        return type(move) is self.kind and all(
            name in self.open
            or value == getattr(move, name)
            or as_json(value) == as_json(getattr(move, name))
            for name, value in self.fields.items()
        )

    def refusal(self, move: Move) -> str | None:
        """Says why the open fields of a move will not do, given that the move `is_like` this."""
        reasons = (each.refusal(getattr(move, name)) for name, each in self.open.items())
        return next(filter(None, reasons), None)

    def completed(self, move: Move) -> Move:
        """Fills in what its sender left out of the open fields of a move that fits."""
        given = {name: getattr(move, name) for name in self.open}
        whole = {name: each.completed(given[name]) for name, each in self.open.items()}
        if all(whole[name] is given[name] for name in given):
            return move
        return parse_move(self.kind, structs.replace(move, **whole))  # For the declared types.

    def describe(self) -> dict[str, Any]:
        names = zip(self.kind.__struct_encode_fields__, self.fields.values(), strict=True)
        return {"type": tag_of(self.kind)} | {
            name: value.describe() if isinstance(value, Domain) else as_plain_data(value)
            for name, value in names
        }


def _staggered(spread: Iterator[Any], skipped: int) -> Iterator[Any]:
    """Starts each field at its own place, so that two fields with one domain are not equal."""
    return chain(islice(spread, 2), islice(spread, skipped, None)) if skipped else spread


def is_open(move: object) -> bool:
    return isinstance(move, Move) and any(isinstance(x, Domain) for x in structs.astuple(move))


@lru_cache(maxsize=1024)
def by_type_alone(kind: type[Move]) -> OpenChoice | None:
    """Gives all of a type's moves as one choice, if each field is a `bool`, enum or `Literal`."""
    values = {field.name: _values_of(field.type) for field in structs.fields(kind)}
    if not all(values.values()):
        return None
    return OpenChoice(kind, {name: OneOf(each) for name, each in values.items()})


@lru_cache(maxsize=1024)
def domains_that_fit(kind: type[Move]) -> frozenset[type]:
    """Gives the ways in which a type's fields could be left open."""
    described = inspect.type_info(kind)
    assert isinstance(described, inspect.StructType)
    held = [each for field in described.fields for each in alternatives(field.type)]
    fits = {
        Between: any(isinstance(each, inspect.IntType | inspect.FloatType) for each in held),
        Subset: any(isinstance(each, inspect.CollectionType | inspect.TupleType) for each in held),
        Amounts: any(map(is_counts, held)),
    }
    return frozenset(domain for domain, does in fits.items() if does)


@lru_cache(maxsize=1024)
def takes_a_drawing(kind: type[Move]) -> bool:
    """Whether a type of move has a `Drawing`, and can be `made_up`."""
    fields = structs.fields(kind)
    others = [each for each in fields if _bare(each.type) is not Drawing]
    return len(others) < len(fields) and all(_values_of(x.type) for x in others if x.required)


def made_up(kind: type[Move], dice: Random) -> dict[str, Any]:
    """Gives the JSON form of a move of a type that `takes_a_drawing`, with a doodle in it."""
    move: dict[str, Any] = {"type": tag_of(kind)}
    for field in structs.fields(kind):
        if _bare(field.type) is Drawing:
            move[field.encode_name] = doodle(dice)
        elif field.required:
            move[field.encode_name] = dice.choice(_values_of(field.type))
    return move


def _values_of(hint: Any) -> tuple[Any, ...]:
    """Lists the values of a type. The tuple is empty if they cannot be listed."""
    hint = _bare(hint)
    if get_origin(hint) is Literal:
        return get_args(hint)
    if get_origin(hint) in (typing.Union, types.UnionType):
        members = [*map(_values_of, get_args(hint))]
        return tuple(value for each in members for value in each) if all(members) else ()
    if isinstance(hint, type) and issubclass(hint, Enum) and not issubclass(hint, Flag):
        return tuple(hint)
    return (True, False) if hint is bool else (None,) if hint is type(None) else ()


@lru_cache(maxsize=1024)
def _containers_of(kind: type[Move]) -> dict[str, Any]:
    """For each field, the class that its items would arrive in."""

    def container(hint: Any) -> Any:
        hint = _bare(hint)
        if get_origin(hint) in (typing.Union, types.UnionType):
            hint = next(each for each in get_args(hint) if each is not type(None))
        origin = get_origin(hint) or hint
        return origin if origin in (tuple, set, frozenset) else list

    return {field.name: container(field.type) for field in structs.fields(kind)}


def _bare(hint: Any) -> Any:
    """Strips `Annotated`, `NewType` and aliases from a type."""
    if get_origin(hint) is Annotated:
        return _bare(get_args(hint)[0])
    inner = getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None)
    return hint if inner is None else _bare(inner)
