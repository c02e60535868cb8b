"""What a right answer is worth, by tier and by the time that it took."""

from datetime import timedelta
from fractions import Fraction

from msgspec import Struct


class Terms(Struct, frozen=True):
    """`Terms` has a tier's time limit, and what a right answer pays at once and at that limit."""

    at_once: Fraction
    at_limit: Fraction
    limit: timedelta

    def step(self, taken: timedelta) -> Fraction:
        """Returns what an answer pays. It falls in a straight line with the time taken."""
        tick = timedelta(microseconds=1)
        used = Fraction(max(taken // tick, 0), self.limit // tick)
        return self.at_once - (self.at_once - self.at_limit) * used


TERMS = {
    "easy": Terms(Fraction("1.30"), Fraction("1.10"), timedelta(seconds=20)),
    "medium": Terms(Fraction("1.55"), Fraction("1.20"), timedelta(seconds=18)),
    "hard": Terms(Fraction("1.90"), Fraction("1.30"), timedelta(seconds=15)),
}
