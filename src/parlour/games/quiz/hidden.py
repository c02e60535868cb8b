"""`resample` says what a player cannot know. Bots guess by it, and leaks are found by it."""

from msgspec.structs import replace

from parlour import Rng
from parlour.games.quiz.kinds import given_by
from parlour.games.quiz.moves import Answer, AnswerSeveral, AnswerTyped, PlayerMove
from parlour.games.quiz.state import Quiz
from parlour.games.trivia import Question, shuffled, starter_questions


def resample(quiz: Quiz, seat: int, rng: Rng) -> None:
    """Any answer could be right, the others could have given any, and anything could follow."""
    question, bank = quiz.question, [*starter_questions().values()]
    if quiz.phase == "ready":
        told = {name: getattr(question, name) for name in ("category", "seconds", "weight")}
        question = replace(shuffled(rng.choice(bank), rng), **told)
    elif quiz.phase != "reveal":
        question = _with_another_answer(question, rng.choice(bank), rng)

    for other, given in sorted(quiz.answers.items()):
        if other != seat and quiz.phase != "reveal":
            quiz.answers[other] = given_by(question, _any_move(question, rng), given.points)
        elif given.typed:
            # A reveal tells how many were right, but never what another player typed.
            alike = rng.choice(question.answers) if given.is_accepted else _any_words(rng)
            typed = given.typed if other == seat else alike
            quiz.answers[other] = given_by(question, AnswerTyped(typed), given.points)

    later = [rng.choice(bank) for _ in quiz.questions[quiz.number :]]
    earlier = quiz.questions[: quiz.number - 1]
    quiz.questions = (*earlier, question, *(shuffled(each, rng) for each in later))


def _with_another_answer(question: Question, other: Question, rng: Rng) -> Question:
    """This gives a question that looks the same until its reveal, borrowing words from `other`."""
    question = replace(question, explanation=rng.choice(["", other.text]))
    if question.typed:
        return replace(question, answers=other.answers[:1], correct=0, also_correct=())
    count = len(question.answers)
    first, *rest = rng.sample(range(count), rng.randint(2, count) if question.also_correct else 1)
    return replace(question, correct=first, also_correct=tuple(rest))


def _any_move(question: Question, rng: Rng) -> PlayerMove:
    count = len(question.answers)
    if question.typed:
        return AnswerTyped(rng.choice([*question.answers, _any_words(rng)]))
    if question.also_correct:
        return AnswerSeveral(rng.sample(range(count), rng.randint(1, count)))
    return Answer(rng.randrange(count))


def _any_words(rng: Rng) -> str:
    return f"Guess {rng.randrange(1000)}"
