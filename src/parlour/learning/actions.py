"""A game's fixed action numbers: one for each whole move, and a few for each move made in steps."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec import Struct, inspect

from parlour.engine import (
    Amounts,
    Between,
    CannotEncode,
    Domain,
    Game,
    Move,
    Subset,
    as_json,
    tag_of,
    values_if_few,
)
from parlour.engine.tools import OneOf, OpenChoice, ongoing_waits, takes_a_drawing
from parlour.learning.bounds import bare, few_values, values_of
from parlour.learning.fields import FieldActions, Steps, field_for
from parlour.learning.waiting import WAIT

MOST_WHOLE = 400
"""An open move that stands for more than this is made in steps."""


class Stepped(Struct, frozen=True):
    """A move that is made in steps: an action that begins it, and then those of each open field."""

    pattern: OpenChoice
    first: int
    fields: list[FieldActions]

    def spell(self, move: Move) -> Steps | None:
        if not self.pattern.is_like(move):
            return None
        steps: Steps = (self.first,)
        for field in self.fields:
            if (more := field.spell(getattr(move, field.name))) is None:
                return None
            steps += more
        return steps


class Actions:
    """The whole moves come first, in the order given. The steps follow."""

    def __init__(self, game: Game[Any], given: Iterable[Move] | None) -> None:
        self._title = game.title
        patterns = _patterns_of(game, given)
        by_text = {as_json(move): move for each in patterns for move in _whole_moves(each)}
        self.has_a_wait = bool(ongoing_waits(game))
        if self.has_a_wait:
            by_text[as_json(WAIT)] = WAIT
        self.whole = [*by_text.values()]
        self.names = [_name_of(OpenChoice.of(move)) for move in self.whole]
        self.stepped = [self._number(each) for each in patterns if _needs_steps(each)]
        if not self.names:
            raise CannotEncode(f"{game.title} needs `actions`: it has no move that can be listed.")
        self._by_text = {text: number for number, text in enumerate(by_text)}
        self.numbers: dict[Move, int] = {}
        """A quicker way to most whole moves. One that holds a list cannot be a key."""
        for number, move in enumerate(self.whole):
            with suppress(TypeError):
                self.numbers[move] = number

    def spell(self, move: Move) -> Steps | None:
        """The actions that make a move, or None if none do."""
        if (number := self._by_text.get(as_json(move))) is not None:
            return (number,)
        return next(filter(None, (each.spell(move) for each in self.stepped)), None)

    def lacks(self, move: Move | OpenChoice) -> CannotEncode:
        shown = move.describe() if isinstance(move, OpenChoice) else move
        return CannotEncode(
            f"{self._title} lists {as_json(shown).decode()}, which is not among its `actions`."
        )

    def _number(self, pattern: OpenChoice) -> Stepped:
        stepped = Stepped(pattern, len(self.names), [])
        self.names.append(_name_of(pattern))
        for name, values in pattern.open.items():
            stepped.fields.append(field := field_for(name, len(self.names), values))
            self.names += [f"{tag_of(pattern.kind)}.{name} {label}" for label in field.labels]
        return stepped


def _patterns_of(game: Game[Any], given: Iterable[Move] | None) -> list[OpenChoice]:
    """Those given, and then one for each other type of move whose fields are bounded."""
    patterns, unbounded = [], []
    for move in given or ():
        if not isinstance(move, Move) or type(move) not in game.moves:
            problem = f"`actions` holds {move!r}, which is not a move of {game.title}."
            if any(kind.__name__ == type(move).__name__ for kind in game.moves):
                problem += " A path runs the rules afresh: pass the `game` that you imported."
            raise CannotEncode(problem)
        patterns.append(OpenChoice.of(move))
    settled = {each.kind for each in patterns} | _never_listed(game)
    for kind in (kind for kind in game.moves if kind not in settled):
        described = inspect.type_info(kind)
        assert isinstance(described, inspect.StructType)
        fields = {field.name: _open_field(field.type) for field in described.fields}
        if all(each is not None for each in fields.values()):
            patterns.append(OpenChoice(kind, fields))
        elif takes_a_drawing(kind) and given is None:
            raise CannotEncode(
                f"{game.title} cannot be learnt as it is: {kind.__name__} takes a Drawing, and "
                "there are too many of those to number. List a few whole moves in that wait's "
                "`options`, and pass the same ones as `actions=[...]`."
            )
        elif not any(kind in other.__bases__ for other in game.moves):
            unbounded += [f"{kind.__name__}.{name}" for name in fields if fields[name] is None]
    if unbounded and given is None:
        raise CannotEncode(
            f"{game.title} needs `actions`: there are no bounds on {', '.join(unbounded)}. "
            "Use a Literal, an enum or Annotated[int, Meta(ge=0, le=8)], for a field's own fields "
            "and items too. Or pass `actions=[...]` to `Game` or `env`, with every move that may "
            "be listed: `between`, `subset` and `amounts` stand for many."
        )
    return patterns


def _never_listed(game: Game[Any]) -> set[type[Move]]:
    """The host's moves, and any-time moves that have no `options`."""
    unlisted = [each for each in game.anytime if each.host or not each.has_options]
    listed = [each for each in game.anytime if each not in unlisted]
    kinds = {kind for each in unlisted for kind in each.moves}
    return kinds.difference(*(each.moves for each in listed)) | {Move}


def _open_field(kind: inspect.Type) -> Domain | None:
    if isinstance(kind := bare(kind), inspect.CollectionType):
        items = few_values(kind.item_type)
        return Subset(tuple(items), 0, len(items)) if items else None
    if isinstance(kind, inspect.DictType):
        keys, counts = few_values(kind.key_type), values_of(kind.value_type)
        if not keys or not isinstance(counts, range) or not counts or counts[0] < 0:
            return None
        return Amounts(tuple(keys), (counts[-1],) * len(keys), 0, counts[-1] * len(keys))
    if not (values := values_of(kind)):
        return None
    return Between(values) if isinstance(values, range) else OneOf(tuple(values))


def _needs_steps(pattern: OpenChoice) -> bool:
    if any(isinstance(each, Subset | Amounts) for each in pattern.open.values()):
        return True
    return values_if_few(pattern.open.values(), MOST_WHOLE) is None


def _whole_moves(pattern: OpenChoice) -> list[Move]:
    return [] if _needs_steps(pattern) else pattern.every(MOST_WHOLE) or []


def _name_of(pattern: OpenChoice) -> str:
    fields = (
        f"{name}={'…' if name in pattern.open else as_json(value).decode()}"
        for name, value in pattern.fields.items()
    )
    return " ".join([tag_of(pattern.kind), *fields])
