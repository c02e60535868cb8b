"""The geometry of a line chart. Positions are percentages, so that it fits any width."""

from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from parlour.hall.accounts.economy import Movement
from parlour.hall.accounts.standings import OwnRating
from parlour.hall.features.ratings import FIRST_RATING

_MOST_BANDS = 4


class Chart(Struct, frozen=True):
    values: list[int]
    """Oldest first."""
    points: str
    last_height: float
    rules: list[tuple[int, float]]
    """Round numbers, each with its distance from the top."""


def chart_of(movements: Sequence[Movement]) -> Chart | None:
    """`movements` are newest first, as in a statement. One alone makes no chart."""
    if len(movements) < 2:
        return None
    balances = [each.balance for each in reversed(movements)]
    # The welcome's rise from nothing would flatten all that follows it.
    if movements[-1].reason != "welcome":
        balances.insert(0, movements[-1].balance - movements[-1].amount)
    return _line_through(balances)


def chart_of_rating(own: OwnRating) -> Chart | None:
    ratings = [each.rating for each in reversed(own.latest)]
    if len(ratings) == own.matches:
        ratings.insert(0, FIRST_RATING)
    return _line_through(ratings) if len(ratings) > 1 else None


def _line_through(values: list[int]) -> Chart:
    levels = _round_levels(min(values), max(values))

    def from_top(value: int) -> float:
        return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 2)

    across = 100 / (len(values) - 1)
    points = " ".join(f"{n * across:.2f},{from_top(each)}" for n, each in enumerate(values))
    rules = [(level, from_top(level)) for level in levels]
    return Chart(values, points, from_top(values[-1]), rules)


def _round_levels(low: int, high: int) -> range:
    for step in (digit * 10**power for power in count() for digit in (1, 2, 5)):
        bottom = low // step
        top = max(-(-high // step), bottom + 1)
        if top - bottom <= _MOST_BANDS:
            break
    return range(bottom * step, top * step + 1, step)
