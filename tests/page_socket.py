"""Reads a page's socket as `static/changes.js` does, for those that are no browser."""

import json
import zlib
from itertools import islice
from struct import unpack_from

PAGE_FLAGS = "parts&changes&viewless"
"""What a browser asks for. Earlier commits know `parts` as `changes`."""


class PageReader:
    """For one socket. Call it with each of its messages, in order."""

    def __init__(self):
        self._parts = []
        self.added = ""
        """All the text that the last binary message brought."""

    def __call__(self, data):
        if isinstance(data, str):
            return json.loads(data)
        added_at = 12 + unpack_from("!I", data, 8)[0]
        plans = data[12:added_at]
        # The benchmarks also measure earlier commits. Those deflate the plans, and cut a page at
        # its blank lines.
        gap = "" if plans.startswith(b"[[") else "\n\n"
        part_plan, line_plan, *lengths = json.loads(_inflated(plans, b"") if gap else plans)
        part_runs, line_runs = _runs(part_plan), _runs(line_plan)
        lines = (gap or "\n").join(_dropped(self._parts, part_runs)).split("\n")
        known = "\n".join(_dropped(lines, line_runs)).encode()
        self.added = _inflated(data[added_at:], known[-(2**15) :])
        lines = iter(_rebuilt(lines, line_runs, self.added.split("\n")))
        if lengths:
            added = ["\n".join(islice(lines, count)) for count in lengths[0]]
        else:
            added = "\n".join(lines).split(gap)
        self._parts = _rebuilt(self._parts, part_runs, added)
        message, *html = self._parts
        return json.loads(message.replace("\n", "")) | {"html": gap.join(html)}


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
