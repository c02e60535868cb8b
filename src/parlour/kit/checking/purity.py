"""`view` and the functions of a wait run whenever somebody looks, so they may only read."""

from collections.abc import Callable
from functools import partial
from typing import Any

from parlour.engine import Match, Step, as_json
from parlour.engine.tools import Delay, Offer, judged, offers, run_of
from parlour.kit.checking.differences import difference, players, some_players
from parlour.kit.testing.faults import Fault, nearby


def look_without_touching(match: Match[Any], saved: bytes) -> None:
    looks: list[tuple[str, str, Callable[[], object]]] = [
        ("view", "", lambda: [match.view(seat) for seat in (*players(match), None)])
    ]
    for seat in some_players(match):
        for place, offer in offers(match, seat):
            looks += [
                (name, place, partial(offer.listed, listing))
                for name, listing in (("options", offer.options), ("sample", offer.sample))
                if listing
            ]
            if offer.unless:
                looks.append(("unless", place, offer.unless))
            if offer.check:
                looks.append(("check", place, partial(offer.legal, samples=True)))
            if offer.check and offer.prechecked:
                looks.append(("check", place, partial(_require_prechecked, offer, place)))
    for name, place, look in looks:
        run_of(match).within(look)
        require_unchanged(match, saved, name, place)


def _require_prechecked(offer: Offer, place: str) -> None:
    listed = offer.legal()
    if (accepted := offer.sifted(listed)) != listed:
        refused = next(move for move in listed if move not in accepted)
        problem = f"it is `prechecked`, but `check` refuses {as_json(refused).decode()}"
        raise Fault("refused", f"{nearby(place)}: {problem}, which `options` lists.", where=place)


def judge_without_touching(match: Match[Any], saved: bytes, step: Step[Delay]) -> None:
    """A move that is in no list reaches `check` only when it is sent."""
    if step.mover is not None:
        judged(match, step.mover, step.move)
        require_unchanged(match, saved, "check", "")


def require_unchanged(match: Match[Any], saved: bytes, name: str, place: str) -> None:
    if (now := match.save()) != saved:
        path, before, after = difference(saved, now)
        # A defaultdict is saved as its `$items`, and merely reading one can add a key.
        path, is_a_collection, _ = path.partition("[$items]")
        hint = " Use `.get` on a defaultdict." * bool(is_a_collection)
        where = f"{nearby(place)}: " if place else ""
        raise Fault(
            "impure",
            f"{where}`{name}` changed {path} from {before} to {after}. "
            f"It runs whenever somebody looks, so it may only read.{hint}",
            where=name,
        )
