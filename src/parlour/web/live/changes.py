"""What a page is sent in place of a whole message: the parts that differ from its last one.

`static/changes.js` reads it. A message is cut into blocks: its JSON, and its HTML at each blank
line. A frame is the time, two plans and the new lines. One plan deals old and new blocks together.
The other makes those new blocks, from the lines of the dropped ones and the new lines.
"""

import zlib
from itertools import chain, compress, count, repeat
from operator import ne
from struct import pack
from typing import Any, NamedTuple

from parlour.engine import as_json

_WINDOW = 2**15
_serials = count(1)


class Changes(NamedTuple):
    plan: list[int]
    """A list of triples. Each says how many old parts to skip, to keep, and then how many to add.

    A negative skip goes backwards.
    """
    added: list[bytes]
    dropped: list[bytes]


def changes(old: list[bytes], new: list[bytes]) -> Changes:
    """Finds a way to make `new` from `old`. It takes linear time, so it may miss the shortest."""
    # Comparing is quicker than hashing, so parts that have not moved are left out.
    has_moved = chain(map(ne, old, new), repeat(True))
    places = dict(compress(zip(old, count()), has_moved))
    ended: list[bytes | None] = [*old, None]
    runs: list[tuple[int, int, int]] = []
    added: list[bytes] = []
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
    """A message with HTML, cut into blocks. A new socket starts from one with no message."""

    def __init__(self, message: dict[str, Any] | None = None) -> None:
        self._serial = 0
        self._blocks: list[bytes] = []
        if message is not None:
            self._serial = next(_serials)
            # JSON has no line breaks of its own, so the reader can take these out again.
            json = as_json(message | {"html": None}).replace(b"},", b"},\n")
            self._blocks = [json, *message["html"].encode().split(b"\n\n")]
        self._after: dict[int, bytes] = {}
        """The frames that lead here, by the earlier message. Spectators can all share one."""

    def frame(self, old: "Parts", now: int) -> bytes:
        if old._serial not in self._after:
            blocks = changes(old._blocks, self._blocks)
            lines = changes(_lines(blocks.dropped), _lines(blocks.added))
            plans = _deflated(as_json([blocks.plan, lines.plan]))
            # New lines are much like those they replace. No line that stays is let in, or a
            # stranger could try texts against a secret in it, and watch the size.
            added = _deflated(b"\n".join(lines.added), b"\n".join(lines.dropped)[-_WINDOW:])
            self._after[old._serial] = pack("!I", len(plans)) + plans + added
        return pack("!q", now) + self._after[old._serial]


def _lines(blocks: list[bytes]) -> list[bytes]:
    return b"\n\n".join(blocks).split(b"\n")


def _deflated(data: bytes, known: bytes = b"") -> bytes:
    # Setting up is most of the work, so the tables are no larger than the job.
    bits = min(max((len(known) + len(data)).bit_length() + 1, 9), zlib.MAX_WBITS)
    deflater = zlib.compressobj(3, wbits=-bits, memLevel=max(bits - 9, 1), zdict=known)
    return deflater.compress(data) + deflater.flush()
