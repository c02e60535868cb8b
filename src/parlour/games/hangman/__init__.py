from parlour.games.hangman.rules import game

__all__ = ["game"]
