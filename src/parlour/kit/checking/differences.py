"""Says in a few words where two things that should be equal are not."""

import json
from typing import Any

from parlour.engine import HOST, Match, as_json, open_waits
from parlour.engine.tools import Position

_ABSENT = object()
_CROWD = 12


def players(match: Match[Any]) -> list[int]:
    return [*match.seats, HOST] if match.game.hosted else [*match.seats]


def some_players(match: Match[Any]) -> list[int]:
    """As `players`, but of a crowd it gives only a few, who change with each step."""
    if len(seats := match.seats) <= _CROWD:
        return players(match)
    asked = [seat for wait in open_waits(match) for seat in wait.seats] or seats
    few = {among[(match.seq * 3 + n) % len(among)] for among in (asked, seats) for n in range(2)}
    return [*sorted({*few, seats[-1]}), *[HOST] * match.game.hosted]


def called(seat: int | None) -> str:
    return "a spectator" if seat is None else "the host" if seat == HOST else f"seat {seat}"


def listed(match: Match[Any], seat: int) -> list[str]:
    """A seat's legal moves and open choices. Their order is no part of the rules."""
    return sorted(as_json(move).decode() for move in (*match.legal(seat), *match.choices(seat)))


def outcome(position: Position) -> bytes:
    """All that a step brought about, as JSON."""
    audiences = position.events.audiences
    events = as_json(list(position.events))
    private = as_json({index: sorted(seats) for index, seats in audiences.items()})
    return b'%b,"events":%b,"audiences":%b}' % (position.match.save()[:-1], events, private)


def shown(match: Match[Any]) -> bytes:
    """All that anyone is shown of a match, as JSON."""
    seats = players(match)
    return as_json(
        {
            "view": {called(seat): match.view(seat) for seat in (*seats, None)},
            "legal": {called(seat): listed(match, seat) for seat in seats},
        }
    )


def difference(first: bytes, second: bytes, root: str = "") -> tuple[str, str, str]:
    """The first place at which two JSON documents differ, and what each has there."""
    place, one, other = root, json.loads(first), json.loads(second)
    while type(one) is type(other) and isinstance(one, dict | list):
        ones, others = (dict(enumerate(x)) if isinstance(x, list) else x for x in (one, other))
        for key in {**ones, **others}:
            if repr(ones.get(key, _ABSENT)) != repr(others.get(key, _ABSENT)):
                place += f".{key}" if str(key).isidentifier() else f"[{key}]"
                one, other = ones.get(key, _ABSENT), others.get(key, _ABSENT)
                break
        else:
            break
    return place.removeprefix("."), _brief(one), _brief(other)


def _brief(value: object) -> str:
    text = "absent" if value is _ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"
