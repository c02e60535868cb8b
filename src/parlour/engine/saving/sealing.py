"""Copies a run before a step, and seals it after: proves that it would come back from a save.

Both happen on every move, so the loops here are written out for speed. Both go in the order of a
save, since an object that is shared is treated as the type by which it is first met.
"""

from collections.abc import Iterator
from datetime import datetime
from types import CellType

from msgspec.structs import asdict

from parlour.engine.play.run import Run
from parlour.engine.saving.values.catalog import shape_of_class
from parlour.engine.saving.values.records import StructShape
from parlour.engine.saving.values.registry import unnamed
from parlour.engine.saving.values.shape import COPIERS, Memo, Misfit, Shape, Walk
from parlour.engine.saving.values.untyped import ALWAYS_FIT, FROZEN_KINDS, UNTYPED
from parlour.flows.errors import FlowError
from parlour.flows.runtime import UNBOUND, Frame, value_in
from parlour.flows.tree import ROOT, TRUNK, Tree

_MOST_REPORTED = 20


def copy_of(run: Run, steps: int = 0) -> Run:
    """The copy has nothing to undo."""
    copiers, root = run.registry.copiers, run.tree.root
    memo: Memo = {COPIERS: copiers}
    new_root = copiers[type(root)](root, memo)
    awake = {}
    for path, strand in run.tree.awake.items():
        awake[path] = _copy_strand(strand, root, new_root, memo)
    return Run(
        run.game,
        run.registry,
        Tree(new_root, run.tree.strands | awake, awake),
        run.key,
        run.drawn,
        run.now,
        run.seq + steps,
        run.seats,
        run.dealt,
        run.stakes,
        run.result,
        run.quiet_until,
        run.buy_in,
        run.left_behind,
        run.turns,
        run.allows_undo,
        run.only_mover,
        run.teams,
    )


def _copy_strand(frame: Frame, root: object, new_root: object, memo: Memo) -> Frame:
    if frame.frozen:
        return frame
    caller = frame.caller and _copy_strand(frame.caller, root, new_root, memo)
    values = []
    for value in frame.values:
        if value is root:
            value = new_root
        elif type(value) not in FROZEN_KINDS:
            value = memo[COPIERS][type(value)](value, memo)
        values.append(value)
    copied = Frame(frame.site, frame.request, values, caller)
    if frame.held:
        copied.held = _copy_held(frame, memo)
    return copied


def _copy_held(frame: Frame, memo: Memo) -> dict[int, object]:
    return {seat: UNTYPED.copy(value, memo) for seat, value in frame.held.items()}


def seal(run: Run) -> Run:
    """Raises `FlowError` unless the state and the locals would all come back from a save."""
    tree, walk = run.tree, Walk(run.registry, {})
    sharing: list[Frame] = []
    try:
        run.registry.shapes[type(tree.root)].verify(tree.root, walk)
        for strand in tree.awake.values():
            _verify_strand(run, strand, walk, sharing)
    except Misfit as misfit:
        problems = _all_that_is_wrong(run) or [
            f"This could not be saved: {misfit.within('state')}."
        ]
        raise FlowError("\n".join(problems)) from None
    for frame in sharing:
        _keep_only_held_cells(frame, walk)
    if len(tree.strands) > 1:
        run.quiet_until = _quiet_until(run)
        _let_branches_rest(tree, walk)
    else:
        run.quiet_until = tree.strands[TRUNK].request.deadline if tree.strands else None
    run.reading = True
    return run


def _verify_strand(run: Run, strand: Frame, walk: Walk, sharing: list[Frame]) -> None:
    """Adds to `sharing` those of its frames whose locals a closure may hold."""
    root, registry = run.tree.root, run.registry
    for frame in strand.stack if strand.caller else (strand,):
        if frame.frozen:
            continue
        if frame.site.flow not in registry.names:
            raise FlowError(f"{frame.site}: the match {unnamed(frame.site.flow)}.")
        values = frame.values
        if frame.site.shared:
            sharing.append(frame)
            values = [*_live_locals(frame).values()]
        for value in values:
            if value is not root and type(value) not in ALWAYS_FIT:
                registry.shapes[type(value)].verify(value, walk)
    if strand.held:
        for value in strand.held.values():
            UNTYPED.verify(value, walk)


def _live_locals(frame: Frame) -> dict[str, object]:
    slots = zip(frame.site.slots, frame.values, strict=True)
    return {name: value_in(slot) for name, slot in slots if name in frame.site.live}


def _keep_only_held_cells(frame: Frame, walk: Walk) -> None:
    """A variable that no closure of this match holds is a local like any other."""
    live = _live_locals(frame)
    frame.values = [
        slot if type(slot) is CellType and id(slot) in walk.seen else live.get(name, UNBOUND)
        for name, slot in zip(frame.site.slots, frame.values, strict=True)
    ]


def _all_that_is_wrong(run: Run) -> list[str]:
    """Looks again, part by part, so that an author learns of everything in one run."""
    problems: dict[str, None] = {}
    excused: set[int] = set()
    for opening, name, shape, value in _parts_of(run):
        while len(problems) < _MOST_REPORTED:
            try:
                shape.verify(value, Walk(run.registry, {id(run.tree.root): None}, excused))
                break
            except Misfit as misfit:
                problems[f"{opening} {misfit.within(name)}."] = None
                if misfit.culprit is None:
                    break
                excused.add(id(misfit.culprit))
    return [*problems]


def _parts_of(run: Run) -> Iterator[tuple[str, str, Shape, object]]:
    root, opening = run.tree.root, "This could not be saved:"
    if type(root) not in run.registry.names:
        raise FlowError(f"{opening} state {unnamed(type(root))}.")
    state, fields = shape_of_class(type(root)), asdict(root)
    assert isinstance(state, StructShape)
    yield from ((opening, f"state.{name}", shape, fields[name]) for name, shape in state.shapes)
    for strand in run.tree.awake.values():
        for frame in strand.stack:
            for name, value in () if frame.frozen else _live_locals(frame).items():
                yield f"{frame.site}: the local", name, UNTYPED, value
        for seat, value in strand.held.items():
            yield f"{strand.site}: seat {seat}'s", "answer", UNTYPED, value


def _quiet_until(run: Run) -> datetime | None:
    """Resting branches are looked at only once the time that they vouched for has come."""
    times = [strand.request.deadline for strand in run.tree.awake.values()]
    earliest = min(filter(None, [run.quiet_until, *times]), default=None)
    return run.nearest_deadline() if earliest and earliest <= run.now else earliest


def _let_branches_rest(tree: Tree, walk: Walk) -> None:
    """A move changes one branch of many, so the others are made free to copy and to verify.

    A branch rests if it is frozen, and only its own seat's move or its deadline can end its wait.
    """
    for path, strand in [*tree.awake.items()]:
        if not strand.frozen:
            tree.put(path, strand := _frozen_where_possible(strand, tree.root, walk))
        asks_its_own = len(path) == 1 and strand.request.seats == path
        can_rest = asks_its_own and not strand.request.ongoing
        if strand.frozen and can_rest and "unless" not in strand.site.defers:
            tree.rest(path)


def _frozen_where_possible(strand: Frame, root: object, walk: Walk) -> Frame:
    """The same strand, with as many of its outer frames frozen as can be."""
    caller: Frame | None = None
    for frame in strand.stack:
        values, frozen = frame.values, frame.frozen
        if not frozen and not frame.held and (caller is None or caller.frozen):
            values = [ROOT if each is root else each for each in values]
            frozen = all(each is ROOT or UNTYPED.is_frozen(each, walk) for each in values)
        values = values if frozen else frame.values
        caller = Frame(frame.site, frame.request, values, caller, frame.held, frozen)
    assert caller is not None
    return caller
