from parlour.games.splendor.rules import game

__all__ = ["game"]
