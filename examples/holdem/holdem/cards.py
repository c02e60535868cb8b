"""The pack, and which five cards beat which."""

from collections import Counter
from collections.abc import Iterable

Card = str
"""A rank and a suit, as in "10♥"."""
Strength = tuple[int, ...]
"""A place in `KINDS`, and then the ranks that break a tie. The greater wins."""

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
PACK = tuple(rank + suit for rank in RANKS for suit in "♠♥♦♣")
VALUE = {card: RANKS.index(card[:-1]) + 2 for card in PACK}
ACE = 14

KINDS = (
    "high card",
    "a pair",
    "two pair",
    "three of a kind",
    "a straight",
    "a flush",
    "a full house",
    "four of a kind",
    "a straight flush",
)


def strength(cards: list[Card]) -> Strength:
    """That of the best five among up to seven cards."""
    values = sorted((VALUE[card] for card in cards), reverse=True)
    suit, suited = Counter(card[-1] for card in cards).most_common(1)[0]
    flush = [VALUE[card] for card in cards if card[-1] == suit] if suited >= 5 else []
    (first, most), (second, next_most) = [*Counter(values).most_common(2), (0, 0)][:2]
    kickers = [value for value in values if value != first]

    if top := top_of_straight(flush):
        return 8, top
    if most == 4:
        return 7, first, *kickers[:1]
    if most == 3 and next_most >= 2:
        return 6, first, second
    if flush:
        return 5, *sorted(flush, reverse=True)[:5]
    if top := top_of_straight(values):
        return 4, top
    if most == 3:
        return 3, first, *kickers[:2]
    if next_most == 2:
        return 2, first, second, *[value for value in kickers if value != second][:1]
    if most == 2:
        return 1, first, *kickers[:3]
    return 0, *values[:5]


def top_of_straight(values: Iterable[int]) -> int | None:
    """An ace is high or low."""
    held = sum(1 << value for value in set(values))
    held |= held >> ACE << 1
    ends = held & held << 1 & held << 2 & held << 3 & held << 4
    return ends.bit_length() - 1 if ends else None


def kind_of(cards: list[Card]) -> str:
    return KINDS[strength(cards)[0]]
