"""Copies a run before a step, and proves after it that the run could be saved.

Both happen on every move, so the loops here are written out for speed. Both go in the order of a
save, since an object that is shared is treated as the type by which it is first met.
"""

from datetime import datetime

from parlour.engine.run import Run
from parlour.engine.values.catalog import ALWAYS_FIT, COPIERS, FROZEN_KINDS, UNTYPED, is_frozen
from parlour.engine.values.registry import unnamed
from parlour.engine.values.shape import Memo, Misfit, Walk
from parlour.flows.errors import FlowError
from parlour.flows.runtime import Frame
from parlour.flows.tree import ROOT, TRUNK, Tree


def copy_of(run: Run, steps: int = 0) -> Run:
    memo: Memo = {}
    root, strands = run.tree.root, run.tree.strands
    new_root = COPIERS[type(root)](root, memo)
    if len(strands) == 1:
        strands = {TRUNK: _copy_strand(strands[TRUNK], root, new_root, memo)}
    else:
        strands = strands.copy()
        for path, strand in run.tree.unusual_strands():
            strands[path] = _copy_strand(strand, root, new_root, memo)
    return Run(
        run.game,
        Tree(new_root, strands, run.tree.unusual),
        run.rng,
        run.now,
        run.seq + steps,
        run.seats,
        run.dealt,
        run.stakes,
        run.result,
        run.quiet_until,
    )


def _copy_strand(frame: Frame, root: object, new_root: object, memo: Memo) -> Frame:
    if frame.portable:
        return frame
    caller = frame.caller and _copy_strand(frame.caller, root, new_root, memo)
    values = []
    for value in frame.values:
        if value is root:
            value = new_root
        elif type(value) not in FROZEN_KINDS:
            value = COPIERS[type(value)](value, memo)
        values.append(value)
    twin = Frame(frame.site, frame.request, values, caller)
    if frame.held:
        twin.held = _copy_held(frame, memo)
    return twin


def _copy_held(frame: Frame, memo: Memo) -> dict[int, object]:
    return {seat: UNTYPED.copy(value, memo) for seat, value in frame.held.items()}


def seal(run: Run) -> Run:
    """Raises `FlowError` unless the state and the locals would all come back from a save."""
    registry, root, strands = run.game._registry, run.tree.root, run.tree.strands
    walk = Walk(registry, {})
    try:
        registry.verifiers[type(root)](root, walk)
    except Misfit as misfit:
        raise FlowError(f"This could not be saved: {misfit.within('state')}.") from None
    if len(strands) == 1:
        trunk = strands[TRUNK]
        _verify_strand(trunk, root, walk)
        run.quiet_until = trunk.request.deadline
    elif not strands:
        run.quiet_until = None
    else:
        run.quiet_until = _quiet_until(run)
        _seal_branches(run.tree, walk)
    run.reading = True
    return run


def _quiet_until(run: Run) -> datetime | None:
    """The plain branches are looked at only once the time that they vouched for has come."""
    times = [strand.request.deadline for _, strand in run.tree.unusual_strands()]
    earliest = min(filter(None, [run.quiet_until, *times]), default=None)
    return run.nearest_deadline() if earliest and earliest <= run.now else earliest


def _seal_branches(tree: Tree, walk: Walk) -> None:
    """A move changes one branch of many, so the others are made free to copy and to verify."""
    unusual = {TRUNK}
    for path, strand in tree.unusual_strands():
        if not strand.portable:
            _verify_strand(strand, tree.root, walk)
            strand = tree.strands[path] = _made_portable(strand, tree.root)
        if not strand.portable or len(path) != 1 or strand.request.seats != path:
            unusual.add(path)
    tree.unusual = frozenset(unusual)


def _verify_strand(strand: Frame, root: object, walk: Walk) -> None:
    registry = walk.registry
    for frame in strand.stack if strand.caller else (strand,):
        if frame.portable:
            continue
        if frame.site.flow not in registry.names:
            raise FlowError(f"{frame.site}: the match {unnamed(frame.site.flow)}.")
        for value in frame.values:
            if value is not root and type(value) not in ALWAYS_FIT:
                try:
                    registry.verifiers[type(value)](value, walk)
                except Misfit as misfit:
                    name = _name_of(value, frame)
                    raise FlowError(f"{frame.site}: the local {misfit.within(name)}.") from None
    if strand.held:
        for seat, value in strand.held.items():
            try:
                UNTYPED.verify(value, walk)
            except Misfit as misfit:
                raise FlowError(
                    f"{strand.site}: seat {seat}'s {misfit.within('answer')}."
                ) from None


def _name_of(value: object, frame: Frame) -> str:
    return next(n for n, each in zip(frame.site.live, frame.values, strict=True) if each is value)


def _made_portable(strand: Frame, root: object) -> Frame:
    """The same strand, with as many of its outer frames portable as can be."""
    caller: Frame | None = None
    for frame in strand.stack:
        values, portable = frame.values, frame.portable
        if not portable and not frame.held and (caller is None or caller.portable):
            values = [ROOT if each is root else each for each in values]
            portable = all(each is ROOT or is_frozen(each) for each in values)
        values = values if portable else frame.values
        caller = Frame(frame.site, frame.request, values, caller, frame.held, portable)
    assert caller is not None
    return caller
