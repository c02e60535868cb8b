"""The trivia ladder, and what another game needs to play on its bank or to read question files."""

from typing import TYPE_CHECKING

from parlour.games.trivia.bank import COLLECTIONS, Question, starter_questions
from parlour.games.trivia.rules import game, shuffled

if TYPE_CHECKING:
    from parlour.games.trivia.sets import read_questions, write_questions

__all__ = [
    "COLLECTIONS",
    "Question",
    "game",
    "read_questions",
    "shuffled",
    "starter_questions",
    "write_questions",
]


def __getattr__(name: str) -> object:
    """The importer is loaded only when it is asked for, since it brings the server's modules."""
    if name not in ("read_questions", "write_questions"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from parlour.games.trivia import sets

    return getattr(sets, name)
