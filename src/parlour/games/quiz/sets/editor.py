"""These pages edit a set. One shows the whole set, and each question has its own."""

import secrets
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from parlour import Text
from parlour.games.quiz.sets import forms
from parlour.games.quiz.sets.access import own_set, path_of
from parlour.games.quiz.sets.preview import miniatures
from parlour.games.quiz.sets.quiz_set import MOST_QUESTIONS
from parlour.games.quiz.sets.reading import check_pictures
from parlour.games.quiz.sets.sheets import download
from parlour.games.quiz.sets.written import LETTERS, Written
from parlour.plugin import Draft, Refused
from parlour.plugin.web import LARGEST_EDIT, Request, edit_draft


@get("")
async def show(request: Request, id: FromPath[str], question: FromQuery[str] = "") -> Response[Any]:
    quiz_set = await own_set(request, id)
    item = quiz_set.item(question)
    if question and item is None:
        raise Refused(404, "no_such_question", "This set has no such question any more.")
    offer = quiz_set.draft.fields.get("offer")
    return await request.page(
        "quiz/editor.html",
        quiz=quiz_set,
        item=item,
        base=request.root + path_of(id),
        boards=item and miniatures(request, quiz_set, item),
        offer=offer and request.link(f"/quiz/copies/{id}/{offer}"),
        is_full=len(quiz_set.items) >= MOST_QUESTIONS,
        labels=forms.LABELS,
        letters=LETTERS,
    )


@post("", request_max_body_size=LARGEST_EDIT)
async def save(request: Request, id: FromPath[str], question: FromQuery[str] = "") -> Response[Any]:
    """Stores the form, and does what its button says. The script sends it as the author types."""
    await own_set(request, id, even_deleted=True)  # Typing into a deleted set brings it back.
    edit = await edit_draft(
        request,
        id,
        question,
        lambda form, _: forms.read_question(form) if question else forms.read_title(form),
        add=lambda draft: _add_after(draft, question, {"kind": "one"}),
        check_files=lambda draft: check_pictures(draft.files),
        actions=_actions(question),
    )
    match edit.action:
        case "host" | "download":
            if obstacle := (await own_set(request, id)).obstacle:
                raise Refused(409, "unfinished_set", obstacle)
            # Anyone can walk in on a table that the lobby lists, and read its questions.
            hosting = f"/games/quiz?set={id}&_listed=no"
            return edit.answer(hosting if edit.action == "host" else f"{path_of(id)}/download")
        case "preview":
            return edit.answer(f"{path_of(id)}/preview?question={quote(edit.part)}")
        case "delete":
            await request.server.drafts.delete(id, await request.holder())
            return edit.answer(f"/quiz/sets?deleted={id}")
    return edit.answer(path_of(id, edit.part))


def _actions(part: str) -> dict[str, Callable[[Draft, str], str]]:
    """Gives the changes that the editor's own buttons make. `part` is the question on show."""

    def duplicate(draft: Draft, _: str) -> str:
        return _add_after(draft, part, Written.read(draft.part(part)).fields)

    def delete_question(draft: Draft, _: str) -> str:
        """The page goes on to a neighbour, so that the author keeps their place."""
        order = [*draft.parts]
        at = order.index(part) if part in order else 0
        draft.remove_part(part)
        return next(iter([*order[at + 1 :], *order[:at][::-1]]), "")

    def place(draft: Draft, argument: str) -> str:
        """The argument names two questions. The first moves to where the second is."""
        order, (moved, _, target) = [*draft.parts], argument.partition(":")
        if moved in order and target in order:
            draft.move_part(moved, order.index(target) - order.index(moved))
        return part

    def remove_picture(draft: Draft, _: str) -> str:
        draft.part(part).pop("picture", None)
        return part

    def offer(draft: Draft, _: str) -> str:
        draft.fields.setdefault("offer", secrets.token_urlsafe(16))
        return part

    def forget(*names: str) -> Callable[[Draft, str], str]:
        def action(draft: Draft, _: str) -> str:
            draft.fields = {name: each for name, each in draft.fields.items() if name not in names}
            return part

        return action

    return {
        "duplicate": duplicate,
        "remove": delete_question,
        "place": place,
        "remove-picture": remove_picture,
        "offer": offer,
        "withdraw": forget("offer"),
        "dismiss": forget("refused", "notes"),
    }


def _add_after(draft: Draft, part: str, fields: dict[str, Any]) -> str:
    """Adds a question after this one. From the page of the whole set, it is added at the end."""
    if len(draft.parts) >= MOST_QUESTIONS:
        detail = Text("A set can have up to {n} questions.", n=MOST_QUESTIONS)
        raise Refused(409, "too_many_parts", detail)
    order, added = [*draft.parts], draft.add_part(fields)
    if part in order:
        draft.move_part(added, order.index(part) + 1 - len(order))
    return added


@get("/download")
async def download_it(request: Request, id: FromPath[str]) -> Response[bytes]:
    return await download(request, await own_set(request, id))


@get("/pictures/{digest:str}")
async def picture(request: Request, id: FromPath[str], digest: FromPath[str]) -> Response[Any]:
    """The maker's own pages use this address, which is of no use to anyone who glimpses it."""
    for each in (await own_set(request, id)).draft.files:
        if each.digest == digest:
            return request.send_file(each)
    raise Refused(404, "no_such_file", "There is no such file here.")


ROUTER = Router(
    "/quiz/sets/{id:str}",
    route_handlers=[show, save, download_it, picture],
    include_in_schema=False,
)
