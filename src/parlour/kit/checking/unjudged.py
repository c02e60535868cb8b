"""Finds a type of move that `options` seems to limit, and that a `check` lets through unjudged.

Beside a `check`, `options` only lists moves. So a check that was written for one type of move
accepts every move of the wait's other types.
"""

from collections.abc import Iterator
from random import Random

from parlour.engine import Move, Step, as_json
from parlour.engine.tools import Offer, judged, offers, run_of
from parlour.kit.checking.sightings import Sighting
from parlour.kit.testing.faults import Fault, nearby, running_rules
from parlour.kit.testing.guessing import EDGES, guess, is_free_form

_NUMBERS = [(1000,), (-1,), (10**9,), (0,), *[EDGES] * 12]
"""The numbers from which each made-up move takes its own."""


def require_judged(sightings: list[Sighting]) -> None:
    """One refusal anywhere clears a type, since a check may rightly be generous at times."""
    suspects: dict[tuple[str, type[Move]], Fault] = {}
    cleared: set[tuple[str, type[Move]]] = set()
    for sighting in sightings:
        for place, offer in offers(sighting.match, sighting.seat):
            for kind, listed in _partly_listed(sighting, offer).items():
                for move, is_accepted in _verdicts(sighting, kind, listed):
                    if (place, kind) in cleared or not is_accepted:
                        cleared.add((place, kind))
                        break
                    if (place, kind) not in suspects:
                        suspects[place, kind] = sighting.showing(_fault(place, kind, move), move)
    for key, fault in suspects.items():
        if key not in cleared:
            raise fault


def _partly_listed(sighting: Sighting, offer: Offer) -> dict[type[Move], set[bytes]]:
    """Gives the listed moves by type. A type with an open field is left out, as it has bounds."""
    if offer.check is None or offer.options is None:
        return {}
    with running_rules():
        whole, left_open = run_of(sighting.match).within(offer.whole_and_open)
    kinds = dict.fromkeys(map(type, whole))
    return {
        kind: {as_json(move) for move in whole if type(move) is kind}
        for kind in kinds
        if offer.check_for(kind)
        and not is_free_form(kind)
        and all(each.kind is not kind for each in left_open)
    }


def _verdicts(
    sighting: Sighting, kind: type[Move], listed: set[bytes]
) -> Iterator[tuple[Step[float], bool]]:
    """Yields made-up moves that are not listed, each with whether it is accepted."""
    random = Random(f"unjudged {sighting.count}")
    for numbers in _NUMBERS:
        step = Step("move", 0.0, sighting.seat, guess(kind, random, numbers=numbers))
        try:
            with running_rules():
                found = judged(sighting.match, sighting.seat, step.move)
        except Fault as fault:
            raise sighting.showing(fault, step) from fault.__cause__
        if found is None or as_json(found[1]) not in listed:
            yield step, found is not None


def _fault(place: str, kind: type[Move], step: Step[float]) -> Fault:
    name = kind.__name__
    return Fault(
        "unjudged",
        f"{nearby(place)}: `options` lists only some {name} moves, but `check` accepts every one "
        f"that was made up, such as {as_json(step.move).decode()}.",
        where=f"{place} {name}",
        detail=f"If the check is meant for another type, say so: `check={{Other: function}}`. Then "
        f"`options` judges each {name}.\nIf every {name} is legal, leave its field open with "
        "`between` or `subset`, or give your examples as `sample`.",
    )
