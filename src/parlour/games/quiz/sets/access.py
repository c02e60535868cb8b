"""Finds the set that a request names. To anyone but its maker, a set does not exist."""

from urllib.parse import quote

from parlour.games.quiz.sets.quiz_set import NO_SUCH_SET, QuizSet
from parlour.plugin import Refused
from parlour.plugin.web import Request


async def own_set(request: Request, id: str, *, even_deleted: bool = False) -> QuizSet:
    """A table's options show a set's id to the room, so the id alone must open nothing."""
    holder = await request.holder()
    try:
        return QuizSet(await request.server.drafts.get(id, holder, even_deleted=even_deleted))
    except Refused as refusal:
        if refusal.code not in ("no_such_draft", "not_the_author"):
            raise
        raise Refused(404, "no_such_set", NO_SUCH_SET) from None


def path_of(id: str, question: str = "") -> str:
    """Gives the path of a set's page, or of one question's."""
    return f"/quiz/sets/{id}" + (f"?question={quote(question)}" if question else "")
