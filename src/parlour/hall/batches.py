"""Chooses the commands that are committed together."""

from collections import deque

from parlour.hall.commands import Command

_LARGEST = 128
"""A larger one would save little on syncs, and hold up the event loop."""
_LONGEST_CHAIN = 48
"""A busy match commits after this many moves, so that those who watch see it move smoothly."""


def take_batch(queue: deque[Command]) -> dict[str, list[Command]]:
    """By match. What must wait for a later batch stays at the front, in its order."""
    batch: dict[str, list[Command]] = {}
    later = []
    closed = set()
    for _ in range(min(len(queue), _LARGEST)):
        command = queue.popleft()
        if command.match_id in closed or (command.alone and command.match_id in batch):
            later.append(command)
            closed.add(command.match_id)
            continue
        chain = batch.setdefault(command.match_id, [])
        chain.append(command)
        if command.alone or len(chain) == _LONGEST_CHAIN:
            closed.add(command.match_id)
    queue.extendleft(reversed(later))
    return batch
