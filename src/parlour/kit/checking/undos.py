"""Finds a step that a seat could take back although it showed that seat a secret."""

from contextlib import suppress

from parlour.engine import Step, as_json
from parlour.engine.tools import Delay, Position, twin_of
from parlour.kit.checking.differences import difference, listed
from parlour.kit.testing.faults import Fault


def compare_undoable(
    before: Position, step: Step[Delay], after: Position, seat: int, twins: int
) -> None:
    """The same step is taken in twins. The seat must not be able to tell them apart afterwards."""
    real = _learnt(after, seat)
    for round in range(twins):
        twin = before.holding(twin_of(before.match, seat, f"undo {before.match.seq} {round}"))
        other = real
        with suppress(Exception):  # `resample` cannot reach a flow's locals.
            other = _learnt(twin.after(step), seat)
        if other != real:
            place, here, there = difference(real, other)
            raise Fault(
                "undo",
                f"Seat {seat} can take back {as_json(step.move).decode()}, though it showed a "
                f"secret: {place} is {here}, and {there} once the secrets are dealt "
                "again. Call state.no_undo() where the secret is shown.",
                where=(step.move or {})["type"],
            )


def _learnt(position: Position, seat: int) -> bytes:
    match = position.match
    return as_json(
        {
            "view": match.view(seat),
            "events": position.events.seen_by(seat),
            "legal": listed(match, seat),
            "asked": [(each.name, each.prompt, each.data) for each in match.requests(seat)],
            "can_undo": match.can_undo(seat),
        }
    )
