"""The telephone exchange: its teams, what they may say, and what is announced."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from parlour import Event, Move, State

Phase = Literal["clues", "listening", "reveal"]


class Options(Struct, frozen=True):
    short: Annotated[bool, Meta(title="A short game of two rounds")] = False


class Line(Struct):
    """A `Line` holds one team's part in one round."""

    pair: list[str] = []
    """The two words that the Operator must link. Nobody else knows them."""
    dead: list[str] = []
    """Words that are not in the pair. The whole team knows them, and its rivals do not."""
    clue: str | None = None
    is_stuck: bool = False
    plugs: list[str] = []
    """The words that the team takes to be its own pair."""
    tap: str | None = None
    """The word that the team takes to be in its rivals' pair."""
    locked: list[int] = []
    """The listeners who accept the plugs and the tap as they are now."""


class Points(Struct):
    """`Points` says what a team earned in a round, and for what."""

    connected: int
    tapped: int
    decoyed: int

    @property
    def total(self) -> int:
        return self.connected + self.tapped + self.decoyed


class Team(Struct):
    name: str
    seats: list[int]
    """The Operator comes first."""
    line: Line
    score: int = 0
    earned: Points | None = None

    @property
    def operator(self) -> int:
        return self.seats[0]

    @property
    def listeners(self) -> list[int]:
        return self.seats[1:]


class Exchange(State):
    teams: list[Team]
    rounds: int
    round: int = 0
    phase: Phase = "clues"
    words: list[str] = []
    used: list[str] = []
    """The words of all rounds so far. None is dealt twice."""

    @property
    def undecided(self) -> list[int]:
        return [x for team in self.teams for x in team.listeners if x not in team.line.locked]

    def team_of(self, seat: int) -> Team:
        return next(team for team in self.teams if seat in team.seats)

    def rivals_of(self, team: Team) -> Team:
        return next(other for other in self.teams if other is not team)


class Clue(Move):
    word: str


class Stuck(Move):
    """Leaves the clue to the exchange."""


class Plug(Move):
    word: str


class Unplug(Move):
    word: str


class Tap(Move):
    word: str


class LockIn(Move):
    """Accepts the team's answer. It names the answer, since a teammate may have changed it."""

    plugs: list[str]
    tap: str | None


class Ready(Move):
    pass


class Sent(Event):
    team: str
    clue: str

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"The clue for {self.team} is {self.clue}."


class TookOver(Event):
    team: str
    seat: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} takes over as the Operator for {self.team}."


class Scored(Event):
    team: str
    pair: list[str]
    points: int

    def sentence(self, names: Mapping[int, str]) -> str:
        first, second = self.pair
        return f"{self.team} had {first} and {second}, and scores {self.points}."
