"""What it costs to judge, list and search a move with an open field, small and huge."""

from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import Timer

from benchmarks.machine import SERVER_CORE, hardware, on_core
from benchmarks.report import figure, interleave, table
from parlour import Game, Move, State, ask, between, flow, subset
from parlour.bots import Search, choose


class Raise(Move):
    to: int


class Discard(Move):
    cards: list[int]


CHOICES = {
    "`between(1, 50)`": Raise(between(1, 50)),
    "`between(1, 10**9)`": Raise(between(1, 10**9)),
    "A subset of 5": Discard(subset(range(5))),
    "A subset of 40": Discard(subset(range(40))),
}


def work_on(option: Move) -> dict[str, Callable[[], object]]:
    @flow
    async def play(state: State) -> None:
        for _ in range(5):
            await ask("choose", 0, Raise | Discard, options=lambda: [option])

    class Empty(State):
        pass

    match, _ = Game("g", seats=1, setup=lambda _: Empty(), play=play, view=lambda *_: {}).start()
    largest = max(match.legal(0), key=lambda move: len(repr(move)))
    return {
        "`apply`, ms": partial(match.apply, 0, largest, match.now),
        "`legal`, ms": partial(match.legal, 0),
        "A search of 100 iterations, ms": partial(choose, Search(100), match, 0, 1, seconds=60),
    }


def milliseconds(work: Callable[[], object]) -> float:
    count, seconds = Timer(work).autorange()
    return 1000 * seconds / count


def main() -> None:
    work = {name: work_on(option) for name, option in CHOICES.items()}
    timed = {n + what: partial(milliseconds, each) for n in work for what, each in work[n].items()}
    with on_core(SERVER_CORE):
        times, _ = interleave(timed, 3)
    rows = [[name, *(figure(median(times[name + what])) for what in work[name])] for name in work]
    print(table(["Choice", *next(iter(work.values()))], rows, [f"Hardware: {hardware()}"]))


if __name__ == "__main__":
    main()
