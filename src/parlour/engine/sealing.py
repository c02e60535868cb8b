"""Copies a run before a step, and proves after it that the run could be saved."""

from collections.abc import Iterable
from itertools import compress
from operator import attrgetter, not_

from parlour.engine.rng import Rng
from parlour.engine.run import Run
from parlour.engine.values.catalog import ALWAYS_FIT, FROZEN_KINDS, UNTYPED, is_frozen
from parlour.engine.values.registry import unnamed
from parlour.engine.values.shape import Memo, Misfit, Walk
from parlour.flows.errors import FlowError
from parlour.flows.tree import ROOT, Frame, Path, Strand, Tree

_is_portable = attrgetter("portable")
_copy = UNTYPED.copy


def copy_of(run: Run) -> Run:
    memo: Memo = {}
    tree = Tree(UNTYPED.copy(run.tree.root, memo), run.tree.strands.copy())
    for path, strand in _not_portable(run.tree.strands):
        tree.strands[path] = _copy_strand(strand, memo)
    rng = Rng._resumed(run.rng._key, run.rng.drawn)
    return Run(run.game, tree, rng, run.now, run.seq, run.seats, run.dealt, run.stakes, run.result)


def _not_portable(strands: dict[Path, Strand]) -> Iterable[tuple[Path, Strand]]:
    return compress(strands.items(), map(not_, map(_is_portable, strands.values())))


def _copy_strand(strand: Strand, memo: Memo) -> Strand:
    frames = []
    for frame in strand.frames:
        if not frame.portable:
            values = [
                each if type(each) in FROZEN_KINDS else memo.get(id(each)) or _copy(each, memo)
                for each in frame.values
            ]
            frame = Frame(frame.site, tuple(values))
        frames.append(frame)
    held = strand.held and {seat: _copy(value, memo) for seat, value in strand.held.items()}
    return Strand(tuple(frames), strand.request, held)


def seal(run: Run) -> Run:
    """Raises `FlowError` unless the state and the locals would all come back from a save."""
    walk, tree = Walk(run.game._registry), run.tree
    try:
        UNTYPED.verify(tree.root, walk)
    except Misfit as misfit:
        raise FlowError(f"This could not be saved: {misfit.within('state')}.") from None
    for path, strand in _not_portable(tree.strands):
        tree.strands[path] = _seal_strand(strand, tree.root, walk)
    run.reading, run.deadline = True, run.nearest_deadline()
    return run


def _seal_strand(strand: Strand, root: object, walk: Walk) -> Strand:
    frames, portable = [], not strand.held
    for frame in strand.frames:
        if not frame.portable:
            frame = _seal_frame(frame, root, walk)
            portable = portable and frame.portable
        frames.append(frame)
    for seat, value in strand.held.items():
        try:
            UNTYPED.verify(value, walk)
        except Misfit as misfit:
            place = f"{frames[-1].site}: seat {seat}'s"
            raise FlowError(f"{place} {misfit.within('answer')}.") from None
    return Strand(tuple(frames), strand.request, strand.held, portable)


def _seal_frame(frame: Frame, root: object, walk: Walk) -> Frame:
    site, portable = frame.site, True
    if site.flow not in walk.registry.names:
        raise FlowError(f"{site}: the match {unnamed(site.flow)}.")
    for value in frame.values:
        if value is not root and type(value) not in ALWAYS_FIT:
            try:
                UNTYPED.verify(value, walk)
            except Misfit as misfit:
                name = next(
                    n for n, each in zip(site.live, frame.values, strict=True) if each is value
                )
                raise FlowError(f"{site}: the local {misfit.within(name)}.") from None
            portable = portable and id(value) not in walk.seen and is_frozen(value)
    if not portable:
        return frame
    return Frame(site, tuple([ROOT if each is root else each for each in frame.values]), True)
