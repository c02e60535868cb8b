"""What a scenario is made of. The bounds on these types are checked when a `Scenario` is built."""

from collections.abc import Callable, Collection
from typing import Annotated

from msgspec import Meta, Struct, field

from parlour.puzzles.answers import Answers, Judgement, Partials, ReplyText
from parlour.puzzles.normalizer import Normalizer

MAX_PUZZLES = 200

Id = Annotated[str, Meta(min_length=1, max_length=64, pattern="^[a-z]([a-z0-9_-]*[a-z0-9])?$")]
Title = Annotated[str, Meta(min_length=1, max_length=200)]
Markdown = Annotated[str, Meta(max_length=20_000, description="What players read, in Markdown.")]
Judge = Callable[[str], bool | Judgement]


class ScenarioPart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """This is the base of a scenario's Structs: frozen, and strict about unknown fields."""


class Hint(ScenarioPart, frozen=True):
    """Help for a team that is stuck."""

    text: ReplyText
    """What the team is told."""
    penalty: Annotated[
        int, Meta(ge=0, le=86_400, description="Seconds added to the time of a team that asks.")
    ] = 0
    after: (
        Annotated[
            int,
            Meta(
                ge=1, le=604_800, description="Seconds from the puzzle's opening until it is free."
            ),
        ]
        | None
    ) = None
    """Seconds from the puzzle's opening until the hosted game shows the hint unasked and free.

    The library has no clock, and ignores this.
    """


class Unlock(ScenarioPart, frozen=True):
    """When a puzzle opens. All that is given must hold."""

    requires: Annotated[
        tuple[Id, ...], Meta(max_length=50, description="The puzzles to solve first.")
    ] = ()
    minimum: (
        Annotated[int, Meta(ge=1, le=50, description="How many of those are enough.")] | None
    ) = None
    after_solves: Annotated[
        int, Meta(ge=0, le=MAX_PUZZLES, description="How many puzzles in all to solve first.")
    ] = 0
    manual: Annotated[bool, Meta(description="The host opens it. Excludes the rest.")] = False

    def is_met(self, solved: Collection[str]) -> bool:
        """Whether the solves allow it. A manual puzzle waits for its host as well."""
        if len(solved) < self.after_solves:
            return False
        met = map(solved.__contains__, self.requires)
        return all(met) if self.minimum is None else sum(met) >= self.minimum


class Puzzle(ScenarioPart, frozen=True):
    """One question, its answers and its hints."""

    id: Id
    """The name by which other puzzles and stored progress refer to it."""
    title: Title
    """What the team sees it called."""
    answers: Answers = ()
    """The right answers."""
    partials: Partials = field(default_factory=dict)
    """For each guess that is nearly right, the message that it gets."""
    hints: Annotated[
        tuple[Hint, ...], Meta(max_length=10, description="Uncovered one at a time, in order.")
    ] = ()
    unlock: Unlock = Unlock()
    """When it opens. By default it is open from the start."""
    normalize: Normalizer = Normalizer()
    """What counts when a guess is compared."""
    body: Markdown = ""
    """The question, in Markdown."""
    judge: Judge | None = None
    """A function that takes the place of `answers`. It is given each valid guess as it was typed.

    It returns a bool, or `Judgement(Outcome.PARTIAL, "message")`. The hosted game takes only JSON,
    so it has no judges.
    """

    def __repr__(self) -> str:
        return f"<Puzzle {self.id}>"
