"""A quiz as it stands: the question in hand, its clock, the room's answers and the scores."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from parlour import State
from parlour.games.trivia import Question

Phase = Literal["ready", "question", "reveal", "podium"]


class Given(Struct, frozen=True):
    """One player's answer to the question in hand."""

    choice: int
    points: int
    """What it earns if it is right."""


class Standing(Struct, frozen=True):
    """One player's score. It changes only at a reveal, so it gives no answer away."""

    score: int = 0
    gained: int = 0
    right: int = 0
    place: int | None = None
    """None until a question has been scored with this player in the room."""


class Quiz(State):
    questions: tuple[Question, ...]
    seconds: int
    standings: dict[int, Standing]
    ends_at: datetime
    """When this phase's time is up, unless it is paused."""
    phase: Phase = "ready"
    number: int = 1
    answers: dict[int, Given] = {}
    paused_at: datetime | None = None
    cut_short: Literal["next", "skip"] | None = None
    """How the host has ended this phase."""
    shown: int = 0
    scored: int = 0
    """How many questions have been shown, and how many of those counted."""
    leaders: tuple[int, ...] = ()
    """The first few seats, the best first."""

    @property
    def question(self) -> Question:
        return self.questions[self.number - 1]

    @property
    def votes(self) -> list[int]:
        """How many have given each answer."""
        chosen = [given.choice for given in self.answers.values()]
        return [chosen.count(choice) for choice in range(len(self.question.answers))]

    @property
    def is_paused(self) -> bool:
        return self.paused_at is not None

    @property
    def time_left(self) -> timedelta:
        return self.ends_at - (self.paused_at or self.now)

    def begin(self, phase: Phase, seconds: int) -> None:
        self.phase, self.ends_at = phase, self.now + timedelta(seconds=seconds)
        self.paused_at = self.cut_short = None
