"""A preview plays one question by the real rules, and draws it with the real boards."""

import re
from datetime import timedelta
from typing import Any, Literal

from litestar import Response, get
from litestar.params import FromPath, FromQuery
from markupsafe import Markup
from msgspec.structs import replace

from parlour import Match
from parlour.games.quiz.moves import Answer, AnswerSeveral, AnswerTyped, PlayerMove
from parlour.games.quiz.questions import House
from parlour.games.quiz.rules import READY_SECONDS
from parlour.games.quiz.sets.access import own_set, path_of
from parlour.games.quiz.sets.quiz_set import Item, QuizSet
from parlour.games.quiz.sets.written import LETTERS, Written, answer_field
from parlour.games.quiz.state import Quiz
from parlour.games.trivia import Question
from parlour.games.trivia.limits import LONGEST_ANSWER, LONGEST_EXPLANATION, LONGEST_QUESTION
from parlour.plugin import Refused
from parlour.plugin.web import Request, look_up

Phase = Literal["question", "reveal"]

_NAMES = {0: "Ada", 1: "Bo", 2: "Cy"}
# A player's text cannot match this, since its quotes and brackets are escaped.
_ID_OR_SAYING = re.compile(r' id="[^"]*"| data-say(?=>)')


@get("/quiz/sets/{id:str}/preview", include_in_schema=False)
async def preview(
    request: Request,
    id: FromPath[str],
    question: FromQuery[str] = "",
    on: FromQuery[str] = "screen",
    phase: FromQuery[str] = "question",
) -> Response[str]:
    quiz_set = await own_set(request, id)
    if (item := quiz_set.item(question or next(iter(quiz_set.draft.parts), ""))) is None:
        raise Refused(404, "no_such_question", "This set has no such question.")
    is_screen, is_revealed = on != "phone", phase == "reveal"
    boards = _boards(request, quiz_set, item, is_screen)
    return await request.page(
        "quiz/preview.html",
        quiz=quiz_set,
        item=item,
        base=request.root + path_of(id),
        on="screen" if is_screen else "phone",
        phase="reveal" if is_revealed else "question",
        board=boards.get("reveal" if is_revealed else "question"),
        now=request.server.now(),
    )


def miniatures(request: Request, quiz_set: QuizSet, item: Item) -> dict[Phase, Markup]:
    """Gives the big screens that stand beside the editor.

    They share a page, so they lose their ids. They also keep quiet as the author types.
    """
    boards = _boards(request, quiz_set, item, is_screen=True)
    return {phase: Markup(_ID_OR_SAYING.sub("", each)) for phase, each in boards.items()}


def _boards(
    request: Request, quiz_set: QuizSet, item: Item, is_screen: bool
) -> dict[Phase, Markup]:
    """An unfinished question has no reveal, which could only show a made-up answer."""
    picture = f"{path_of(quiz_set.id)}/pictures/{item.picture.digest}" if item.picture else ""
    question = quiz_set.as_shown(_sketch(item.written) if item.to_do else item.written, picture)
    now, seat = request.server.now(), None if is_screen else 0
    dealt_at = now - timedelta(seconds=READY_SECONDS, milliseconds=1)
    match, _ = request.server.game.start(len(_NAMES), None, House((question,)), item.id, dealt_at)
    phases: dict[Phase, Match[Quiz]] = {"question": match.tick(now)[0]}
    if not item.to_do:
        phases["reveal"] = _answered(phases["question"])
    place: dict[str, Any] = {"number": item.number, "questions": len(quiz_set.items)}
    return {
        phase: request.draw_board(
            each, seat, _NAMES, screen=is_screen, view=each.view(seat) | place
        )
        for phase, each in phases.items()
    }


def _answered(match: Match[Quiz]) -> Match[Quiz]:
    """Two players answer rightly, a second apart, and the third does not."""
    question = match.state.question
    for seat in _NAMES:
        move = _move(question, is_right=seat < 2)
        match, _ = match.apply(seat, move, match.now + timedelta(seconds=1))
    return match


def _move(question: Question, is_right: bool) -> PlayerMove:
    right = question.right_answers
    if question.typed:
        return AnswerTyped(question.answers[0] if is_right else look_up("Something else"))
    wrong = next((at for at in range(len(question.answers)) if at not in right), right[0])
    picked = right if is_right else (wrong,)
    return AnswerSeveral([*picked]) if question.also_correct else Answer(picked[0])


def _sketch(written: Written) -> Written:
    """Fills the gaps in an unfinished question, so that it can be drawn as far as it goes."""
    answers = [each[:LONGEST_ANSWER] for each in written.choices.values()]
    answers += ["…"] * (2 - len(answers))
    slots = {answer_field(each): "".join(answers[at : at + 1]) for at, each in enumerate(LETTERS)}
    return replace(
        written,
        text=written.text[:LONGEST_QUESTION] or look_up("Your question"),
        explanation=written.explanation[:LONGEST_EXPLANATION],
        right="A",
        ticked=("A", "B"),
        truth="True",
        accepted=("…",),
        **slots,
    )
