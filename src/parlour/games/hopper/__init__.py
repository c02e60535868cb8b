from parlour.games.hopper.rules import game

__all__ = ["game"]
