"""python -m benchmarks.peers.spiel_playouts SECONDS: prints the moves in a second of CPU time."""

import random
import sys

from open_spiel.python.games.tic_tac_toe import TicTacToeGame

from benchmarks.rates import moves_a_second

game, chance = TicTacToeGame(), random.Random(1)


def playout() -> int:
    state, moves = game.new_initial_state(), 0
    while not state.is_terminal():
        legal = state.legal_actions()
        state.apply_action(legal[int(chance.random() * len(legal))])
        moves += 1
    return moves


print(moves_a_second(playout, float(sys.argv[1])))
