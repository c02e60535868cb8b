"""Copies a run before a step, and proves after it that the run could be saved."""

from parlour.engine.rng import Rng
from parlour.engine.run import Run
from parlour.engine.values.catalog import UNTYPED, is_frozen, shape_of_class
from parlour.engine.values.shape import Memo, Misfit, Walk
from parlour.flows.errors import FlowError
from parlour.flows.tree import ROOT, Frame, Strand, Tree


def copy_of(run: Run) -> Run:
    memo: Memo = {}
    state = run.tree.root
    tree = Tree(shape_of_class(type(state)).copy(state, memo), run.tree.strands.copy())
    for path, strand in run.tree.strands.items():
        if not strand.portable:
            tree.strands[path] = _copy_strand(strand, memo)
    rng = Rng._resumed(run.rng._key, run.rng.drawn)
    return Run(run.game, tree, rng, run.now, run.seq, run.seats, run.dealt, run.stakes, run.result)


def _copy_strand(strand: Strand, memo: Memo) -> Strand:
    copy = UNTYPED.copy
    frames = [
        frame
        if frame.portable
        else Frame(frame.site, tuple([copy(value, memo) for value in frame.values]))
        for frame in strand.frames
    ]
    held = strand.held and {seat: copy(value, memo) for seat, value in strand.held.items()}
    return Strand(tuple(frames), strand.request, held)


def seal(run: Run) -> Run:
    """Raises `FlowError` unless the state and the locals would all come back from a save."""
    walk = Walk(run.game._registry)
    try:
        UNTYPED.verify(run.tree.root, walk)
    except Misfit as misfit:
        raise FlowError(f"This could not be saved: {misfit.within('state')}.") from None
    strands = run.tree.strands
    for path, strand in strands.items():
        if not strand.portable:
            strands[path] = _seal_strand(strand, run.tree.root, walk)
    run.reading = True
    return run


def _seal_strand(strand: Strand, root: object, walk: Walk) -> Strand:
    frames = [each if each.portable else _seal_frame(each, root, walk) for each in strand.frames]
    for seat, value in strand.held.items():
        try:
            UNTYPED.verify(value, walk)
        except Misfit as misfit:
            raise FlowError(
                f"{frames[-1].site}: seat {seat}'s {misfit.within('answer')}."
            ) from None
    portable = not strand.held and all(frame.portable for frame in frames)
    return Strand(tuple(frames), strand.request, strand.held, portable)


def _seal_frame(frame: Frame, root: object, walk: Walk) -> Frame:
    try:
        walk.registry.name_of(frame.site.flow)
    except Misfit as misfit:
        raise FlowError(f"{frame.site}: the match {misfit}.") from None
    portable = True
    for name, value in zip(frame.site.live, frame.values, strict=False):
        if value is not root:
            try:
                UNTYPED.verify(value, walk)
            except Misfit as misfit:
                raise FlowError(f"{frame.site}: the local {misfit.within(name)}.") from None
            portable = portable and is_frozen(value)
    if not portable:
        return frame
    return Frame(frame.site, tuple([ROOT if each is root else each for each in frame.values]), True)
