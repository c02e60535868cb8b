"""Splendor from a position in which the rarer controls all come up. It is served with --game."""

from parlour import Game
from parlour.games.splendor import game as splendor
from parlour.games.splendor.pieces import DECKS
from parlour.games.splendor.setup import House, lay_table
from parlour.games.splendor.table import Held


def stage(deal):
    deal.house = House(tuple(map(list, DECKS.values())), [0, 1, 2])
    table = lay_table(deal)
    table.bank = dict.fromkeys(table.bank, 0)
    rich, stuck = table.players
    rich.bonuses |= {"white": 3, "blue": 4, "black": 4}
    rich.tokens |= {"red": 2, "gold": 2}
    stuck.reserved = tuple(Held(card, blind=True) for card in (87, 88, 89))
    return table


game = Game(
    "staged", seats=2, setup=stage, play=splendor.play, view=splendor.view, board=splendor.board
)
