"""The trivia ladder, and what another game needs to play on its bank."""

from parlour.games.trivia.bank import COLLECTIONS, Question, starter_questions
from parlour.games.trivia.rules import game, shuffled

__all__ = ["COLLECTIONS", "Question", "game", "shuffled", "starter_questions"]
