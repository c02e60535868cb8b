"""Notes what would hold real people up at a table, though the rules have no fault."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from parlour.bots.turn import has_a_move
from parlour.engine import HOST, IllegalMove, Match, Step
from parlour.engine.tools import Delay, Position, run_of
from parlour.kit.checking.differences import players
from parlour.kit.checking.sightings import Sighting
from parlour.kit.testing.faults import Fault, nearby, running_rules


def left_with_no_move(sightings: list[Sighting]) -> Iterator[str]:
    """Yields a note for each sighting at which the others could not go on if the seat left."""
    for each in sightings:
        game, seat = each.match.game, each.seat
        if seat == HOST or not (place := _untimed_wait_for(each.match, seat)):
            continue
        if game.away is not None and len(each.match.seats) > 1:
            after = _after(each, Step("away", 0, seat))
            others = [other for other in players(after) if other != seat]
            if _untimed_wait_for(after, seat) and not any(
                after.requests(other) or after.legal(other) for other in others
            ):
                yield (
                    f"{place}: if the player who is asked steps away, everyone waits until they "
                    "come back. Give the wait a `timeout`, or an `unless` that `away` makes true."
                )
        elif len(each.match.seats) > 2:
            after = _after(each, Step("leave", 0, seat)) if game.leave else each.match
            if _untimed_wait_for(after, seat) and not has_a_move(after, seat):
                yield (
                    f"{place}: if the player who is asked leaves, the bot that stands in has no "
                    "move to make, and the match ends for everyone. List a move in `options`, "
                    "such as a pass, or give the wait a `timeout`."
                )


def _after(sighting: Sighting, step: Step[Delay]) -> Match[Any]:
    try:
        with suppress(IllegalMove), running_rules():
            return sighting.position.after(step).match
    except Fault as fault:
        raise sighting.showing(fault, step) from fault.__cause__
    return sighting.match


def _untimed_wait_for(match: Match[Any], seat: int) -> str | None:
    """Gives the place of a wait that needs the seat's answer, if no deadline is running."""
    if match.result is not None or match.deadline is not None:
        return None
    waits = (strand for _, strand in run_of(match).asking(seat))
    needing = (x for x in waits if not x.request.ongoing or x.request.seats == (seat,))
    return next((nearby(str(strand.site)) for strand in needing), None)


def going_stale(before: Position, step: Step[Delay], after: Position) -> Iterator[str]:
    """Yields a note if a move has made an `ask_any` ask the other seats all over again."""
    if (mover := step.mover) is None or after.match.result is not None:
        return
    for path, old in run_of(before.match).asking(mover):
        new = run_of(after.match).tree.strands.get(path)
        if (
            old.request.kind == "any"
            and not old.request.ongoing
            and new is not None
            and new.site is old.site
            and new.request.opened != old.request.opened
            and {*old.request.seats} & {*new.request.seats} - {mover}
        ):
            yield (
                f"{nearby(str(old.site))}: each move opens this wait anew, so of two people who "
                "move together, the second is refused as `stale`. That suits a race. For a lobby, "
                "a vote or a trade, give it `ongoing=True`."
            )
