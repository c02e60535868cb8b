"""What a phone and the big screen are shown."""

from parlour.games.quiz.state import Quiz


def view(quiz: Quiz, seat: int | None) -> dict[str, object]:
    """Another's answer or arrival changes nothing in a seat's view, so its phone is left alone."""
    question, phase = quiz.question, quiz.phase
    is_shown, is_revealed = phase in ("question", "reveal"), phase == "reveal"
    is_running = phase != "podium" and not quiz.is_paused
    shown: dict[str, object] = {
        "phase": phase,
        "number": quiz.number,
        "questions": len(quiz.questions),
        "scored": quiz.scored,
        "seconds": quiz.seconds,
        "paused": quiz.is_paused,
        "ends_at": quiz.ends_at if is_running else None,
        "category": None if phase == "podium" else question.category,
        "text": question.text if is_shown else None,
        "answers": question.answers if is_shown else (),
        "credit": question.credit if is_shown else None,
        "correct": question.correct if is_revealed else None,
        "votes": quiz.votes if is_revealed else None,
        "leaders": _leaders(quiz) if phase in ("reveal", "podium") else [],
    }
    if seat is None or seat not in quiz.standings:
        return shown | {"players": len(quiz.standings), "answered": len(quiz.answers)}
    given = quiz.answers.get(seat) if is_shown else None
    return shown | {"you": quiz.standings[seat], "choice": given and given.choice}


def _leaders(quiz: Quiz) -> list[dict[str, int | None]]:
    standings = ((seat, quiz.standings[seat]) for seat in quiz.leaders)
    return [
        {"seat": seat, "place": each.place, "score": each.score, "gained": each.gained}
        for seat, each in standings
    ]
