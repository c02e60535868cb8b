"""Draws moves from open choices that are too large to list, mostly near one that looks good."""

from collections.abc import Iterable
from random import Random
from typing import Any

from parlour.bots.turn import Turn
from parlour.engine import Domain, Move, as_json, as_plain_data, domains_in, values_if_few

_Large = tuple[dict[str, Any], dict[str, Domain]]
"""One of `Turn.choices`, and its open fields."""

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
        best, dice = as_plain_data(near), self._dice
        own = [choice for choice in self.choices if _stands_for(*choice, best)]
        for _ in range(_TRIES):
            if own and dice.random() > AFRESH:
                name, domain = dice.choice([*dice.choice(own)[1].items()])
                data = best | {name: domain.sample_near(best[name], dice)}
            else:
                choice, domains = dice.choice(self.choices)
                data = choice | {name: domain.sample(dice) for name, domain in domains.items()}
            if (move := self._read(data)) and (text := as_json(move)) not in self._seen:
                self._seen.add(text)
                return move
        return None


def only_spread(choices: Iterable[dict[str, Any]]) -> list[_Large]:
    """Gives the choices that stand for so many moves that `legal` has only a spread of them."""
    opened = ((choice, domains_in(choice)) for choice in choices)
    return [each for each in opened if values_if_few(each[1].values()) is None]


def _stands_for(choice: dict[str, Any], domains: dict[str, Domain], move: dict[str, Any]) -> bool:
    return all(
        move.get(name) in domains[name] if name in domains else move.get(name, value) == value
        for name, value in choice.items()
    )
