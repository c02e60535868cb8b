"""What a check found."""

from textwrap import indent

from msgspec import Struct

from parlour.kit.testing.faults import Fault

_MOST_LINES = 40


class Report(Struct):
    """A `Report` says what `check` played, and what it did not reach."""

    game: str
    """The game's name."""
    matches: int = 0
    """How many matches were played."""
    finished: int = 0
    """How many of the matches came to a result before the limit on steps."""
    steps: int = 0
    """How many steps were taken in all."""
    faults: list[Fault] = []
    unreached: list[str] = []
    """The waits at which no match stood, each as `flow: wait`."""
    unrun: list[str] = []
    """The lines of the rules that never ran, each as `file:line: its text`."""
    notes: list[str] = []
    """Sentences about what is no fault, but is worth a look."""

    def describe(self, game: str = "game") -> str:
        """`game` is the expression by which a printed match finds its game."""
        lines = []
        if self.matches:
            lines.append(
                f"{self.game}: played {counted(self.matches, 'match', 'matches')} "
                f"({self.finished:,} to the end) in {counted(self.steps, 'step', 'steps')}."
            )
        if self.unreached:
            lines += ["Waits that were never reached:", *(f"  {each}" for each in self.unreached)]
        if self.unrun:
            lines += ["Lines that never ran, and so were not tested:"]
            lines += [f"  {each}" for each in self.unrun[:_MOST_LINES]]
            if rest := self.unrun[_MOST_LINES:]:
                lines.append(f"  and {len(rest):,} more")
        lines += [f"Note: {note}" for note in self.notes]
        for fault in self.faults:
            lines += ["", str(fault), *replay_of(fault, game)]
        found = counted(len(self.faults), "fault", "faults")
        return "\n".join(
            [*lines, f"\nFound {found}." if self.faults else "No faults found."]
        ).strip()

    def __str__(self) -> str:
        return self.describe()


def replay_of(fault: Fault, game: str) -> list[str]:
    if fault.script is None:
        return []
    return ["", "This match shows it:", "", indent(fault.script.as_python(game), "    ")]


def counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
