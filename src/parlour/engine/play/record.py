"""A match's record: enough to play it again, step by step, to the same end."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import force_setattr, replace

from parlour.engine.play.match import Match
from parlour.engine.play.step import Step
from parlour.engine.rules.game import Features, Game
from parlour.engine.rules.messages import Events

_FIRST_FORMAT_WITH = {"leave": 2, "undo": 2, "timeout": 2, "away": 3, "back": 3}


class Record(Struct, frozen=True, kw_only=True):
    """A `Record` holds all that is needed to play a finished match again, secrets included.

    Read one with `msgspec.json.decode(data, type=Record)`.
    """

    format: Literal[1, 2, 3] = 1
    """The version of this layout. It is raised to the first that can hold the record.

    2 added `features`, `leave`, `undo` and `timeout`, and 3 added `away` and teams.
    """
    game: str
    """The game's name."""
    version: int
    """The version of the rules under which the match began."""
    seats: int
    """How many seats were dealt in."""
    options: Any
    """What the players chose."""
    house: Any
    """What the server supplied."""
    seed: str
    """The seed of the match's `Rng`."""
    started: datetime
    """The time of the deal."""
    steps: list[Step[datetime]] = []
    """Each step after the deal, with its `kind`, its time `at`, and any `seat` and `move`."""
    features: Features | UnsetType = UNSET
    """What else was fixed at the deal, such as the table's clock and the teams."""

    def __post_init__(self) -> None:
        if self.features == Features():
            force_setattr(self, "features", UNSET)
        force_setattr(self, "format", self._format_with(self.steps))

    def _format_with(self, steps: list[Step[datetime]]) -> Any:
        at_the_deal = 1 if self.features is UNSET else 3 if self.features.teams else 2
        return max(self.format, at_the_deal, *(_FIRST_FORMAT_WITH.get(x.kind, 1) for x in steps))

    def fits(self, game: Game[Any]) -> bool:
        """Whether the game has the version of the rules under which this match began."""
        return game._as_of(self.version).version == self.version

    def with_steps(self, steps: list[Step[datetime]]) -> "Record":
        """This record with these steps, in the oldest format that can hold them."""
        return replace(self, steps=steps, format=self._format_with(steps))

    def replay(self, game: Game[Any]) -> Iterator[tuple[Match[Any], Events]]:
        """Yields `(match, events)` after the deal, and after each step."""
        dealt = self.seats, self.options, self.house, self.seed, self.started
        match, events = game._as_of(self.version)._start(*dealt, self.features or Features())
        yield match, events
        for step in self.steps:
            match, events = step.after(match)
            yield match, events
