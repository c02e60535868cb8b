"""Compares what a release said with what is said today."""

import re
from typing import NamedTuple

ABSENT = "<absent>"
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)")


class Difference(NamedTuple):
    path: str
    was: object
    now: object


def differences(was, now, path=""):
    """Yields each place at which two JSON values differ, with a path such as `players.0.name`."""
    if isinstance(was, list) and isinstance(now, list):
        was, now = dict(enumerate(was)), dict(enumerate(now))
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            inner = f"{path}.{key}" if path else str(key)
            yield from differences(was.get(key, ABSENT), now.get(key, ABSENT), inner)
    elif was != now or isinstance(was, bool) != isinstance(now, bool):
        yield Difference(path, was, now)
