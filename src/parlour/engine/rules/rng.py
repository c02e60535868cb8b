"""Randomness that cannot be predicted from its output, and is the same on every Python."""

import secrets
from bisect import bisect
from collections.abc import Iterable, MutableSequence, Sequence
from fractions import Fraction
from hashlib import blake2b
from itertools import accumulate
from math import inf, lcm
from typing import Any, TypeVar

T = TypeVar("T")

Seed = int | str | bytes

_KEY_BYTES = 32
_BLOCK_BITS = 128


def key_for(seed: Seed | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(_KEY_BYTES)
    material = seed if isinstance(seed, bytes) else str(seed).encode()
    return blake2b(material, digest_size=_KEY_BYTES).digest()


def block_of(key: bytes, counter: int) -> int:
    digest = blake2b(counter.to_bytes(8, "big"), key=key, digest_size=_BLOCK_BITS // 8).digest()
    return int.from_bytes(digest, "big")


class Rng:
    """An `Rng` draws random numbers that cannot be predicted from those before them.

    It refuses to draw from a set, whose order differs from run to run.

    >>> Rng(seed=1).shuffled("abc") == Rng(seed=1).shuffled("abc")
    True

    Args:
        seed: The same seed gives the same draws on every Python. By default it is a secret one.
    """

    __slots__ = ("_key", "drawn")

    def __init__(self, seed: Seed | None = None) -> None:
        self._key = key_for(seed)
        self.drawn = 0
        """A counter that grows with every draw."""

    def _block(self) -> int:
        self.drawn += 1
        return block_of(self._key, self.drawn - 1)

    def _below(self, bound: int) -> int:
        if bound <= 0:
            raise ValueError("There is nothing to choose from.")
        # With 64 bits to spare, the remainder's bias is below one part in 2**64.
        number = self._block()
        for _ in range((bound.bit_length() + 63) // _BLOCK_BITS):
            number = number << _BLOCK_BITS | self._block()
        return number % bound

    def random(self) -> float:
        """Returns a float from 0 up to, but not including, 1."""
        return (self._block() >> (_BLOCK_BITS - 53)) / (1 << 53)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """Returns one of the numbers in `range(start, stop, step)`, or in `range(start)`."""
        start, stop = (0, start) if stop is None else (start, stop)
        return start + step * self._below(-((start - stop) // step))

    def randint(self, low: int, high: int) -> int:
        """Returns a whole number from `low` to `high`, both included."""
        return self.randrange(low, high + 1)

    def choice(self, items: Sequence[T]) -> T:
        """Returns one of the items."""
        return _ordered(items)[self._below(len(items))]

    def choices(
        self, items: Sequence[T], weights: Iterable[float] | None = None, *, k: int = 1
    ) -> list[T]:
        """Returns `k` items, each drawn afresh, with chances in proportion to `weights`."""
        if weights is None:
            return [self.choice(items) for _ in range(k)]
        given = list(weights)
        if len(given) != len(_ordered(items)):
            raise ValueError(f"There are {len(given)} weights for {len(items)} items.")
        if not all(0 <= weight < inf for weight in given) or not any(given):
            raise ValueError("Weights are finite and not negative, and one is more than zero.")
        # In whole numbers, so that the draw is exact.
        shares = [Fraction(weight) for weight in given]
        scale = lcm(*(share.denominator for share in shares))
        bounds = list(accumulate(int(share * scale) for share in shares))
        return [items[bisect(bounds, self._below(bounds[-1]))] for _ in range(k)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Shuffles the items in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self._below(last + 1)
            items[last], items[other] = items[other], items[last]

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        """Returns `k` of the items in random order, none of them twice."""
        pool = list(_ordered(items))
        if not 0 <= k <= len(pool):
            raise ValueError(f"Cannot take {k} of {len(pool)} items.")
        for first in range(k):
            other = first + self._below(len(pool) - first)
            pool[first], pool[other] = pool[other], pool[first]
        return pool[:k]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Returns a new list of the items in random order."""
        return self.sample(items, len(items))


def _ordered(items: Sequence[T]) -> Sequence[T]:
    if isinstance(items, set | frozenset):
        raise TypeError("A set's order differs from run to run. Pass sorted(...) of it.")
    return items
