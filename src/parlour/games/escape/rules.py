"""A team against a scenario and the clock. `parlour.puzzles` rules on the puzzles themselves."""

from collections.abc import Callable
from math import ceil, inf
from typing import TypeVar

from parlour import HOST, Anytime, Game, IllegalMove, Result, Text, Verdict, flow, require, until
from parlour.games.escape import samples, timed_hints
from parlour.games.escape.messages import (
    AddTime,
    End,
    Guess,
    Guessed,
    Hint,
    Hinted,
    Open,
    Opened,
    Pause,
    PushHint,
    Resume,
    Said,
    Say,
    Skip,
    Skipped,
    Start,
    TimeAdded,
    Typed,
)
from parlour.games.escape.room import TEAM, TEAM_ID, Attempt, House, Note, Room, setup
from parlour.games.escape.settings import EscapeSettings
from parlour.games.escape.view import view
from parlour.puzzles import MAX_ANSWER_LENGTH, InvalidAnswer, PuzzleRefused, Step

T = TypeVar("T")

KEPT_ATTEMPTS = 20
KEPT_NOTES, KEPT_NOTES_LONG = 10, 50


@flow
async def play(room: Room) -> Result:
    await until("briefing", lambda: room.phase != "waiting")
    if timed_hints.has_any(room):
        await play_with_timed_hints(room)
    else:
        await until("escape", lambda: room.completed, timeout=room.time_limit)
    if room.completed:
        room.enter("escaped")
        return Result(winners=[TEAM])
    room.enter("out_of_time")
    return Result(winners=[])


@flow
async def play_with_timed_hints(room: Room) -> None:
    while not room.completed:
        timed_hints.give_what_is_due(room)
        woken = await wait_for_a_change(room, timed_hints.schedule_of(room))
        if not woken and room.played.total_seconds() >= (room.time_limit or inf):
            return


@flow
async def wait_for_a_change(room: Room, schedule: tuple[int, int, int, str]) -> bool:
    return await until(
        "hint",
        lambda: timed_hints.schedule_of(room) != schedule,
        timeout=timed_hints.time_to_wait(room),
    )


# The team's moves.


def may_guess(room: Room, seat: int, move: Guess) -> Verdict:
    require_running(room)
    consult(lambda: room.engine.require_open(room.progress, move.puzzle))
    if wait := room.engine.retry_after(move.puzzle, team=TEAM_ID, now=room.now):
        seconds = ceil(wait.total_seconds())
        return "throttled", Text.plural(
            "Too many guesses at this puzzle. You may try again in {n} second.",
            "Too many guesses at this puzzle. You may try again in {n} seconds.",
            seconds,
        )
    return True


def guess(room: Room, seat: int, move: Guess) -> None:
    message: str | None
    try:
        result = room.engine.guess(
            room.progress, move.puzzle, move.text, team=TEAM_ID, now=room.now
        )
    except InvalidAnswer as error:
        # A move and not a refusal, since it has spent an attempt.
        step, outcome, message = Step(room.progress), "invalid", str(error)
    else:
        step, outcome, message = result, result.outcome.value, result.message
    text = storable(move.text[:MAX_ANSWER_LENGTH])
    attempt = Attempt(move.puzzle, text, outcome, message, room.now)
    room.attempts = worth_keeping(room, (*room.attempts, attempt))
    room.emit(Guessed(move.puzzle, outcome, message))
    room.emit(Typed(move.puzzle, text), to=HOST)
    advance(room, step)


def worth_keeping(room: Room, attempts: tuple[Attempt, ...]) -> tuple[Attempt, ...]:
    """The latest, and from before them one near miss for each reply that is still of use."""
    near_misses = {
        (each.puzzle, each.message): each
        for each in attempts[:-KEPT_ATTEMPTS]
        if room.long_memory
        and each.outcome == "partial"
        and each.puzzle not in room.progress.solved
    }
    return (*near_misses.values(), *attempts[-KEPT_ATTEMPTS:])


def may_hint(room: Room, seat: int, move: Hint | PushHint) -> Verdict:
    if seat == HOST:
        require_started(room)
    else:
        require_running(room)
    consult(lambda: room.engine.require_open(room.progress, move.puzzle))
    if move.tier > room.progress.tier(move.puzzle):
        following = consult(lambda: room.engine.hint(room.progress, move.puzzle, now=room.now))
        require(move.tier == following.tier, "hint_out_of_order", "Hints come one at a time.")
        may_ask = seat == HOST or timed_hints.can_be_asked_for(following.hint)
        require(may_ask, "hint_not_due", "That hint will appear by itself.")
    return True


def hint(room: Room, seat: int, move: Hint | PushHint) -> None:
    if move.tier <= room.progress.tier(move.puzzle):
        return  # Someone asked first, and the team has this hint already.
    result = room.engine.hint(room.progress, move.puzzle, now=room.now, pushed=seat == HOST)
    penalty = 0 if result.pushed else result.hint.penalty  # The team did not ask for a pushed one.
    room.progress = result.progress
    room.penalty += penalty
    room.emit(Hinted(move.puzzle, result.tier, result.hint.text, penalty, result.pushed))


# The host's moves.


def may_let_through(room: Room, seat: int, move: Open | Skip) -> Verdict:
    require_started(room)
    if isinstance(move, Open):
        consult(lambda: room.engine.open(room.progress, move.puzzle, now=room.now))
    else:
        consult(lambda: room.engine.require_open(room.progress, move.puzzle))
    return True


def let_through(room: Room, seat: int, move: Open | Skip) -> None:
    if isinstance(move, Open):
        advance(room, room.engine.open(room.progress, move.puzzle, now=room.now))
    else:
        room.emit(Skipped(move.puzzle))
        advance(room, room.engine.skip(room.progress, move.puzzle, now=room.now))


def may_say(room: Room, seat: int, move: Say) -> Verdict:
    return bool(move.text.strip()) or ("empty_message", Text("Write a message first."))


def say(room: Room, seat: int, move: Say) -> None:
    text = storable(move.text.strip())
    kept = KEPT_NOTES_LONG if room.long_memory else KEPT_NOTES
    room.notes = (*room.notes, Note(text, room.now))[-kept:]
    room.emit(Said(text))


def may_switch(room: Room, seat: int, move: Start | Pause | Resume) -> Verdict:
    match move:
        case Start():
            return room.phase == "waiting" or (
                "already_started",
                Text("The game has started already."),
            )
        case Pause():
            return room.phase == "playing" or ("not_running", Text("The clock is not running."))
        case Resume():
            return room.phase == "paused" or ("not_paused", Text("The game is not paused."))


def switch(room: Room, seat: int, move: Start | Pause | Resume) -> None:
    if isinstance(move, Pause):
        room.clock.pause()
        room.enter("paused")
    else:
        room.clock.resume()
        room.enter("playing")


def may_add_time(room: Room, seat: int, move: AddTime) -> Verdict:
    return room.time_limit is not None or (
        "no_time_limit",
        Text("This scenario has no time limit."),
    )


def add_time(room: Room, seat: int, move: AddTime) -> None:
    room.added += move.seconds
    room.clock.extend(move.seconds)
    room.emit(TimeAdded(move.seconds))


def end(room: Room, seat: int, move: End | None = None) -> Result:
    room.enter("ended")
    return Result(winners=[])


# What they share.


def require_started(room: Room) -> None:
    require(room.phase != "waiting", "not_started", "The host has not started the game yet.")


def require_running(room: Room) -> None:
    """Or a pause would be free time to play in."""
    require_started(room)
    require(room.phase != "paused", "paused", "The host has paused the game.")


def consult(question: Callable[[], T]) -> T:
    """Asks the library, and refuses the move in the library's own words."""
    try:
        return question()
    except PuzzleRefused as refusal:
        raise IllegalMove(refusal.code, refusal.message) from None


def advance(room: Room, step: Step) -> None:
    if len(step.progress.solved) > len(room.progress.solved):
        room.last_solve = room.played
    room.progress = step.progress
    if step.opened:
        room.emit(Opened(step.opened))


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()


game = Game(
    "escape",
    seats=1,
    setup=setup,
    play=play,
    view=view,
    house=House,
    settings=EscapeSettings,
    anytime=[
        Anytime(Guess, guess, check=may_guess, sample=samples.guesses),
        Anytime(Hint, hint, check=may_hint, options=samples.next_hints),
        Anytime(PushHint, hint, check=may_hint, options=samples.next_pushes, host=True),
        Anytime(
            Open | Skip,
            let_through,
            check=may_let_through,
            options=samples.ways_through,
            host=True,
        ),
        Anytime(Say, say, check=may_say, sample=lambda room, seat: [Say("Hello")], host=True),
        Anytime(
            Start | Pause | Resume,
            switch,
            check=may_switch,
            options=lambda room, seat: [Start(), Pause(), Resume()],
            host=True,
        ),
        Anytime(AddTime, add_time, check=may_add_time, sample=lambda *_: [AddTime(60)], host=True),
        Anytime(End, end, host=True),
    ],
    resign=end,
    resample=samples.resample,
    spectators=False,
    listed=False,
    title="Escape room",
    blurb="Write your own puzzles, and run them for twenty teams tonight.",
    plugin=".web.plugin:plugin",
)
