"""The unlock graph: what opens what, and whether a team can get through."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from parlour import Text
from parlour.puzzles.errors import Fault
from parlour.puzzles.parts import Puzzle, Unlock
from parlour.puzzles.shapes import MAX_FAULTS, suggestion


def solving_order(puzzles: Sequence[Puzzle]) -> list[str]:
    """Returns the ids of the puzzles that a team can reach, in an order in which they open."""
    solved: dict[str, None] = {}
    while True:
        before = len(solved)
        for puzzle in puzzles:
            if puzzle.id not in solved and puzzle.unlock.is_met(solved):
                solved[puzzle.id] = None
        if len(solved) == before:
            return list(solved)


def graph_faults(puzzles: Sequence[Puzzle], finale: str | None) -> list[Fault]:
    """Returns the faults of the first kind that is found, since each kind would cause the next."""
    misnamed = list(islice(_naming_faults(puzzles, finale), MAX_FAULTS))
    return misnamed or _loop(puzzles) or _never_open(puzzles)


def _naming_faults(puzzles: Sequence[Puzzle], finale: str | None) -> Iterator[Fault]:
    ids = [puzzle.id for puzzle in puzzles]
    for index, puzzle in enumerate(puzzles):
        if (first := ids.index(puzzle.id)) != index:
            yield Fault(
                f"$.puzzles[{index}].id",
                Text('{path} has the id "{id}" already.', path=f"$.puzzles[{first}]", id=puzzle.id),
            )
        yield from _unlock_faults(puzzle, f"$.puzzles[{index}].unlock", ids)
    if finale is not None and finale not in ids:
        yield _no_such_puzzle("$.finale", finale, ids)


def _unlock_faults(puzzle: Puzzle, path: str, ids: list[str]) -> Iterator[Fault]:
    unlock = puzzle.unlock
    if unlock.manual and (unlock.requires or unlock.minimum or unlock.after_solves):
        yield Fault(
            path, Text('Only the host opens a "manual" puzzle, so it takes no other condition.')
        )
    elif unlock.minimum is not None and unlock.minimum > len(unlock.requires):
        yield Fault(
            f"{path}.minimum",
            Text(
                'This is {minimum}, but "requires" lists only {listed}.',
                minimum=unlock.minimum,
                listed=len(unlock.requires),
            ),
        )
    yield from _requires_faults(puzzle.id, unlock, path, ids)


def _requires_faults(own: str, unlock: Unlock, path: str, ids: list[str]) -> Iterator[Fault]:
    for index, required in enumerate(unlock.requires):
        place = f"{path}.requires[{index}]"
        if required == own:
            yield Fault(place, Text('"{id}" cannot require itself.', id=own))
        elif required in unlock.requires[:index]:
            yield Fault(place, Text('"{id}" is listed twice.', id=required))
        elif required not in ids:
            yield _no_such_puzzle(place, required, ids)


def _no_such_puzzle(path: str, name: str, ids: list[str]) -> Fault:
    if advice := suggestion(name, ids):
        return Fault(path, Text('No puzzle has the id "{id}". {advice}', id=name, advice=advice))
    return Fault(path, Text('No puzzle has the id "{id}".', id=name))


def _loop(puzzles: Sequence[Puzzle]) -> list[Fault]:
    requires = {puzzle.id: puzzle.unlock.requires for puzzle in puzzles}
    try:
        TopologicalSorter(requires).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        path = f"$.puzzles[{list(requires).index(loop[0])}].unlock.requires"
        return [
            Fault(path, Text("These puzzles require one another: {loop}.", loop=" -> ".join(loop)))
        ]
    return []


def _never_open(puzzles: Sequence[Puzzle]) -> list[Fault]:
    reached = set(solving_order(puzzles))
    stuck = {puzzle.id: index for index, puzzle in enumerate(puzzles) if puzzle.id not in reached}
    if not stuck:
        return []
    message = Text(
        "These puzzles can never open: {stuck}. A team can solve only "
        '{reached} before them, so look at "after_solves".',
        stuck=", ".join(stuck),
        reached=len(reached),
    )
    return [Fault(f"$.puzzles[{min(stuck.values())}].unlock", message)]
