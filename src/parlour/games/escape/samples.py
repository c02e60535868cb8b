"""Candidate moves, which the rules' checks then judge, and other rooms that a team might be in."""

from msgspec.structs import replace

from parlour import HOST, Rng
from parlour.games.escape.messages import Guess, Hint, Open, PushHint, Skip
from parlour.games.escape.room import Room, script_of
from parlour.puzzles import Puzzle, Status


def next_hints(room: Room, seat: int) -> list[Hint]:
    tiers = room.progress.tiers()
    return [Hint(each, tiers[each] + 1) for each in room.scenario.order()]


def next_pushes(room: Room, seat: int) -> list[PushHint]:
    return [PushHint(each.puzzle, each.tier) for each in next_hints(room, seat)]


def ways_through(room: Room, seat: int) -> list[Open | Skip]:
    return [kind(each) for each in room.scenario.order() for kind in (Open, Skip)]


def guesses(room: Room, seat: int) -> list[Guess]:
    """For tests, which must be able to finish. No client or bot is given samples."""
    return [
        Guess(puzzle.id, text)
        for puzzle in room.scenario.puzzles
        for text in (puzzle.answers[0], "open sesame", "?")
    ]


def resample(room: Room, seat: int, rng: Rng) -> None:
    """Rewrites all that the team has not been shown."""
    if seat == HOST:
        return

    def noise() -> str:
        return f"secret {rng.randrange(10**12)}"

    def disguised(puzzle: Puzzle) -> Puzzle:
        seen = room.progress.tier(puzzle.id)
        unseen = (replace(hint, text=noise()) for hint in puzzle.hints[seen:])
        hints = (*puzzle.hints[:seen], *unseen)
        puzzle = replace(puzzle, answers=(noise(),), partials={}, hints=hints)
        locked = room.engine.status(room.progress, puzzle.id) is Status.LOCKED
        hidden = locked or room.phase == "waiting"
        return replace(puzzle, title=noise(), body=noise()) if hidden else puzzle

    scenario = room.scenario
    ending = scenario.ending if room.phase == "escaped" else noise()
    puzzles = tuple(map(disguised, scenario.puzzles))
    room.script = script_of(replace(scenario, puzzles=puzzles, ending=ending))
    room.attempts = tuple(
        each if each.outcome == "wrong" else replace(each, text=noise()) for each in room.attempts
    )
