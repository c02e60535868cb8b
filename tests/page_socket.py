"""Reads a page's socket as `static/changes.js` does, for those that are no browser."""

import json
import zlib
from struct import unpack_from


class PageReader:
    """For one socket. Call it with each of its messages, in order."""

    def __init__(self):
        self._blocks = []
        self.added = ""
        """All the text that the last binary message brought."""

    def __call__(self, data):
        if isinstance(data, str):
            return json.loads(data)
        added_at = 12 + unpack_from("!I", data, 8)[0]
        block_runs, line_runs = map(_runs, json.loads(_inflated(data[12:added_at], b"")))
        lines = "\n\n".join(_dropped(self._blocks, block_runs)).split("\n")
        known = "\n".join(_dropped(lines, line_runs)).encode()
        self.added = _inflated(data[added_at:], known[-(2**15) :])
        lines = _rebuilt(lines, line_runs, self.added.split("\n"))
        self._blocks = _rebuilt(self._blocks, block_runs, "\n".join(lines).split("\n\n"))
        message, *html = self._blocks
        return json.loads(message.replace("\n", "")) | {"html": "\n\n".join(html)}


def _inflated(data, known):
    return zlib.decompressobj(-zlib.MAX_WBITS, known).decompress(data).decode()


def _runs(plan):
    runs, end = [], 0
    for skipped, kept, adding in zip(plan[::3], plan[1::3], plan[2::3], strict=True):
        start, end = end + skipped, end + skipped + kept
        runs.append((start, end, adding))
    return runs


def _dropped(old, runs):
    kept = set().union(*(range(start, end) for start, end, _ in runs))
    return [part for at, part in enumerate(old) if at not in kept]


def _rebuilt(old, runs, added):
    parts, taken = [], 0
    for start, end, adding in runs:
        parts += old[start:end] + added[taken : taken + adding]
        taken += adding
    return parts
