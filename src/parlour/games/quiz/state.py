"""A quiz as it stands: the question in hand, its clock, the room's answers and the scores."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from parlour import State
from parlour.games.quiz.kinds import Given
from parlour.games.trivia import Question

Phase = Literal["ready", "question", "reveal", "podium"]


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
    by_hand: bool = False
    """Whether a reveal stays until the host goes on."""
    away: tuple[int, ...] = ()
    """The seats whose players have left for now. They keep their scores."""
    is_from_a_set: bool = False

    @property
    def unmet(self) -> list[str]:
        """The keys of the bank's questions that were drawn for this quiz, and never shown."""
        return [] if self.is_from_a_set else [each.key for each in self.questions[self.shown :]]

    @property
    def question(self) -> Question:
        return self.questions[self.number - 1]

    @property
    def seconds_allowed(self) -> int:
        """The time for the question in hand: its own, or else the quiz's usual time."""
        return self.question.seconds or self.seconds

    @property
    def votes(self) -> list[int]:
        """How many have picked each answer. A typed question has none to pick."""
        question, answers = self.question, self.answers.values()
        if question.typed:
            return []
        picked: list[int | None] = [given.choice for given in answers]
        if question.also_correct:
            picked = [index for given in answers for index in given.ticked]
        return [picked.count(index) for index in range(len(question.answers))]

    @property
    def still_to_answer(self) -> int:
        """How many players are here and have not answered."""
        return len(self.standings) - len(self.answers.keys() | self.away)

    @property
    def is_deserted(self) -> bool:
        """Whether every player has been removed or is away."""
        return len(self.away) == len(self.standings)

    @property
    def is_paused(self) -> bool:
        return self.paused_at is not None

    @property
    def time_left(self) -> timedelta:
        return self.ends_at - (self.paused_at or self.now)

    def begin(self, phase: Phase, seconds: int) -> None:
        self.phase, self.ends_at = phase, self.now + timedelta(seconds=seconds)
        self.paused_at = self.cut_short = None

    def note_away(self, seat: int, is_away: bool) -> None:
        others = tuple(each for each in self.away if each != seat)
        self.away = (*others, seat) if is_away else others
