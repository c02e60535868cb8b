"""python -m benchmarks.peers.zoo_steps env|raw_env SECONDS: prints the steps in a CPU second."""

import os
import sys
from importlib import import_module

from benchmarks.rates import steps_a_second

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # Or it greets us on standard output.
tictactoe_v3 = import_module("pettingzoo.classic.tictactoe.tictactoe")

print(steps_a_second(getattr(tictactoe_v3, sys.argv[1])(), float(sys.argv[2])))
