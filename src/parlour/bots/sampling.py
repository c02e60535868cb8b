"""Draws moves from open choices that are too large to list, mostly near one that looks good."""

from collections import Counter
from collections.abc import Iterable
from math import prod
from random import Random
from typing import Any

from parlour.bots.turn import Turn
from parlour.engine import MOST_LISTED, Move, as_json, as_plain_data

Described = dict[str, Any]
"""A choice, or one of its open fields, as `Turn.choices` has it."""

AFRESH = 0.15
"""The share of draws that owe nothing to the best move so far, lest a better lie far from it."""
_TRIES = 8


class Sampler:
    """Finds the moves of one turn that `legal` leaves out."""

    def __init__(self, turn: Turn) -> None:
        self.choices = only_spread(turn.choices)
        self.drawn = 0
        self._read = turn.read
        self._dice = Random(turn.rng.randrange(1 << 64))
        self._seen = {as_json(move) for move in turn.legal} if self.choices else set()

    def new_move(self, near: Move) -> Move | None:
        """A legal move that is neither listed nor drawn before, if one is soon found."""
        self.drawn += 1
        best = as_plain_data(near)
        own = [choice for choice in self.choices if _stands_for(choice, best)]
        for _ in range(_TRIES):
            if own and self._dice.random() > AFRESH:
                data = self._varied(self._dice.choice(own), best)
            else:
                data = self._afresh(self._dice.choice(self.choices))
            if (move := self._read(data)) and (text := as_json(move)) not in self._seen:
                self._seen.add(text)
                return move
        return None

    def _afresh(self, choice: Described) -> dict[str, Any]:
        return choice | {name: self._any(field) for name, field in _open_fields(choice).items()}

    def _any(self, field: Described) -> Any:
        if "between" in field:
            low, high = field["between"]
            return self._dice.randrange(low, high + 1, field["step"])
        items, size = field["subset"], self._dice.randint(field["least"], field["most"])
        return [items[place] for place in sorted(self._dice.sample(range(len(items)), size))]

    def _varied(self, choice: Described, move: dict[str, Any]) -> dict[str, Any]:
        name, field = self._dice.choice([*_open_fields(choice).items()])
        vary = self._nearby_number if "between" in field else self._nearby_subset
        return move | {name: vary(field, move[name])}

    def _nearby_number(self, field: Described, number: int) -> int:
        """Each order of magnitude is as likely a distance as the next."""
        (low, high), step = field["between"], field["step"]
        longest = 1 << self._dice.randrange(((high - low) // step).bit_length() or 1)
        distance = step * self._dice.randint(longest // 2 + 1, longest)
        return int(min(max(number + self._dice.choice((-distance, distance)), low), high))

    def _nearby_subset(self, field: Described, chosen: list[Any]) -> list[Any]:
        """One item more, one fewer, or one exchanged. They stay in the order of the offer."""
        items, wanted = field["subset"], Counter(map(as_json, chosen))
        inside: list[int] = []
        outside: list[int] = []
        for place, text in enumerate(map(as_json, items)):
            (inside if wanted[text] > 0 else outside).append(place)
            wanted[text] -= 1
        sizes = range(field["least"], field["most"] + 1)
        changes = [
            pair for pair in ((0, 1), (1, 0), (1, 1)) if len(inside) + pair[0] - pair[1] in sizes
        ]
        more, fewer = self._dice.choice(changes or [(0, 0)])
        kept = self._dice.sample(inside, max(len(inside) - fewer, 0))
        added = self._dice.sample(outside, min(more, len(outside)))
        return [items[place] for place in sorted(kept + added)]


def only_spread(choices: Iterable[Described]) -> list[Described]:
    """Those of which `legal` has only a spread."""
    return [each for each in choices if prod(map(_size, _open_fields(each).values())) > MOST_LISTED]


def _open_fields(choice: Described) -> dict[str, Described]:
    return {
        name: field
        for name, field in choice.items()
        if isinstance(field, dict)
        and field.keys() in ({"between", "step"}, {"subset", "least", "most"})
    }


def _stands_for(choice: Described, move: dict[str, Any]) -> bool:
    fields = _open_fields(choice)
    return all(
        isinstance(move.get(name), int if "between" in value else (list, tuple))
        if name in fields
        else move.get(name, value) == value
        for name, value in choice.items()
    )


def _size(field: Described) -> int:
    """How many values a field may take. Past `MOST_LISTED`, it stops counting."""
    if "between" in field:
        low, high = field["between"]
        return int((high - low) // field["step"] + 1)
    ways = [1] + [0] * field["most"]  # By size, with the kinds of item that have been counted.
    for copies in Counter(map(as_json, field["subset"])).values():
        ways = [sum(ways[max(size - copies, 0) : size + 1]) for size in range(len(ways))]
        if sum(ways[field["least"] :]) > MOST_LISTED:
            break
    return sum(ways[field["least"] :])
