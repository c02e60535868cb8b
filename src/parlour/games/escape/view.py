"""What the team sees, and the little more that its host does."""

from datetime import timedelta
from typing import Any

from parlour import HOST
from parlour.games.escape import timed_hints
from parlour.games.escape.room import TEAM_ID, Attempt, Room
from parlour.puzzles import PuzzleEngine, Status


def view(room: Room, seat: int) -> dict[str, Any]:
    engine = room.engine
    scenario, seen = engine.scenario, engine.view(room.progress)
    # Or whoever opened the link first would have a head start.
    puzzles = [] if room.phase == "waiting" and seat != HOST else seen["puzzles"]
    return {
        **seen,
        "puzzles": [_puzzle(room, engine, each, seat) for each in puzzles],
        "title": scenario.title or scenario.id,
        "intro": scenario.intro,
        "ending": scenario.ending if room.phase == "escaped" else "",
        "phase": room.phase,
        "clock": _clock(room),
        "attempts": [_attempt(each, seat) for each in room.attempts],
        "messages": room.notes,
    }


def _puzzle(room: Room, engine: PuzzleEngine, seen: dict[str, Any], seat: int) -> dict[str, Any]:
    puzzle, solve = engine.scenario.puzzle(seen["id"]), room.progress.solved.get(seen["id"])
    is_open, tier = seen["status"] == Status.OPEN, len(seen["hints"])
    wait = engine.retry_after(puzzle.id, team=TEAM_ID, now=room.now) if is_open else None
    following = puzzle.hints[tier] if is_open and seen["hints_left"] else None
    due = timed_hints.due_at(room, puzzle, tier)
    return {
        **seen,
        # As a datetime, which the server turns from match time into wall time.
        "solved_at": solve.at if solve else None,
        "body": "" if seen["status"] == Status.LOCKED or seat == HOST else puzzle.body,
        "manual": seat == HOST and puzzle.unlock.manual,
        "next_hint": following.text if following and seat == HOST else None,
        "next_penalty": following.penalty if following else None,
        "may_ask": following is not None and timed_hints.can_be_asked_for(following),
        "hint_in": None if due is None else (due - room.played).total_seconds(),
        "hint_at": room.now + due - room.played if due and room.running_since else None,
        "retry_at": room.now + wait if wait else None,
    }


def _clock(room: Room) -> dict[str, Any]:
    since, limit = room.running_since, room.time_limit
    zero = since - room.banked if since else None
    return {
        "played": room.played.total_seconds(),
        "zero": zero,
        "limit": limit,
        "deadline": zero + timedelta(seconds=limit) if zero and limit else None,
        "penalty": room.penalty,
        "last_solve": room.last_solve.total_seconds(),
    }


def _attempt(attempt: Attempt, seat: int) -> dict[str, Any]:
    # A guess that is right, or nearly, spells out part of the key.
    shown = seat == HOST or attempt.outcome == "wrong"
    return {
        "puzzle": attempt.puzzle,
        "text": attempt.text if shown else None,
        "outcome": attempt.outcome,
        "message": attempt.message,
        "at": attempt.at,
    }
