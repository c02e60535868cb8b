from parlour.games.tictactoe.rules import game

__all__ = ["game"]
