"""A scenario that exists can be played, since it was checked when it was first made."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, field

from parlour.puzzles import jsontext
from parlour.puzzles.answers import AnswerKey, Judgement, Outcome, read_guess
from parlour.puzzles.errors import Fault, InvalidScenario, PuzzleRefused
from parlour.puzzles.graph import graph_faults, solving_order
from parlour.puzzles.parts import MAX_PUZZLES, Id, Markdown, Puzzle, ScenarioPart, Title
from parlour.puzzles.shapes import quoted, shape_faults


class Scenario(ScenarioPart, frozen=True, dict=True):
    """A scenario is one escape room."""

    id: Id
    """The scenario's name, for programs."""
    puzzles: Annotated[tuple[Puzzle, ...], Meta(min_length=1, max_length=MAX_PUZZLES)]
    """Its `Puzzle`s."""
    finale: (
        Annotated[Id, Meta(description="The puzzle that ends it. With none, solving all does.")]
        | None
    ) = None
    title: Title | None = None
    """What teams see it called."""
    intro: Markdown = ""
    """The Markdown that teams read at the start."""
    ending: Markdown = ""
    """The Markdown that a team reads once it has escaped."""
    minutes: Annotated[int, Meta(ge=1, le=10_080, description="The time limit.")] | None = None
    format: Annotated[int, Meta(ge=1, le=1, description="The version of this format.")] = 1
    schema: Annotated[str, Meta(max_length=2000)] = field(default="", name="$schema")
    """The file's `$schema`, which only editors read."""

    def __post_init__(self) -> None:
        faults = shape_faults(self, Scenario, built=True) or [
            *self._key_faults(),
            *graph_faults(self.puzzles, self.finale),
        ]
        if faults:
            raise InvalidScenario(*faults)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Reads a scenario from JSON of up to `MAX_SCENARIO_BYTES`, or raises `InvalidScenario`.

        Bytes may be Unicode or a common Windows code page. `from_dict` and the constructor run the
        same checks.
        """
        return cls.from_dict(jsontext.parse(text))

    @classmethod
    def from_dict(cls, values: Any) -> Self:
        """Reads a scenario from parsed JSON, or raises `InvalidScenario`."""
        values = _with_empty_maps(values)
        if faults := shape_faults(values, Scenario, built=False):
            raise InvalidScenario(*faults)
        fields = {name.removeprefix("$"): value for name, value in values.items()}
        fields["puzzles"] = msgspec.convert(fields["puzzles"], tuple[Puzzle, ...])
        return cls(**fields)

    @staticmethod
    def from_checked(text: str | bytes) -> "Scenario":
        """Reads the JSON of a scenario's own `to_dict`, and does not check it again.

        That is far quicker than `from_json`. Use it only for what you have stored yourself.
        """
        return msgspec.json.decode(text, type=_CheckedScenario)

    def to_dict(self) -> dict[str, Any]:
        """Returns what `from_dict` reads, answers and all. A `judge` has no such form."""
        values: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return values

    def order(self) -> list[str]:
        """Returns the puzzles' ids in an order in which a team can solve them.

        It sweeps the list from the top, takes each puzzle that has opened, and repeats.
        """
        return list(self._by_id)

    def puzzle(self, puzzle_id: str) -> Puzzle:
        """Returns the `Puzzle` with this id, or raises `PuzzleRefused`."""
        if puzzle_id not in self._by_id:
            raise PuzzleRefused("unknown_puzzle", f"There is no puzzle {quoted(puzzle_id)}.")
        return self._by_id[puzzle_id]

    def is_completed_by(self, solved: Collection[str]) -> bool:
        """Returns whether solving these ids ends the scenario. An unknown id counts for nothing."""
        return self.finale in solved if self.finale else all(each in solved for each in self._by_id)

    def check(self, puzzle_id: str, text: str) -> Judgement:
        """Returns the `Judgement` of a guess, with no lock or limiter. Raises `InvalidAnswer`."""
        puzzle = self.puzzle(puzzle_id)
        if puzzle.judge is None:
            return self._key_of(puzzle).check(text)
        read_guess(text, puzzle.normalize)
        verdict = puzzle.judge(text)
        if isinstance(verdict, bool):
            return Judgement(Outcome.CORRECT if verdict else Outcome.WRONG)
        if not isinstance(verdict, Judgement) or verdict.outcome == Outcome.THROTTLED:
            raise TypeError(f"The judge of {puzzle_id} must give True, False or a Judgement.")
        return Judgement(Outcome(verdict.outcome), verdict.message)

    @cached_property
    def _by_id(self) -> Mapping[str, Puzzle]:
        declared = {puzzle.id: puzzle for puzzle in self.puzzles}
        return {each: declared[each] for each in solving_order(self.puzzles)}

    @cached_property
    def _keys(self) -> dict[str, AnswerKey]:
        return {}

    def _key_of(self, puzzle: Puzzle) -> AnswerKey:
        if puzzle.id not in self._keys:
            self._keys[puzzle.id] = AnswerKey(puzzle.answers, puzzle.partials, puzzle.normalize)
        return self._keys[puzzle.id]

    def _key_faults(self) -> Iterator[Fault]:
        for index, puzzle in enumerate(self.puzzles):
            path = f"$.puzzles[{index}]"
            if puzzle.judge is None:
                try:
                    AnswerKey(puzzle.answers, puzzle.partials, puzzle.normalize)
                except InvalidScenario as error:
                    yield from (Fault(path + each.path[1:], each.text) for each in error.faults)
            elif puzzle.answers or puzzle.partials:
                yield Fault(path, "A puzzle with a judge has no answers or partials.")

    def __repr__(self) -> str:
        return f"<Scenario {self.id}>"


class _CheckedScenario(Scenario, frozen=True):
    def __post_init__(self) -> None:
        """It passed the checks before it was stored."""


def _with_empty_maps(values: Any) -> Any:
    """Drops each empty map that is written as [], as PHP does. Leaving it out means the same."""
    if not isinstance(values, Mapping) or not isinstance(values.get("puzzles"), list):
        return values
    maps = ("partials", "unlock", "normalize")
    puzzles = [
        {name: value for name, value in each.items() if name not in maps or value != []}
        if isinstance(each, Mapping)
        else each
        for each in values["puzzles"]
    ]
    return {**values, "puzzles": puzzles}
