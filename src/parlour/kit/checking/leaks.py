"""Finds what shows a secret, by comparing a match with twins that differ only in their secrets.

The game's `resample` is what makes a twin, and so it is the definition of what is hidden.
"""

import copy
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from msgspec.structs import replace

from parlour.engine import (
    Deal,
    Game,
    IllegalMove,
    Match,
    Reader,
    Step,
    Text,
    as_json,
    channels_of,
    reading,
)
from parlour.engine.tools import Delay, Position, copy_value, fields_in, run_of, twin_of
from parlour.kit.checking.differences import called, difference, listed, some_players
from parlour.kit.testing.faults import Fault, fault_for
from parlour.kit.testing.script import Setup, move_step

_GLANCE, _WORLDS, _ENOUGH = 8, 48, 10
"""Worlds that raise a suspicion, worlds that try it, and how many of those must bear it out."""

_SCALARS = {int, str, bool, float, type(None)}

World = Callable[[int, str], Position | None]
"""Given a seat and a seed: how the same step might have gone, for all that the seat knew."""


class _Prying(Reader):
    """This reader is told all that a plural holds, since another language may show more of it."""

    language = "en"

    def say(self, text: str) -> str:
        if type(text) is not Text:
            return text
        values = [f"{name}={self.shown(value)}" for name, value in text.values.items()]
        return f"{text} ({', '.join(values)})" if text.many else self.sentence(text)


def compare_views(match: Match[Any], seat: int, seed: str) -> None:
    twin = twin_of(match, seat, seed)
    # Anyone with a seat can also watch as a spectator.
    with reading(_Prying()):
        looks = [("view", who, match.view(who), twin.view(who)) for who in (seat, None)]
    looks.append(("legal", seat, listed(match, seat), listed(twin, seat)))
    for name, who, real, other in looks:
        if as_json(real) != as_json(other):
            place, here, there = difference(as_json(real), as_json(other), name)
            what = "view" if name == "view" else "list of moves"
            raise Fault(
                "leak",
                f"The {what} of {called(who)} shows what `resample` hides from seat {seat}: "
                f"{place} is {here}, and {there} once the secrets are dealt again.",
                where=name,
            )
    if callable(match.game.chat):
        _compare_chat(match, twin, seat)


def _compare_chat(match: Match[Any], twin: Match[Any], seat: int) -> None:
    """A seat is told the names of its channels, and with each line its speaker and channel."""

    def heard_in(world: Match[Any]) -> set[tuple[int, str]]:
        return {
            (speaker, name)
            for speaker in {seat, *some_players(match)} & {*match.seats}
            for name, audience in channels_of(world, speaker).items()
            if speaker == seat or audience is None or seat in audience
        }

    if differing := heard_in(match) ^ heard_in(twin):
        speaker, name = min(differing)
        doing = "may talk" if speaker == seat else f"hears seat {speaker}"
        raise Fault(
            "leak",
            f"The chat shows what `resample` hides from seat {seat}: whether it {doing} in the "
            f"channel {name!r} changes once the secrets are dealt again. Give the channel only to "
            "seats that know of each other, or have `resample` keep what the seat can tell.",
            where="chat",
        )


def worlds_after(before: Position, step: Step[Delay]) -> World:
    def world(seat: int, seed: str) -> Position | None:
        twin, taken = twin_of(before.match, seat, seed), step
        if (mover := step.mover) is not None and mover != seat:
            # Which move another seat chose may be the very secret.
            moves = [move_step(mover, move) for move in twin.legal(mover, samples=True)]
            alike = [each for each in moves if _type_of(each) == _type_of(step)]
            taken = Random(seed).choice(alike or [step])
        return _played_on(before.holding(twin), taken)

    return world


def _type_of(step: Step[Delay]) -> object:
    return step.move and step.move["type"]


def _played_on(twin: Position, step: Step[Delay]) -> Position | None:
    """`resample` cannot reach a flow's locals, so a twin may be a match that could never arise."""
    with suppress(Exception):
        return twin.after(step)
    return None


def trouble_in_a_twin(before: Position, step: Step[Delay], seat: int, seed: str) -> Fault | None:
    """What goes wrong if the seat that moves imagines its step, as a search bot does."""
    try:
        before.holding(twin_of(before.match, seat, seed)).after(step)
    except IllegalMove:
        return None
    except Exception as error:
        return fault_for(error)
    return None


def worlds_at_the_deal(game: Game[Any], setup: Setup) -> World:
    def world(seat: int, seed: str) -> Position | None:
        def resampled(deal: Deal[Any, Any]) -> Any:
            state = copy_value(game, game.setup(deal))[0]
            assert game.resample is not None
            # No bot resamples before the first wait, so a game need not be ready for it.
            with suppress(Exception):
                changed = copy_value(game, state)[0]
                game.resample(changed, seat, deal.rng)
                return changed
            return state

        twin = copy.copy(game)  # With the registry that the first deal made.
        twin.setup = resampled
        with suppress(Exception):
            return replace(setup, seed=seed).deal(twin)
        return None

    return world


def compare_events(world: World, seat: int, seed: str) -> None:
    """An event may reveal a secret, which then is one no longer. It may not tell one that stays.

    So a leak is a field that varies between worlds, always names what lies at one place in the
    state, and stops naming it when the state after the step is resampled.
    """
    made = (world(seat, f"{seed} {index}") for index in range(_WORLDS))
    worlds = (each for each in made if each is not None and each.match.result is None)
    seen = list(islice(worlds, _GLANCE))
    if _telltale(seen, seat, enough=1) and (found := _telltale([*seen, *worlds], seat, _ENOUGH)):
        field, place = found
        is_a_wait = field.startswith("the `")
        raise Fault(
            "leak",
            f"{'A wait' if is_a_wait else 'An event'} tells seat {seat} what `resample` still "
            f"hides from it: {field} is always {place}. Leave that out, "
            f"{'' if is_a_wait else 'send the event `to` fewer seats, '}or have `resample` keep "
            "what the seat has been told.",
            where="event",
        )


def _telltale(worlds: list[Position], seat: int, enough: int) -> tuple[str, str] | None:
    told: defaultdict[tuple[int, str], dict[int, object]] = defaultdict(dict)
    for index, world in enumerate(worlds):
        so_far: Counter[str] = Counter()
        for event in world.events.seen_by(seat):
            so_far[name := type(event).__name__] += 1
            for field, _, value in _leaves(event, name, name):
                told[so_far[name], field][index] = value
        with reading(_Prying()):
            requests = world.match.requests(seat)
        for request in requests:
            for part, said in (("prompt", request.prompt), ("data", request.data)):
                name = f"the `{part}` of the wait {request.name!r}"
                for field, _, value in _leaves(said, name, name):
                    told[0, field][index] = value
    varying = {
        key: values
        for key, values in told.items()
        if len(values) - max(Counter(values.values()).values()) >= enough
    }
    if not varying:
        return None
    real = [_places(world.match) for world in worlds]
    resampled = [_places(twin_of(each.match, seat, str(i))) for i, each in enumerate(worlds)]
    for (_, field), values in varying.items():
        for place in real[min(values)]:
            if all(_names(value, real[i].get(place)) for i, value in values.items()):
                lost = sum(not _names(v, resampled[i].get(place)) for i, v in values.items())
                if lost >= enough:
                    return field, place
    return None


def _names(told: object, held: set[object] | None) -> bool:
    if held is None:
        return False
    quoted = isinstance(told, str) and any(
        isinstance(each, str) and len(each) > 1 and each in told for each in held
    )
    spelt = isinstance(told, str) and any(int(each) in held for each in re.findall(r"\d+", told))
    return quoted or spelt or told in held


def _places(match: Match[Any]) -> dict[str, set[object]]:
    """What lies at each place, and in each list as a whole, since a hand may be kept sorted."""
    places: defaultdict[str, set[object]] = defaultdict(set)
    for exact, loose, value in _leaves(match.state, "state", "state"):
        places[f"what is at {exact}"].add(value)
        if loose != exact:
            places[f"among {loose}"].add(value)
    return places


def _leaves(value: Any, exact: str, loose: str, depth: int = 0) -> Iterator[tuple[str, str, Any]]:
    """Each scalar, its path, and its path without the last index. A depth limit ends cycles."""
    if type(value) in _SCALARS:
        yield exact, loose, value
    elif type(value) is Text:
        yield exact, loose, str(value)
        for name, each in value.values.items():
            yield from _leaves(each, f"{exact}'s {{{name}}}", f"{loose}'s {{{name}}}", depth + 1)
    elif not (fields := fields_in(value)) and not isinstance(
        value, dict | list | tuple | set | frozenset | deque
    ):
        yield exact, loose, value if isinstance(value, Hashable) else type(value)
    elif depth > 8:
        return
    elif fields or isinstance(value, dict):
        for key, each in (fields or value).items():
            step = f".{key}" if fields else f"[{key!r}]"
            yield from _leaves(each, exact + step, loose + step, depth + 1)
    else:
        for index, each in enumerate(value):
            yield from _leaves(each, f"{exact}[{index}]", f"{exact}[…]", depth + 1)


def waits_that_tell(
    before: Position, step: Step[Delay], after: Position, seat: int, seed: str
) -> bool:
    """Whether who is waited for is the only sign of a secret, as when only blockers are asked."""
    twin = twin_of(before.match, seat, seed)
    real = run_of(before.match)
    run_of(twin).key, run_of(twin).drawn = real.key, real.drawn
    if (other := _played_on(before.holding(twin), step)) is None:
        return False
    asked = [{who for who, _, _ in each.match.awaited()} for each in (after, other)]
    seen = [(each.match.view(seat), each.events.seen_by(seat)) for each in (after, other)]
    return asked[0] != asked[1] and seen[0] == seen[1]
