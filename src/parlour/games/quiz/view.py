"""The view is what a phone or the big screen is shown."""

from parlour.games.quiz.kinds import kind_of, marked
from parlour.games.quiz.state import Quiz
from parlour.games.trivia import Question
from parlour.puzzles import MAX_ANSWER_LENGTH

_NOT_YET_ASKED: dict[str, object] = {
    **dict.fromkeys(("kind", "text", "credit", "picture", "longest")),
    "answers": (),
    "order": (),
    "lettered": False,
}
_NOT_YET_REVEALED = dict.fromkeys(("correct", "right_answers", "votes", "tally", "explanation"))


def view(quiz: Quiz, seat: int | None) -> dict[str, object]:
    """Another's answer or arrival changes nothing in a seat's view, so its phone is left alone."""
    question, phase = quiz.question, quiz.phase
    is_shown, is_revealed = phase in ("question", "reveal"), phase == "reveal"
    is_running = phase != "podium" and not quiz.is_paused and not (is_revealed and quiz.by_hand)
    shown: dict[str, object] = {
        "phase": phase,
        "number": quiz.number,
        "questions": len(quiz.questions),
        "scored": quiz.scored,
        "seconds": quiz.seconds_allowed,
        "paused": quiz.is_paused,
        "by_hand": quiz.by_hand,
        "ends_at": quiz.ends_at if is_running else None,
        "category": None if phase == "podium" else question.category,
        "weight": None if phase == "podium" else question.weight,
        **(_as_asked(question) if is_shown else _NOT_YET_ASKED),
        **(_as_revealed(quiz) if is_revealed else _NOT_YET_REVEALED),
        "leaders": _leaders(quiz) if phase in ("reveal", "podium") else [],
    }
    if seat is None or seat not in quiz.standings:
        players = len(quiz.answers) + quiz.still_to_answer
        return shown | {"players": players, "answered": len(quiz.answers)}
    given = quiz.answers.get(seat) if is_shown else None
    return shown | {
        "you": quiz.standings[seat],
        "has_answered": given is not None,
        "choice": given and given.choice,
        "picked": given.picked if given else (),
        "typed": given.typed if given else "",
        "mark": marked(question, given)[0] if is_revealed else None,
    }


def _as_asked(question: Question) -> dict[str, object]:
    kind, picture = kind_of(question), None
    if question.picture:
        picture = {"path": question.picture, "description": question.picture_description}
    # A typed question has only right answers, so they wait for the reveal.
    answers = () if question.typed else question.answers
    is_back_to_front = kind == "true_or_false" and answers[0].lower() == "false"
    # An import writes the labels into answers that speak of one another. They need no second set.
    has_labels = all(each[1:3] == ") " for each in answers)
    return {
        "kind": kind,
        "text": question.text,
        "credit": question.credit,
        "picture": picture,
        "longest": MAX_ANSWER_LENGTH if question.typed else None,
        "answers": answers,
        "order": (1, 0) if is_back_to_front else tuple(range(len(answers))),
        "lettered": question.keeps_order and kind in ("one", "several") and not has_labels,
    }


def _as_revealed(quiz: Quiz) -> dict[str, object]:
    question, tally = quiz.question, None
    right = question.right_answers
    if question.typed:
        right = tuple(range(len(question.answers)))
        verdicts = [given.is_accepted for given in quiz.answers.values() if given.typed]
        tally = {"right": verdicts.count(True), "wrong": verdicts.count(False)}
    return {
        "answers": question.answers,
        "correct": question.correct,
        "right_answers": right,
        "votes": quiz.votes,
        "tally": tally,
        "explanation": question.explanation or None,
    }


def _leaders(quiz: Quiz) -> list[dict[str, int | None]]:
    standings = ((seat, quiz.standings[seat]) for seat in quiz.leaders)
    return [
        {"seat": seat, "place": each.place, "score": each.score, "gained": each.gained}
        for seat, each in standings
    ]
