"""What a move costs, and how large the save is, as one hold'em table plays on and on.

It goes through a hall on SQLite, with no sockets. Every tenth hand someone leaves, and a stranger
sits down.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.machine import hardware
from benchmarks.report import figure, table
from parlour.hall.audit import audit_hall
from parlour.hall.features.leaving import Leave
from parlour.hall.hall import Hall
from parlour.hall.lobby import NewTable
from parlour.hall.settings import Settings

EXAMPLE = Path(__file__).parents[1] / "examples/holdem"
SEATS, HANDS_A_VISITOR, ROWS = 6, 10, 5
WEIGHTS = {"fold": 5, "call": 4, "check": 5, "raise": 1, "rebuy": 1}
HEADS = ["Hands", "People so far", "Save, bytes", "CPU a move, ms", "A move, ms"]


async def play(hall: Hall, hands: int) -> AsyncIterator[list[str]]:
    async def stranger():
        return (await hall.players.add("Visitor"))[0]

    asked = NewTable("holdem", SEATS, {"pause": 0, "clock": 600})
    match_id = (await hall.lobby.create(await stranger(), asked)).table.id
    at, dice, people, gone = (await hall.look(match_id)).table, Random(1), 1, 0
    for row in range(1, ROWS + 1):
        sizes, moves, cpu, began = [], 0, time.process_time(), time.perf_counter()
        while not at.match or at.match.state.hands <= hands * row // ROWS:
            if len(at.seats) < SEATS:
                at, people = (await hall.lobby.join(match_id, await stranger())).table, people + 1
                continue
            seat = at.match.waiting[0].seat
            if gone < at.match.state.hands // HANDS_A_VISITOR:
                at, gone = (await hall.ask(match_id, Leave(at.seats[seat].holder))).table, gone + 1
                continue
            least = {type(each).__name__.lower(): each for each in reversed(at.match.legal(seat))}
            (kind,) = dice.choices([*least], [WEIGHTS[kind] for kind in least])
            at = (await hall.move(match_id, at.seats[seat].holder, least[kind])).table
            if (moves := moves + 1) % 10 == 0:
                sizes.append(len(at.match.save()))
        spent = time.process_time() - cpu, time.perf_counter() - began
        yield [
            f"{hands * (row - 1) // ROWS + 1:,} to {hands * row // ROWS:,}",
            f"{people:,}",
            figure(mean(sizes)),
            *(figure(1000 * seconds / moves) for seconds in spent),
        ]


async def main(hands: int) -> int:
    sys.path.insert(0, str(EXAMPLE))
    from holdem import game

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(db=f"{folder}/parlour.db", starting_chips=100_000)
        async with Hall.open(settings, [game]) as hall:
            rows = [row async for row in play(hall, hands)]
            faults = (await audit_hall(hall)).faults
    print(table(HEADS, rows, [f"The audit found {len(faults)} faults.", f"Hardware: {hardware()}"]))
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks holdem", description=__doc__)
    parser.add_argument("--hands", type=int, default=10_000, help="100 or more (10,000)")
    if (hands := parser.parse_args().hands) < 100:
        parser.error("--hands is 100 or more.")
    sys.exit(asyncio.run(main(hands)))
