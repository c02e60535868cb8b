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


def due_at(room: Room, puzzle: Puzzle, tier: int) -> timedelta | None:
    """The time played at which an open puzzle that has shown `tier` hints next gives one away."""
    if puzzle.id not in room.opened_at or puzzle.id in room.progress.solved:
        return None
    waits = [hint.after for hint in puzzle.hints[tier:] if hint.after is not None]
    return room.opened_at[puzzle.id] + timedelta(seconds=min(waits)) if waits else None


def give_what_is_due(room: Room) -> None:
    """Hints keep their order, so one that is due brings those before it."""
    engine, played, tiers = room.engine, room.played, room.progress.tiers()
    reached: dict[str, int] = {}
    for puzzle in engine.scenario.puzzles:
        if engine.status(room.progress, puzzle.id) is Status.OPEN:
            room.opened_at.setdefault(puzzle.id, played)
        tier = tiers[puzzle.id]
        while (due := due_at(room, puzzle, tier)) is not None and due <= played:
            text = puzzle.hints[tier].text
            reached[puzzle.id] = tier = tier + 1
            room.emit(Hinted(puzzle.id, tier, text, 0, pushed=True, timed=True))
    if reached:
        room.progress = engine.push_hints(room.progress, reached, now=room.now)


def time_to_wait(room: Room) -> timedelta | None:
    """Until the next hint or the time limit. None while the clock stands."""
    tiers = room.progress.tiers()
    dues = (due_at(room, each, tiers[each.id]) for each in room.scenario.puzzles)
    moments = [due for due in dues if due is not None]
    if room.time_limit is not None:
        moments.append(timedelta(seconds=room.time_limit))
    return min(moments) - room.played if moments and room.phase == "playing" else None


def schedule_of(room: Room) -> tuple[int, int, int, str]:
    """Changes whenever something may fall due sooner or later than it did."""
    return len(room.progress.solved), len(room.progress.opened), room.added, room.phase
