"""Makes a failing match short, by leaving steps out for as long as it still fails alike."""

import time
from typing import Any

from parlour.engine import Game, IllegalMove, Step
from parlour.engine.tools import Delay
from parlour.kit.checking.referee import Referee
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.pictures import BoardDrawer
from parlour.kit.testing.script import Script

_SECONDS = 2


def shrink(game: Game[Any], fault: Fault, boards: BoardDrawer | None = None) -> Fault:
    # A runaway costs seconds each time, and the others are faults of no one step.
    if fault.script is None or fault.kind in ("loop", "stuck", "copy"):
        return fault
    referee = Referee(game, thorough=True, boards=boards if fault.kind == "board" else None)
    setup, steps = fault.script.setup, fault.script.steps
    give_up = time.process_time() + _SECONDS

    def fails(steps: list[Step[Delay]]) -> Fault | None:
        try:
            if not steps:
                referee.deal(setup)
                return None
            with running_rules():
                position = setup.deal(game)
                for step in steps[:-1]:
                    position = position.after(step)
            referee.step(position, steps[-1])
        except IllegalMove:
            pass
        except Fault as found:
            if (found.kind, found.where) == (fault.kind, fault.where):
                found.script = Script(setup, steps)
                return found
        return None

    shortest, size = fault, len(steps)
    while size and time.process_time() < give_up:
        for start in range(len(steps) - size, -1, -max(size // 2, 1)):
            fewer = steps[:start] + steps[start + size :]
            if time.process_time() < give_up and (found := fails(fewer)):
                shortest, steps, size = found, fewer, min(size, len(fewer))
                break
        else:
            size = size - 1 if size <= 6 else size // 2
    return shortest
