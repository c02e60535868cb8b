"""One seat's move in the making: the actions that it has taken, and those that may follow."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import islice
from typing import Any

from parlour.engine import Amounts, Between, Domain, IllegalMove, Move, Subset
from parlour.engine.tools import OneOf, OpenChoice, Sift
from parlour.learning.actions import Actions, Stepped
from parlour.learning.fields import FieldActions, Steps

TRIES = 500
"""How many ways to finish a move are put to `check` before a step is ruled out."""


class Decision:
    """An action is allowed only once a legal move is known to lie beyond it, so none is a dead end.

    An open move may stand for billions, so those are found a step ahead, one for each action.
    """

    __slots__ = ("_actions", "_known", "_open", "allowed", "taken")

    def __init__(
        self, actions: Actions, moves: Sequence[Move], choices: Sequence[tuple[OpenChoice, Sift]]
    ) -> None:
        self._actions = actions
        self.taken: Steps = ()
        self.allowed: dict[int, Move | None]
        """The actions that may be taken now, each with the move that it finishes, if it does."""
        if not choices:
            numbers = actions.numbers
            try:
                self.allowed = {numbers[move]: move for move in moves}
                return
            except (KeyError, TypeError):  # Some move is made in steps, or holds a list.
                pass
        self._known: dict[Steps, Move] = {}
        self._open: list[tuple[Stepped, OpenChoice, Sift]] = []
        for move in moves:
            if (steps := actions.spell(move)) is None:
                raise actions.lacks(move)
            self._known[steps] = move
        for choice, sift in choices:
            self._admit(choice, sift)
        self._look_ahead()

    def take(self, action: Any) -> Move | None:
        """Takes an action, and any that must follow it. Gives the move once it is whole."""
        try:
            move = self.allowed[action := action.__index__()]
        except (KeyError, AttributeError, TypeError):
            raise self._refusal(action) from None
        if move is not None:
            return move
        self.taken += (action,)
        self._look_ahead()
        return self.take(*self.allowed) if len(self.allowed) == 1 else None

    def _admit(self, choice: OpenChoice, sift: Sift) -> None:
        actions = self._actions
        fitting = [each for each in actions.whole if _fits(each, choice)]
        # Copies, since the rules may keep a move's list and change it.
        copies = [choice.completed(each) for each in deepcopy(fitting)]
        accepted = set(map(id, sift(copies)))
        for listed, move in zip(fitting, copies, strict=True):
            if id(move) in accepted:
                self._known[actions.spell(listed) or ()] = move
        patterns = [each for each in actions.stepped if each.pattern.kind is choice.kind]
        parts = [(each, part) for each in patterns if (part := _narrowed(choice, each))]
        if not fitting and not parts:
            raise actions.lacks(choice)
        for stepped, part in parts:
            _require_reach(actions, stepped, choice)
            self._open.append((stepped, part, sift))
            if not self._find(stepped, part, sift, (stepped.first,)):
                # `check` refuses most. The moves that `legal` would list are still to be had.
                spelt = ((stepped.spell(move), move) for move in choice.listed(sift))
                self._known |= {steps: move for steps, move in spelt if steps}

    def _look_ahead(self) -> None:
        taken, depth = self.taken, len(self.taken)
        for stepped, choice, sift in self._open:
            if taken[:1] == (stepped.first,):
                following = (field.following(field.own(taken)) for field in stepped.fields)
                for action in next(filter(None, following)):
                    self._find(stepped, choice, sift, (*taken, action))
        self._known = {steps: move for steps, move in self._known.items() if steps[:depth] == taken}
        self.allowed = {
            steps[depth]: move if len(steps) == depth + 1 else None
            for steps, move in self._known.items()
        }

    def _find(self, stepped: Stepped, choice: OpenChoice, sift: Sift, begun: Steps) -> bool:
        """Looks for a legal move whose steps begin so, and keeps it."""
        # `check` may refuse a value of the first field, whichever of many the last one has.
        for fields in (stepped.fields, stepped.fields[::-1])[: len(stepped.fields)]:
            tried = 0
            for values in islice(_completions(fields, choice, begun), TRIES):
                tried += 1
                for move in sift(choice.filled(values)):
                    spelt = [field.spell(values[field.name]) or () for field in stepped.fields]
                    self._known[sum(spelt, (stepped.first,))] = move
                    return True
            if tried < TRIES:
                break
        return False

    def _refusal(self, action: object) -> IllegalMove:
        names = self._actions.names
        if type(action) is not int or not 0 <= action < len(names):
            problem = f"An action is a whole number from 0 to {len(names) - 1}, not {action!r}."
            return IllegalMove("unknown_move", problem)
        problem = f"Action {action} ({names[action]}) is not allowed now. See `action_mask`."
        return IllegalMove("not_allowed", problem)


def _fits(move: Move, choice: OpenChoice) -> bool:
    return choice.is_like(move) and all(getattr(move, n) in x for n, x in choice.open.items())


def _domain_of(choice: OpenChoice, name: str) -> Domain:
    """A field that is not open has a domain of one value."""
    return choice.open.get(name) or OneOf((choice.fields[name],))


def _narrowed(choice: OpenChoice, stepped: Stepped) -> OpenChoice | None:
    """The part of an open move that agrees with a pattern's fixed fields, if any does."""
    pattern = stepped.pattern
    fixed = {name: each for name, each in pattern.fields.items() if name not in pattern.open}
    for name, value in fixed.items():
        if value not in _domain_of(choice, name):
            return None
    whole = {name: _domain_of(choice, name).completed(value) for name, value in fixed.items()}
    return OpenChoice(choice.kind, choice.fields | whole)


def _require_reach(actions: Actions, stepped: Stepped, choice: OpenChoice) -> None:
    """Raises unless the actions reach all that a move leaves open."""
    for field in stepped.fields:
        match domain := _domain_of(choice, field.name):
            case Subset(items):
                extremes: Sequence[Any] = [items]
            case Between(values):
                extremes = [values[0], values[-1]]
            case Amounts(kinds, limits, _, most):
                extremes = [{kind: min(n, most)} for kind, n in zip(kinds, limits, strict=True)]
            case _:
                extremes = [*domain.each()]
        if not all(map(field.spell, extremes)):
            raise actions.lacks(choice)


def _completions(
    fields: list[FieldActions], choice: OpenChoice, begun: Steps
) -> Iterator[dict[str, Any]]:
    """As `itertools.product`, which would first read each field's values to the end."""
    if not fields:
        yield {}
        return
    field, *others = fields
    for value in field.completions(_domain_of(choice, field.name), field.own(begun)):
        rest = None
        for rest in _completions(others, choice, begun):
            yield {field.name: value, **rest}
        if rest is None:
            return
