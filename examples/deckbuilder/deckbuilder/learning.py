"""What a learning environment needs: every move there is, and a view as numbers."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from parlour import Move, between, subset

from .cards import ACTS, Heckler, Stagehand
from .moves import Choose, Climb, Hire, Stage
from .table import FANS_TO_END, HAND_SIZE, LAST_NIGHT, names

NAMES = names([Stagehand(), Heckler(), *ACTS])

# The moves with no fields need no mention.
ACTIONS: list[Move] = [
    *map(Stage, names(ACTS)),
    *map(Hire, names(ACTS)),
    Climb(between(1, 4)),
    Choose(subset(NAMES)),
]


def observation(view: dict[str, Any], seat: int) -> list[float]:
    """Players come in the order of play, the observer first."""
    numbers = [int(view["night"].split()[0]) / LAST_NIGHT, seat / len(view["players"])]
    numbers += counts(card["name"] for card in view["your_hand"])
    numbers += counts(untally(view["left_in_your_deck"]))
    numbers += counts(card["name"] for card in view["market"])
    numbers.append(view["hecklers_left"] / HAND_SIZE)
    for player in view["players"][seat:] + view["players"][:seat]:
        numbers += player["fans"] / FANS_TO_END, player["coins"] / 10, player["in_hand"] / HAND_SIZE
        numbers += counts(player["on_stage"])
        numbers += counts(player["on_stage"][-1:])  # Whose question is being answered.
        numbers += counts(untally(player["owns"]))
    return numbers


def counts(cards: Iterable[str]) -> list[float]:
    counted = Counter(cards)
    return [counted[name] / HAND_SIZE for name in NAMES]


def untally(tally: str) -> list[str]:
    """The cards that words such as "2 Heckler, 6 Stagehand" stand for."""
    parts = (part.split() for part in tally.split(", ") if part)
    return [name for count, name in parts for _ in range(int(count))]
