"""A plan says which matches a playtest plays. It is all that a worker is sent."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from parlour.bots import Bot
from parlour.engine import Event
from parlour.kit.playtesting.sources import Source
from parlour.kit.testing.setups import Wishes

Series = Literal["main", "trials", "skill"]
"""`main` is the playtest proper. In `trials` the same bots make some moves at random, which shows
what each move is worth. In `skill` a stronger bot takes one side against random play."""

Count = Callable[[list[Event]], Mapping[str, Any]]
"""An author's function that counts things in a match's events."""

_FIRST_BATCH = 64


class Variant(Struct, frozen=True):
    """A `Variant` is one version of the game: its rules, and how they are dealt."""

    label: str
    source: Source
    wishes: Wishes
    is_the_copy: bool = False
    """Whether it is the other copy of the rules. Changes are told from it, and not to it."""
    deals_a_house: bool = False
    """Whether each match needs house input of its own."""
    unlisted: tuple[str, ...] = ()
    """The types of move that the rules would take without listing them, such as free text."""
    refused: tuple[tuple[str, str], ...] = ()
    """The types and words of moves that `options` has been seen to list, and `check` to judge."""


class Job(Struct, frozen=True):
    """A `Job` is one batch of matches, to be played under every variant."""

    series: Series
    indexes: range


class Plan(Struct, frozen=True):
    """A `Plan` follows from the rules and the flags alone, and never from the machine."""

    variants: tuple[Variant, ...]
    seed: int
    bots: tuple[str | Bot, ...]
    count: Count | None = None
    games: int = 0
    trials: int = 0
    skill_games: int = 0
    stronger: str | Bot = "random"
    why_no_skill: str = ""
    """A sentence that says why there are no `skill_games`, if some were wanted."""
    batch: int = 1
    stride: int = 1
    """The steps between two looks at who leads."""
    work: float = 0
    """About how many random moves would take as long as all of it."""

    @property
    def is_random(self) -> bool:
        return all(bot == "random" for bot in self.bots)

    @property
    def matches(self) -> int:
        return (self.games + self.trials + self.skill_games) * len(self.variants)

    def _size_at(self, start: int) -> int:
        """Large batches are grown into, since an early stop needs several for its intervals."""
        size = max(start // 8, _FIRST_BATCH)
        return min(size + -size % len(self.bots), self.batch)

    def jobs(self) -> Iterator[Job]:
        """Yields the batches. The series advance together, so an early stop has some of each."""
        sizes: dict[Series, int] = {
            "main": self.games,
            "trials": self.trials,
            "skill": self.skill_games,
        }
        done = {series: 0 for series, size in sizes.items() if size}
        while done:
            series = min(done, key=lambda each: done[each] / sizes[each])
            start, step = done[series], 2 if series == "skill" else self._size_at(done[series])
            done[series] = min(start + step, sizes[series])
            yield Job(series, range(start, done[series]))
            if done[series] == sizes[series]:
                del done[series]
