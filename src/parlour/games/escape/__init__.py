from parlour.games.escape.rules import game

__all__ = ["game"]
