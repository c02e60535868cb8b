"""Moves, which come from seats, and events, which go to them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Final, cast, dataclass_transform, get_args

import msgspec
from msgspec import Struct

from parlour.engine.rules.declared import refuse_text_in
from parlour.engine.rules.errors import IllegalMove
from parlour.engine.rules.text import Text
from parlour.engine.saving.values.shape import ByClass
from parlour.flows.errors import FlowError

HOST: Final = -1
"""The number, -1, that stands in place of a seat for a host who makes one of the host's moves."""


def _snake_case(name: str) -> str:
    name = name.rpartition(".")[2]
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


# Type checkers do not know that a subclass of a frozen Struct is frozen, unless told so.
@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Move(Struct, frozen=True, tag_field="type", tag=_snake_case, forbid_unknown_fields=True):
    """`Move` is the base class of what a seat sends. It is a frozen msgspec Struct.

    Its JSON form has the class's name in snake case as `type`, unless the class gives another, as
    in `class TakeTwo(Move, tag="take")`. Its fields are checked against their types, and their
    `msgspec.Meta` bounds, before the rules see it.

    >>> import msgspec
    >>> class TakeTwo(Move):
    ...     colour: str
    >>> msgspec.to_builtins(TakeTwo("red"))
    {'type': 'take_two', 'colour': 'red'}
    """


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class Event(Struct, frozen=True, tag_field="type", tag=_snake_case):
    """`Event` is the base class of what the rules announce with `State.emit`.

    It is a frozen Struct, whose JSON form is made as a `Move`'s is. A subclass may have a method
    `sentence(names)`, which returns its line in [the log](boards.md).
    """


class CashOut(Struct, frozen=True):
    stake: int
    """All that the seat had put in."""
    chips: int


class Events(list[Event]):
    """`Events` is the list of one step's events, secret ones too. Send a client only `seen_by`."""

    audiences: Mapping[int, frozenset[int]] = MappingProxyType({})
    """For each event that is not public, by its index, the seats that may see it."""
    cashed_out: Mapping[int, CashOut] = MappingProxyType({})
    """The `stake` and `chips` of each seat that cashed out in this step, by seat."""
    prepaid: Mapping[int, int] = MappingProxyType({})
    """What a joiner has staked unasked. The rules' own `raise_stake` counts against it."""
    stands: bool = False
    """The step cannot be undone."""

    def seen_by(self, seat: int | None) -> list[Event]:
        """Returns the events that a seat may see, or with `None` those that a spectator may."""
        private = self.audiences
        return [event for i, event in enumerate(self) if i not in private or seat in private[i]]

    def _add(self, later: "Events") -> None:
        """Appends the events of a later step."""
        shifted = {len(self) + index: seats for index, seats in later.audiences.items()}
        self.audiences = {**self.audiences, **shifted}
        self.cashed_out = {**self.cashed_out, **later.cashed_out}
        self.extend(later)


_encode = msgspec.json.Encoder().encode
_DECODERS = ByClass(lambda kind: msgspec.json.Decoder(kind).decode)

MoveTypes = tuple[type[Move], ...]
AnyMove = Move | Mapping[str, Any]
"""A move, or its JSON form."""


def tag_of(kind: type[Struct]) -> str:
    return str(kind.__struct_config__.tag)


class Menu(Struct):
    """The types of move that one wait or handler takes."""

    kinds: MoveTypes
    by_tag: dict[str, type[Move]]

    def type_of(self, move: object) -> type[Move] | None:
        """Which of them a move, or its JSON form, claims to be."""
        if type(move) is dict or isinstance(move, Mapping):
            tag = move.get("type")
            return self.by_tag.get(tag) if type(tag) is str else None
        return cast(type[Move], type(move)) if type(move) in self.kinds else None


def type_among(kinds: MoveTypes, move: object) -> type[Move] | None:
    """As `Menu.type_of`, where two of the types may have one tag. The first has it."""
    return Menu(kinds, {tag_of(kind): kind for kind in reversed(kinds)}).type_of(move)


def menu_of(given: Any) -> Menu:
    """Reads one class, a union of them, or a tuple or list of those."""
    try:
        return _menu_of(given)
    except TypeError:
        if type(given) is list:
            return menu_of(tuple(given))
        raise FlowError(
            f"Expected a Move class, or several joined by |, but got {type(given).__name__}."
        ) from None


@lru_cache(maxsize=1024)
def _menu_of(given: Any) -> Menu:
    if isinstance(given, type) and issubclass(given, Move):
        _check_readable(given)
        return Menu((given,), {tag_of(given): given})
    if hasattr(given, "__value__"):  # An alias made by a `type` statement.
        return _menu_of(given.__value__)
    parts: Iterable[Any] = given if isinstance(given, tuple) else get_args(given)
    if not parts:
        raise TypeError
    kinds = tuple(dict.fromkeys(kind for part in parts for kind in _menu_of(part).kinds))
    by_tag = {tag_of(kind): kind for kind in kinds}
    if len(by_tag) < len(kinds):
        raise FlowError("Two of the moves of one wait have the same tag. Rename one.")
    return Menu(kinds, by_tag)


def _check_readable(kind: type[Move]) -> None:
    refuse_text_in(kind)
    try:
        msgspec.json.schema(kind)
    except (TypeError, NameError) as error:
        problem = str(error).partition("\n")[0]
        raise FlowError(
            f"The move {kind.__name__} could not be read from JSON: {problem}"
        ) from None


def parse_move(kind: type[Move], move: Any) -> Move:
    """A checked copy, made by way of JSON, as a replay's is. A constructor checks nothing."""
    parsed: Move
    try:
        given = move if type(move) is dict or isinstance(move, Move) else dict(move)
        try:
            parsed = _DECODERS[kind](_encode(given))
        except UnicodeEncodeError:
            # Half a surrogate pair has no UTF-8 form, but is still text for the rules to judge.
            parsed = msgspec.convert(msgspec.to_builtins(given, str_keys=True), kind, str_keys=True)
    except msgspec.DecodeError as error:
        raise IllegalMove(
            "unknown_move", Text("That {move} is malformed: {why}.", move=tag_of(kind), why=error)
        ) from None
    except (TypeError, RecursionError, UnicodeError):
        raise IllegalMove("unknown_move", f"That {tag_of(kind)} is not plain data.") from None
    return parsed
