from parlour.games.escape.bundled import bundled_scenarios
from parlour.games.escape.rules import game

__all__ = ["bundled_scenarios", "game"]
