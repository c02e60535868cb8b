"""Keeps an `ongoing` wait the same request, when the flow leaves it and is back within one step."""

from msgspec.structs import replace

from parlour.engine.play.pending import Pending
from parlour.engine.play.run import Run
from parlour.flows.runtime import Frame
from parlour.flows.tree import Path


def is_ongoing(strand: Frame) -> bool:
    return type(wait := strand.request) is Pending and wait.ongoing


def note_waits(run: Run, but: Path | None = None) -> None:
    """Notes the ongoing waits before the rules run. `but` is the one whose time is up."""
    for path, strand in run.tree.awake.items():  # A branch at an ongoing wait never rests.
        if is_ongoing(strand) and path != but:
            run.ongoing = {**(run.ongoing or {}), path: strand}


def carry_on(run: Run) -> None:
    """Gives each noted wait that the flow is back at its first opening, and its deadline."""
    noted, run.ongoing = run.ongoing or {}, None
    for path, before in noted.items():
        after = run.tree.strands.get(path)
        if after is None or not _is_the_same_wait(before, after):
            continue
        was: Pending = before.request
        timed = was if was.is_timed and after.request.is_timed else after.request
        run.change_wait(
            path,
            opened=was.opened,
            since=was.since,
            deadline=timed.deadline,
            paused_with=timed.paused_with,
        )


def retime(run: Run, path: Path, **setting: object) -> None:
    """Changes the deadline that a noted wait will have if the flow comes back to it."""
    assert run.ongoing is not None
    strand = run.ongoing[path]
    run.ongoing[path] = replace(strand, request=replace(strand.request, **setting))


def _is_the_same_wait(before: Frame, after: Frame) -> bool:
    """A sub-flow that is called from two places asks two questions."""
    is_there = [each.site for each in before.stack] == [each.site for each in after.stack]
    return is_there and is_ongoing(after)
