"""Quiz night: the whole room answers each question at once, and a quick answer scores more."""

from pathlib import Path

from parlour import HOST, Anytime, Deal, Event, Game, Result, ask, flow, run_all, subset, until
from parlour.games.quiz.hidden import resample
from parlour.games.quiz.kinds import check_choice, check_text, given_by
from parlour.games.quiz.moves import (
    Answer,
    AnswerSeveral,
    AnswerTyped,
    Finish,
    HostMove,
    Next,
    Pass,
    Pause,
    PlayerMove,
    Resume,
    Reveal,
    Skip,
)
from parlour.games.quiz.questions import House, Options, Settings, from_starter_bank, menu, provide
from parlour.games.quiz.report import marks_of, report
from parlour.games.quiz.scoring import podium, points_on_offer, rank, score
from parlour.games.quiz.state import Phase, Quiz, Standing
from parlour.games.quiz.view import view
from parlour.games.trivia import shuffled

READY_SECONDS, REVEAL_SECONDS = 3, 10
CHARACTERS_READ_IN_A_SECOND, MOST_READING_SECONDS = 15, 30


class Asked(Event):
    number: int


class Revealed(Event, omit_defaults=True):
    number: int
    correct: int
    votes: list[int]
    also_correct: tuple[int, ...] = ()


class Skipped(Event):
    number: int


def setup(deal: Deal[Options, House]) -> Quiz:
    drawn = deal.house.questions or deal.rng.shuffled(from_starter_bank(deal.options))
    questions = tuple(shuffled(each, deal.rng) for each in drawn[: deal.options.questions])
    standings = dict.fromkeys(range(deal.seats), Standing())
    return Quiz(
        questions,
        deal.options.seconds,
        standings,
        deal.now,
        by_hand=deal.options.by_hand,
        is_from_a_set=deal.options.set is not None,
    )


@flow
async def play(quiz: Quiz) -> Result:
    for number in range(1, len(quiz.questions) + 1):
        quiz.number, quiz.answers = number, {}
        await show(quiz, "ready", READY_SECONDS).named("ready")

        quiz.begin("question", quiz.seconds_allowed)
        quiz.shown = number
        quiz.emit(Asked(number))
        await run_all("answers", quiz.seats_in_play, lambda seat: answer(quiz, seat), joiners=True)
        if quiz.cut_short == "skip":
            quiz.emit(Skipped(number))
            continue

        reveal(quiz)
        await show(quiz, "reveal", seconds_for_reveal(quiz)).named("reveal")
    return podium(quiz)


@flow
async def show(quiz: Quiz, phase: Phase, seconds: int | None) -> None:
    """With no `seconds`, the phase lasts until the host ends it."""
    quiz.begin(phase, seconds or 0)
    await until("shown", lambda: quiz.cut_short, timeout=seconds)


@flow
async def answer(quiz: Quiz, seat: int) -> None:
    """A pause or an absence withdraws the question. It comes back with the time that is left."""
    while not is_excused(quiz, seat):
        if is_held(quiz, seat):
            await until("resumed", lambda: not is_held(quiz, seat) or is_excused(quiz, seat))
            continue
        move: PlayerMove | None
        if quiz.question.typed:
            move = await ask_to_type(quiz, seat)
        elif quiz.question.also_correct:
            move = await ask_to_tick(quiz, seat)
        else:
            move = await ask(
                "answer",
                seat,
                Answer,
                options=lambda: map(Answer, range(len(quiz.question.answers))),
                check=lambda move: check_choice(quiz.question, move),
                timeout=quiz.time_left,
                unless=lambda: is_withdrawn(quiz, seat),
                secret=True,  # Or each answer would change what all the other phones are told.
            )
        if move is not None:
            quiz.answers[seat] = given_by(quiz.question, move, points_on_offer(quiz))
        if not is_held(quiz, seat):
            return


@flow
async def ask_to_tick(quiz: Quiz, seat: int) -> AnswerSeveral | None:
    return await ask(
        "answer_several",
        seat,
        AnswerSeveral,
        options=lambda: [AnswerSeveral(subset(range(len(quiz.question.answers)), least=1))],
        timeout=quiz.time_left,
        unless=lambda: is_withdrawn(quiz, seat),
        secret=True,
    )


@flow
async def ask_to_type(quiz: Quiz, seat: int) -> AnswerTyped | Pass | None:
    """Only a pass is listed. No client or bot sees the samples, which are for the check."""
    return await ask(
        "answer_typed",
        seat,
        AnswerTyped | Pass,
        options=lambda: [Pass()],
        check=lambda move: check_text(move.text) if isinstance(move, AnswerTyped) else True,
        sample=lambda: map(AnswerTyped, [quiz.question.answers[0], "No idea"]),
        timeout=quiz.time_left,
        unless=lambda: is_withdrawn(quiz, seat),
        secret=True,
    )


def is_withdrawn(quiz: Quiz, seat: int) -> bool:
    """Whether the seat is held or excused. It is spelt out, as each answer asks it of all."""
    return (
        quiz.paused_at is not None
        or quiz.cut_short is not None
        or seat in quiz.away
        or seat not in quiz.standings
    )


def is_held(quiz: Quiz, seat: int) -> bool:
    """Whether the seat cannot answer now, though it may later."""
    return quiz.is_paused or seat in quiz.away


def is_excused(quiz: Quiz, seat: int) -> bool:
    """Whether the question is over for the seat. Nobody waits for a player who is away."""
    if quiz.cut_short is not None or seat not in quiz.standings:
        return True
    return seat in quiz.away and not (quiz.still_to_answer and quiz.time_left)


def reveal(quiz: Quiz) -> None:
    score(quiz)
    question = quiz.question
    quiz.emit(Revealed(quiz.number, question.correct, quiz.votes, question.also_correct))
    quiz.emit(marks_of(quiz), to=HOST)


def seconds_for_reveal(quiz: Quiz) -> int | None:
    """A reveal lasts longer when there is an explanation to read."""
    reading = len(quiz.question.explanation) // CHARACTERS_READ_IN_A_SECOND
    return None if quiz.by_hand else REVEAL_SECONDS + min(reading, MOST_READING_SECONDS)


def open_to_host(quiz: Quiz, seat: int) -> list[HostMove]:
    onward: dict[Phase, list[HostMove]] = {"question": [Reveal(), Skip()], "reveal": [Next()]}
    moves = onward.get(quiz.phase, [])
    # Finishing takes a pause first, so that one stray press cannot end the night.
    return [Resume(), *moves, Finish()] if quiz.is_paused else [Pause(), *moves]


def is_open_to_host(quiz: Quiz, seat: int, move: HostMove) -> bool:
    return (Skip() if move == Skip(quiz.number) else move) in open_to_host(quiz, seat)


def run_the_room(quiz: Quiz, seat: int, move: HostMove) -> Result | None:
    match move:
        case Pause():
            quiz.paused_at = quiz.now
            quiz.clock.pause()
        case Resume():
            quiz.ends_at, quiz.paused_at = quiz.now + quiz.time_left, None
            quiz.clock.resume()
        case Reveal() | Next():
            quiz.cut_short = "next"
        case Skip():
            quiz.cut_short = "skip"
        case Finish():
            return podium(quiz)
    return None


def join(quiz: Quiz, seat: int) -> None:
    quiz.standings[seat] = Standing()


def away(quiz: Quiz, seat: int, is_away: bool) -> Result | None:
    """A player who leaves keeps their score and their place, and may come back."""
    quiz.note_away(seat, is_away)
    return podium(quiz) if quiz.is_deserted else None


def leave(quiz: Quiz, seat: int) -> Result | None:
    """A removed player's name and score go with them, since the name may be why they went."""
    del quiz.standings[seat]
    quiz.answers.pop(seat, None)
    quiz.note_away(seat, False)
    quiz.unseat(seat)
    if quiz.scored:
        rank(quiz)
    return podium(quiz) if quiz.is_deserted else None


game = Game(
    "quiz",
    seats=(1, 200),
    options=Options,
    house=House,
    setup=setup,
    play=play,
    view=view,
    anytime=[
        Anytime(HostMove, run_the_room, options=open_to_host, check=is_open_to_host, host=True)
    ],
    join=join,
    away=away,
    leave=leave,
    resign=lambda quiz, seat: leave(quiz, seat) or podium(quiz),
    chat=lambda quiz, seat: {} if quiz.phase == "question" else {"table": None},
    resample=resample,
    report=report,
    provider=provide,
    menu=menu,
    unmet=lambda quiz: quiz.unmet,
    settings=Settings,
    plugin=".sets.plugin:plugin",
    rated=False,
    title="Quiz night",
    blurb="A big screen, a room code and up to 200 phones. Be right, and be quick.",
    board=Path(__file__).with_name("board.html"),
)
