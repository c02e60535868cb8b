"""The shared deck-builder as it stands, but for seat 0's first cards."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "shared/cases/games"))

import deckbuilder

from parlour import Game


def setup(deal):
    table = deckbuilder.setup(deal)
    table.players[0].hand = ["ThroneRoom", "Cellar", "Estate", "Estate", "Copper"]
    table.players[0].deck = ["Copper"] * 2 + ["Gold"] * 5
    table.supply["Province"] = 1
    return table


game = Game("deckbuilder", seats=(2, 4), setup=setup, play=deckbuilder.play, view=deckbuilder.view)
