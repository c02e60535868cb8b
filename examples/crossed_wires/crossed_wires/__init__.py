from .rules import game

__all__ = ["game"]
