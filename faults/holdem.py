"""The example's cash game, which is no installed package."""

from pathlib import Path

from parlour import find_game

FOLDER = Path(__file__).parents[1] / "examples/holdem/holdem"
TERMS = {"buy_in": 100, "big_blind": 10, "pause": 0}

holdem = find_game(FOLDER)
