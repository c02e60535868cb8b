"""Which steps a seat may take back. A match keeps the point before them, and the moves since."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

from parlour.engine.play.pending import Pending
from parlour.engine.rules.messages import Event
from parlour.engine.rules.text import Text
from parlour.flows.tree import Tree

MOST_STEPS = 50
"""After so many in a row, the earlier ones stand."""

STANDS = {
    # One sentence for chance and for secrets, or it would tell of a wait that nobody may know of.
    "shown": Text("That move revealed something or involved chance, so it cannot be taken back."),
    "chips": Text("That move changed the stakes or the seats, so it cannot be taken back."),
}


class StepUndone(Event):
    """The engine's own event. Those of the step numbered `step` no longer hold."""

    seat: int
    step: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return Text("{name} took a move back", name=names[self.seat])


class OwnStep(Struct, frozen=True, array_like=True):
    seq: int
    at: datetime
    move: Any
    """In its JSON form."""
    until: datetime | None = None
    """The first deadline that was running before it. After that it is too late to go back."""


class Undoable(Struct, omit_defaults=True):
    seat: int
    start: Any
    """The run before the first step. Once it has been saved, the text of that save."""
    steps: tuple[OwnStep, ...]
    stands: str = ""
    """If the seat's last step cannot be taken back, this is a key of `STANDS`, with no `steps`."""


def others_part(tree: Tree, seat: int) -> set[tuple[object, ...]]:
    """Where other seats are asked, and where their answers are held. No undo may change it."""
    part: set[tuple[object, ...]] = set()
    for path, strand in tree.strands.items():
        wait = strand.request
        asked = wait.without(seat) if type(wait) is Pending else ()
        held = frozenset(strand.held) - {seat}
        if asked or held:
            part.add((path, getattr(wait, "opened", None), asked, held))
    return part
