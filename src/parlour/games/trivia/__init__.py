from parlour.games.trivia.rules import game

__all__ = ["game"]
