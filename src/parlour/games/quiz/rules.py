"""Quiz night: the whole room answers each question at once, and a quick answer scores more."""

from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace

from parlour import (
    Anytime,
    Deal,
    Event,
    Game,
    Move,
    Result,
    Rng,
    ask,
    flow,
    require,
    run_all,
    until,
)
from parlour.games.quiz.questions import House, Options, Settings, from_starter_bank, menu, provide
from parlour.games.quiz.state import Given, Phase, Quiz, Standing
from parlour.games.quiz.view import view
from parlour.games.trivia import shuffled, starter_questions

READY_SECONDS, REVEAL_SECONDS = 3, 10
FOR_BEING_RIGHT, FOR_SPEED = 500, 500
LEADERS = 8


class Answer(Move):
    choice: int


class Pause(Move):
    pass


class Resume(Move):
    pass


class Reveal(Move):
    """Closes the question now, and scores the answers that are in."""


class Skip(Move):
    """Throws the question out. Nobody scores, and its answer is not shown."""


class Next(Move):
    """Goes on from a reveal."""


class Finish(Move):
    """Goes to the podium, with the scores as they stand."""


HostMove = Pause | Resume | Reveal | Skip | Next | Finish


class Asked(Event):
    number: int


class Revealed(Event):
    number: int
    correct: int
    votes: list[int]


class Skipped(Event):
    number: int


def setup(deal: Deal[Options, House]) -> Quiz:
    drawn = deal.house.questions or deal.rng.shuffled(from_starter_bank(deal.options))
    questions = tuple(shuffled(each, deal.rng) for each in drawn[: deal.options.questions])
    standings = dict.fromkeys(range(deal.seats), Standing())
    return Quiz(questions, deal.options.seconds, standings, deal.now)


@flow
async def play(quiz: Quiz) -> Result:
    for number in range(1, len(quiz.questions) + 1):
        quiz.number, quiz.answers = number, {}
        await show(quiz, "ready", READY_SECONDS).named("ready")

        quiz.begin("question", quiz.seconds)
        quiz.shown = number
        quiz.emit(Asked(number))
        await run_all("answers", quiz.seats_in_play, lambda seat: answer(quiz, seat), joiners=True)
        if quiz.cut_short == "skip":
            quiz.emit(Skipped(number))
            continue

        score(quiz)
        quiz.emit(Revealed(number, quiz.question.correct, quiz.votes))
        await show(quiz, "reveal", REVEAL_SECONDS).named("reveal")
    return podium(quiz)


@flow
async def show(quiz: Quiz, phase: Phase, seconds: int) -> None:
    quiz.begin(phase, seconds)
    await until("shown", lambda: quiz.cut_short, timeout=seconds)


@flow
async def answer(quiz: Quiz, seat: int) -> None:
    """A pause withdraws the question, and it is asked again with the time that was left."""
    while not is_excused(quiz, seat):
        if quiz.is_paused:
            await until("resumed", lambda: not quiz.is_paused or is_excused(quiz, seat))
            continue
        move = await ask(
            "answer",
            seat,
            Answer,
            options=lambda: map(Answer, range(len(quiz.question.answers))),
            check=lambda move: check_choice(quiz, move),
            timeout=quiz.time_left,
            unless=lambda: quiz.is_paused or is_excused(quiz, seat),
            secret=True,  # Or each answer would change what all the other phones are told.
        )
        if move is not None:
            for_speed = FOR_SPEED * quiz.time_left // timedelta(seconds=quiz.seconds)
            quiz.answers[seat] = Given(move.choice, FOR_BEING_RIGHT + for_speed)
        if not quiz.is_paused:
            return


def is_excused(quiz: Quiz, seat: int) -> bool:
    return quiz.cut_short is not None or seat not in quiz.standings


def check_choice(quiz: Quiz, move: Answer) -> None:
    last = len(quiz.question.answers) - 1
    require(0 <= move.choice <= last, "bad_choice", f"The choice is a number from 0 to {last}.")


def score(quiz: Quiz) -> None:
    quiz.scored += 1
    for seat, was in quiz.standings.items():
        given = quiz.answers.get(seat)
        gained = given.points if given and given.choice == quiz.question.correct else 0
        quiz.standings[seat] = Standing(was.score + gained, gained, was.right + bool(gained))
    rank(quiz)


def rank(quiz: Quiz) -> None:
    """Those who are level share a place."""
    best_first = sorted(quiz.standings, key=lambda seat: -quiz.standings[seat].score)
    places: dict[int, int] = {}
    for place, seat in enumerate(best_first, 1):
        standing = quiz.standings[seat]
        quiz.standings[seat] = replace(standing, place=places.setdefault(standing.score, place))
    quiz.leaders = tuple(best_first[:LEADERS])


def podium(quiz: Quiz) -> Result:
    quiz.begin("podium", 0)
    rank(quiz)
    scores = {seat: each.score for seat, each in quiz.standings.items()}
    winners = [seat for seat, each in quiz.standings.items() if each.place == 1 and each.score]
    return Result(winners=winners, scores=scores)


def open_to_host(quiz: Quiz, seat: int) -> list[HostMove]:
    onward: dict[Phase, list[HostMove]] = {"question": [Reveal(), Skip()], "reveal": [Next()]}
    moves = onward.get(quiz.phase, [])
    # Finishing takes a pause first, so that one stray press cannot end the night.
    return [Resume(), *moves, Finish()] if quiz.is_paused else [Pause(), *moves]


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


def leave(quiz: Quiz, seat: int) -> Result | None:
    """Their name and score go with them, since the host may have removed them for the name."""
    del quiz.standings[seat]
    quiz.answers.pop(seat, None)
    quiz.unseat(seat)
    if quiz.scored:
        rank(quiz)
    return None if quiz.standings else podium(quiz)


def resample(quiz: Quiz, seat: int, rng: Rng) -> None:
    """Any answer could be right, the others could have given any, and anything could follow."""
    seen = [*quiz.questions[: quiz.number]]
    if quiz.phase == "ready":
        unseen = rng.choice([*starter_questions().values()])
        seen[-1] = replace(unseen, category=quiz.question.category)
    if quiz.phase != "reveal":
        count = len(seen[-1].answers)
        seen[-1] = replace(seen[-1], correct=rng.randrange(count))
        for other in sorted(quiz.answers.keys() - {seat}):
            quiz.answers[other] = replace(quiz.answers[other], choice=rng.randrange(count))
    later = rng.sample([*starter_questions().values()], len(quiz.questions) - len(seen))
    quiz.questions = (*seen, *(shuffled(each, rng) for each in later))


game = Game(
    "quiz",
    seats=(1, 200),
    options=Options,
    house=House,
    setup=setup,
    play=play,
    view=view,
    anytime=[Anytime(HostMove, run_the_room, options=open_to_host, host=True)],
    join=join,
    leave=leave,
    resign=lambda quiz, seat: leave(quiz, seat) or podium(quiz),
    chat=lambda quiz, seat: {} if quiz.phase == "question" else {"table": None},
    resample=resample,
    provider=provide,
    menu=menu,
    unmet=lambda quiz: [question.key for question in quiz.questions[quiz.shown :]],
    settings=Settings,
    rated=False,
    title="Quiz night",
    blurb="A big screen, a room code and up to 200 phones. Be right, and be quick.",
    board=Path(__file__).with_name("board.html"),
)
