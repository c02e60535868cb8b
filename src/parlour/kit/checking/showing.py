"""Names the part of a view, an event or a wait's `data` that cannot be sent as JSON."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from parlour.engine import as_json, shown_to
from parlour.engine.tools import Position, fields_in
from parlour.kit.checking.differences import players
from parlour.kit.testing.faults import Fault

_DEEPEST = 20


@contextmanager
def naming_what_cannot_be_shown(position: Position) -> Iterator[None]:
    """Turns an encoder's `TypeError`, which names only a type, into a `Fault` with the place."""
    try:
        yield
    except TypeError as error:
        for name, value in _all_shown(position):
            if not _can_be_sent(value):
                raise Fault("exception", _trouble_in(value, name), where=name) from error
        raise


def _all_shown(position: Position) -> Iterator[tuple[str, object]]:
    match = position.match
    yield from ((type(event).__name__, event) for event in position.events)
    yield from (("view", shown_to(match, seat)) for seat in (*players(match), None))
    yield from (("data", request.data) for request in match.waiting)


def _can_be_sent(value: object) -> bool:
    try:
        as_json(value)
    except TypeError:
        return False
    return True


def _trouble_in(value: object, place: str, depth: int = 0) -> str:
    parts: Mapping[object, object] = {**fields_in(value)}  # type: ignore[dict-item]
    if isinstance(value, Mapping):
        parts = value
    elif isinstance(value, list | tuple | set | frozenset | deque):
        parts = dict(enumerate(value))
    for key, part in parts.items() if depth < _DEEPEST else ():
        if not _can_be_sent({key: 0}):
            return (
                f"`{place}` is a dict whose keys are of the type {type(key).__name__}, and JSON's "
                "keys can only be text or numbers. Show a list of pairs, as `list(d.items())` "
                "gives, or make each key a string."
            )
        if not _can_be_sent(part):
            step = f".{key}" if str(key).isidentifier() else f"[{key!r}]"
            return _trouble_in(part, place + step, depth + 1)
    return f"`{place}` will not do: a view or an event cannot hold {type(value).__name__}."
