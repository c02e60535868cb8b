from parlour.games.quiz.rules import game

__all__ = ["game"]
