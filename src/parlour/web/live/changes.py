"""What a page is sent in place of a whole message: the parts that differ from its last one.

`static/changes.js` reads it. A message is a list of parts: its JSON, and then its HTML as it was
drawn. A frame is the time, two plans, the number of lines in each new part, and the new lines. One
plan deals old and new parts together. The other makes those new parts, from the lines of the
dropped ones and the new lines. A part that was not drawn again is the same object, and is not read.
"""

import zlib
from io import BytesIO
from itertools import chain, compress, count, repeat
from operator import ne
from struct import pack
from typing import Any, AnyStr, Generic, NamedTuple

from parlour.engine import as_json

_WINDOW = 2**15
_serials = count(1)


class Changes(NamedTuple, Generic[AnyStr]):
    plan: list[int]
    """A list of triples. Each says how many old parts to skip, to keep, and then how many to add.

    A negative skip goes backwards.
    """
    added: list[AnyStr]
    dropped: list[AnyStr]


def changes(old: list[AnyStr], new: list[AnyStr]) -> Changes[AnyStr]:
    """Finds a way to make `new` from `old`. It takes linear time, so it may miss the shortest."""
    # Comparing is quicker than hashing, so parts that have not moved are left out.
    has_moved = chain(map(ne, old, new), repeat(True))
    places = dict(compress(zip(old, count()), has_moved))
    ended: list[object] = [*old, None]
    runs: list[tuple[int, int, int]] = []
    added: list[AnyStr] = []
    start = at = adding = 0
    for part in new:
        if part == ended[at] and not adding:
            at += 1
            continue
        # A part that comes many times is most likely the one after those that were replaced.
        is_next = at + adding < len(old) and part == old[at + adding]
        place = at + adding if is_next else places.get(part)
        if place is None:
            added.append(part)
            adding += 1
        else:
            runs.append((start, at, adding))
            start, at, adding = place, place + 1, 0
    runs.append((start, at, adding))

    plan: list[int] = []
    is_dropped, at = bytearray(b"\1" * len(old)), 0
    for start, end, adding in runs:
        plan += start - at, end - start, adding
        is_dropped[start:end], at = bytes(end - start), end
    return Changes(plan, added, list(compress(old, is_dropped)))


class Parts:
    """A message whose `html` is a list of parts. A new socket starts from one with no message."""

    def __init__(self, message: dict[str, Any] | None = None) -> None:
        self._serial = 0
        self._parts: list[str] = []
        if message is not None:
            self._serial = next(_serials)
            # JSON has no line breaks of its own, so the reader can take these out again.
            json = as_json(message | {"html": None}).replace(b"},", b"},\n").decode()
            self._parts = [json, *message["html"]]
        self._after: dict[int, bytes] = {}
        """The frames that lead here, by the earlier message. Spectators can all share one."""

    def frame(self, old: "Parts", now: int) -> bytes:
        if old._serial not in self._after:
            parts = changes(old._parts, self._parts)
            was, is_now = _lines(parts.dropped), _lines(parts.added)
            lines = changes([*chain(*was)], [*chain(*is_now)])
            plans = as_json([parts.plan, lines.plan, [*map(len, is_now)]])
            # New lines are much like those they replace. No line that stays is let in, or a
            # stranger could try texts against a secret in it, and watch the size.
            known = b"".join(lines.dropped)[:-1][-_WINDOW:]
            added = _deflated(b"".join(lines.added)[:-1], known)
            self._after[old._serial] = pack("!I", len(plans)) + plans + added
        return pack("!q", now) + self._after[old._serial]


def _lines(parts: list[str]) -> list[list[bytes]]:
    """Gives each part's lines, all with their ends. `readlines` is much quicker than `split`."""
    return [BytesIO(part.encode() + b"\n").readlines() for part in parts]


def _deflated(data: bytes, known: bytes) -> bytes:
    # Setting up is most of the work, so the tables are no larger than the job.
    bits = min(max((len(known) + len(data)).bit_length() + 1, 9), zlib.MAX_WBITS)
    deflater = zlib.compressobj(3, wbits=-bits, memLevel=max(bits - 9, 1), zdict=known)
    return deflater.compress(data) + deflater.flush()
