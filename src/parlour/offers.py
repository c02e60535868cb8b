"""Sorts a seat's `legal` and `choices` into what a person picks from and what they fill in."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import Domain, Move, as_json, as_sent, domains_in, tag_of
from parlour.engine.tools import by_type_alone
from parlour.fields import Field, fields_of

Json = dict[str, Any]

_FEW = 6


class OpenMove(Struct, frozen=True):
    """One of a seat's `choices`, as a form asks for it."""

    described: Json
    given: Json
    """Its `type`, and the fields that are not open."""
    open: list[tuple[Field, Domain]]

    def covers(self, move: Json) -> bool:
        return all(move.get(name) == value for name, value in self.given.items()) and all(
            move.get(field.name) in domain for field, domain in self.open
        )


class MoveForm(Struct, frozen=True):
    """The ways in which a person can make one type of move."""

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
) -> list[MoveForm]:
    """Gives a form for each of `kinds`, in the order in which the rules list their moves."""
    listed, choices = _distinct(legal), _distinct(choices)
    offers: dict[str, MoveForm] = {}
    for kind in kinds:
        tag = tag_of(kind)
        moves = [move for move in listed if move["type"] == tag]
        opened = [_open_move(kind, choice) for choice in choices if choice["type"] == tag]
        whole = [move for move in moves if not any(each.covers(move) for each in opened)]
        is_free = not opened and (not moves or _is_a_spread(kind, moves))
        # A few moves that look like a spread may be all that `options` lists.
        whole = [] if is_free and len(whole) > _FEW else whole
        offers.setdefault(tag, MoveForm(kind, whole, opened, bool(moves or opened), is_free))
    order = [*dict.fromkeys([*(move["type"] for move in listed), *offers])]
    return [offers[tag] for tag in order if tag in offers]


def _open_move(kind: type[Move], choice: Json) -> OpenMove:
    fields, domains = {field.name: field for field in fields_of(kind)}, domains_in(choice)
    given = {name: value for name, value in choice.items() if name not in domains}
    return OpenMove(choice, given, [(fields[name], each) for name, each in domains.items()])


def _is_a_spread(kind: type[Move], moves: list[Json]) -> bool:
    """Whether these are what the engine lists of a type whose enums make too many moves."""
    everything = by_type_alone(kind)
    if everything is None or everything.every() is not None:
        return False
    spread = everything.listed(lambda tried: [each for each in tried if as_sent(each) in moves])
    return bool(as_sent(spread) == moves)


def _distinct(moves: Iterable[Any]) -> list[Json]:
    return [msgspec.json.decode(text) for text in dict.fromkeys(map(as_json, moves))]
