"""Hints that appear by themselves. Their time is the team's, so a pause stops it."""

from datetime import timedelta

from parlour.games.escape.messages import Hinted
from parlour.games.escape.room import Room
from parlour.puzzles import Hint, Puzzle, Status


def has_any(room: Room) -> bool:
    return any(hint.after is not None for each in room.scenario.puzzles for hint in each.hints)


def can_be_asked_for(hint: Hint) -> bool:
    """A timed hint can be had early only at a price, or nobody would wait for it."""
    return hint.after is None or hint.penalty > 0


def due_at(room: Room, puzzle: Puzzle) -> timedelta | None:
    """The time played at which an open puzzle next gives a hint away."""
    unseen = puzzle.hints[room.progress.tier(puzzle.id) :]
    waits = [hint.after for hint in unseen if hint.after is not None]
    if not waits or puzzle.id not in room.opened_at or puzzle.id in room.progress.solved:
        return None
    return room.opened_at[puzzle.id] + timedelta(seconds=min(waits))


def give_what_is_due(room: Room) -> None:
    """Hints keep their order, so one that is due brings those before it."""
    for puzzle in room.scenario.puzzles:
        if room.engine.status(room.progress, puzzle.id) is Status.OPEN:
            room.opened_at.setdefault(puzzle.id, room.played)
        while (due := due_at(room, puzzle)) is not None and due <= room.played:
            result = room.engine.hint(room.progress, puzzle.id, now=room.now, pushed=True)
            room.progress = result.progress
            room.emit(Hinted(puzzle.id, result.tier, result.hint.text, 0, pushed=True, timed=True))


def time_to_wait(room: Room) -> timedelta | None:
    """Until the next hint or the time limit. None while the clock stands."""
    moments = [due for each in room.scenario.puzzles if (due := due_at(room, each)) is not None]
    if room.time_limit is not None:
        moments.append(timedelta(seconds=room.time_limit))
    return min(moments) - room.played if moments and room.phase == "playing" else None


def schedule_of(room: Room) -> tuple[int, int, int, str]:
    """Changes whenever something may fall due sooner or later than it did."""
    return len(room.progress.solved), len(room.progress.opened), room.added, room.phase
