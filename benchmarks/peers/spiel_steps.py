"""python -m benchmarks.peers.spiel_steps SECONDS: prints the steps in a second of CPU time."""

import random
import sys

from open_spiel.python.rl_environment import Environment

from benchmarks.rates import moves_a_second

table, chance = Environment("tic_tac_toe"), random.Random(1)


def episode() -> int:
    seen, steps = table.reset(), 0
    while not seen.last():
        legal = seen.observations["legal_actions"][seen.observations["current_player"]]
        seen = table.step([legal[int(chance.random() * len(legal))]])
        steps += 1
    return steps


print(moves_a_second(episode, float(sys.argv[1])))
