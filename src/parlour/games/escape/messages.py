"""The moves and events of an escape room."""

from typing import Annotated

from msgspec import Meta

from parlour import Event, Move

MAX_MESSAGE_LENGTH = 500


class Guess(Move):
    puzzle: str
    text: str


class Hint(Move):
    """Naming the tier means that teammates who ask together get one hint, not two."""

    puzzle: str
    tier: Annotated[int, Meta(ge=1)]


# The host's moves.


class PushHint(Move):
    puzzle: str
    tier: Annotated[int, Meta(ge=1)]


class Open(Move):
    puzzle: str


class Skip(Move):
    puzzle: str


class Say(Move):
    text: Annotated[str, Meta(max_length=MAX_MESSAGE_LENGTH)]


class Start(Move):
    pass


class Pause(Move):
    pass


class Resume(Move):
    pass


class AddTime(Move):
    seconds: Annotated[int, Meta(ge=1, le=86_400)]


class End(Move):
    pass


# Events.


class Guessed(Event, tag="guess"):
    """It lacks the text, which may be an answer."""

    puzzle: str
    outcome: str
    message: str | None


class Typed(Event):
    """The text of a guess, for the host alone."""

    puzzle: str
    text: str


class Hinted(Event, tag="hint", omit_defaults=True):
    puzzle: str
    tier: int
    text: str
    penalty: int
    pushed: bool
    timed: bool = False


class Opened(Event):
    puzzles: tuple[str, ...]


class Skipped(Event):
    puzzle: str


class Said(Event):
    text: str


class TimeAdded(Event):
    seconds: int


class PhaseChanged(Event, tag="phase"):
    phase: str
