"""What can be wrong with a scenario, an answer or progress."""

from msgspec import Struct


class Fault(Struct, frozen=True):
    """Something wrong, or doubtful, at one place in a scenario."""

    path: str
    """A JSON path, such as `$.puzzles[2].hints[0].text`."""
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class InvalidScenario(ValueError):
    """A scenario or an answer key cannot be played. `faults` says where and why."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class InvalidAnswer(ValueError):
    """A guess is empty once normalised, too long, or not valid Unicode."""


class InvalidProgress(ValueError):
    """Stored progress does not fit its scenario."""


class InvalidTeam(ValueError):
    """A team's id is empty, or looks like an email address."""


class PuzzleRefused(Exception):
    """That cannot be done to this puzzle now. Nothing was spent."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        """A stable word for programs."""
        self.message = message
        """A sentence for people."""

    def __str__(self) -> str:
        return self.message
