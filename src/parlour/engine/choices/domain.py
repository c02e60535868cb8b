"""A domain is the set of values that an open field of a move may take."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any, ClassVar, Self, TypeVar

from msgspec import Struct

T = TypeVar("T")

NO_VALUES = "That move is not allowed now."
_REMEMBERED = (32, 128)
"""How many draws are kept: enough for most listings, and then for one with a strict `check`."""


class Domain(Struct, frozen=True):
    """The values that one field may take. There may be billions, so no method lists them all."""

    keys: ClassVar[set[str]]
    """The keys of the JSON that `describe` gives."""

    def __contains__(self, value: Any) -> bool:
        return self.refusal(value) is None

    def refusal(self, value: Any) -> str | None:
        """Gives a sentence that says why `value` is not among them, or None if it is."""
        raise NotImplementedError

    def completed(self, value: Any) -> Any:
        """Gives one of the values with whatever a client may leave out of it filled in."""
        return value

    def each(self) -> Iterator[Any]:
        """Yields the values one at a time."""
        raise NotImplementedError

    def is_more_than(self, count: int) -> bool:
        """Is true only if there are surely more values than that. It spares counting them."""
        return False

    def spread(self) -> Iterator[Any]:
        """Yields the two extremes, then values from all over for ever, the same ones each time."""
        raise NotImplementedError

    def sample(self, dice: Random) -> Any:
        """Draws one of the values at random."""
        raise NotImplementedError

    def sample_near(self, value: Any, dice: Random) -> Any:
        """Draws a value that differs little from this one."""
        return self.sample(dice)

    def describe(self) -> dict[str, Any]:
        """Gives the JSON form that clients find in `choices`."""
        raise NotImplementedError

    @classmethod
    def from_description(cls, described: Mapping[str, Any]) -> Self:
        """Reads what `describe` gave."""
        raise NotImplementedError

    @property
    def in_words(self) -> str:
        """The limits as a person is told them, such as "1 to 10"."""
        raise NotImplementedError


def remembered(draws: Callable[..., Iterator[T]], *sizes: object) -> Iterator[T]:
    """`draws(*sizes)`. A search asks for the same first few again and again."""
    start = 0
    for end in _REMEMBERED:
        yield from islice(_first_of(draws, end, *sizes), start, None)
        start = end
    yield from islice(draws(*sizes), start, None)


@lru_cache(maxsize=1024)
def _first_of(draws: Callable[..., Iterator[Any]], first: int, *sizes: object) -> list[Any]:
    return [*islice(draws(*sizes), first)]
