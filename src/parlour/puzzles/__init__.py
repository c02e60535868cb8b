"""This library has an escape room's scenarios, answers, hints and progress.

It stores and draws nothing. [The puzzle library](puzzles.md) shows how to use it.
"""

from parlour.puzzles.answers import MAX_ANSWER_LENGTH, AnswerKey, Judgement, Outcome
from parlour.puzzles.engine import GuessResult, HintResult, PuzzleEngine, Status, Step
from parlour.puzzles.errors import (
    Fault,
    InvalidAnswer,
    InvalidProgress,
    InvalidScenario,
    InvalidTeam,
    PuzzleRefused,
)
from parlour.puzzles.jsontext import MAX_SCENARIO_BYTES
from parlour.puzzles.limiter import Limiter, WindowLimiter
from parlour.puzzles.normalizer import Normalizer
from parlour.puzzles.parts import Hint, Puzzle, Unlock
from parlour.puzzles.progress import Progress
from parlour.puzzles.review import to_mermaid, warnings_for
from parlour.puzzles.scenario import Scenario
from parlour.puzzles.schema import json_schema

__all__ = [
    "MAX_ANSWER_LENGTH",
    "MAX_SCENARIO_BYTES",
    "AnswerKey",
    "Fault",
    "GuessResult",
    "Hint",
    "HintResult",
    "InvalidAnswer",
    "InvalidProgress",
    "InvalidScenario",
    "InvalidTeam",
    "Judgement",
    "Limiter",
    "Normalizer",
    "Outcome",
    "Progress",
    "Puzzle",
    "PuzzleEngine",
    "PuzzleRefused",
    "Scenario",
    "Status",
    "Step",
    "Unlock",
    "WindowLimiter",
    "json_schema",
    "to_mermaid",
    "warnings_for",
]
