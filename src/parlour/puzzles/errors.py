"""What can be wrong with a scenario, an answer or progress."""

from msgspec import Struct
from msgspec.structs import force_setattr


class Fault(Struct, frozen=True, dict=True):
    """A `Fault` is something wrong, or doubtful, at one place in a scenario."""

    path: str
    """A JSON path, such as `$.puzzles[2].hints[0].text`."""
    message: str
    """A sentence for the scenario's author."""

    def __post_init__(self) -> None:
        vars(self)["_text"] = self.message
        force_setattr(self, "message", str(self.message))  # Not every encoder takes a `Text`.

    @property
    def text(self) -> str:
        """The `message` as a `Text`, if it has translations."""
        text: str = vars(self).get("_text", self.message)
        return text

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class InvalidScenario(ValueError):
    """A scenario or an answer key cannot be played. Its `faults` say where and why.

    Faults of type or size come first, up to 50 at once. Then come those of keys and of the graph:
    an unknown id, a loop of `requires`, or a puzzle that can never open.
    """

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class InvalidAnswer(ValueError):
    """A guess is empty once normalised, longer than `MAX_ANSWER_LENGTH`, or not valid Unicode.

    It spends an attempt, though the progress's `guesses` stays the same.
    """


class InvalidProgress(ValueError):
    """Stored progress does not fit its scenario."""


class InvalidTeam(ValueError):
    """A team's id is empty or holds an `@`: use an opaque id. No attempt was spent."""


class PuzzleRefused(Exception):
    """That cannot be done to this puzzle now. No attempt was spent."""

    def __init__(self, code: str, message: str) -> None:
        message = str(message)  # It may be a `Text`, which not every encoder takes.
        super().__init__(code, message)
        self.code = code
        """`unknown_puzzle`, `locked`, `solved`, `no_hints_left`, `not_manual` or `already_open`."""
        self.message = message
        """A sentence for people."""

    def __str__(self) -> str:
        return self.message
