"""These pages list a player's sets, and make new ones: empty, from a file, or as copies."""

import base64
import secrets
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Stream

from parlour import Text
from parlour.games.quiz.sets.access import own_set, path_of
from parlour.games.quiz.sets.quiz_set import FORMAT, QuizSet
from parlour.games.quiz.sets.reading import LARGEST_ZIP
from parlour.games.quiz.sets.sheets import ENCODING_ADVICE, add_set, admit_upload, new_id
from parlour.games.quiz.sets.written import Written
from parlour.plugin import Refused, in_slices
from parlour.plugin.content import Ambiguous, Unreadable, tidy
from parlour.plugin.web import Request, Sent, sent_file

_LARGEST_FORM = LARGEST_ZIP * 3 // 2
"""A page that asks about a file sends it back in base64."""
_PIECE = 3 * 2**16
"""Base64 needs no padding for a multiple of three bytes."""


@get("/sets")
async def shelf(request: Request, deleted: FromQuery[str] = "") -> Response[str]:
    return await _shelf(request, just_deleted=deleted)


async def _shelf(request: Request, status: int = 200, **context: Any) -> Response[str]:
    drafts, maker = request.server.drafts, await request.holder()
    sets = in_slices(await drafts.list(maker))
    return await request.page(
        "quiz/shelf.html",
        status,
        sets=[(QuizSet(each), len(QuizSet(each).unfinished)) async for each in sets],
        deleted=[*map(QuizSet, await drafts.list(maker, deleted=True))],
        usage=maker and await drafts.usage(maker),
        key=secrets.token_urlsafe(16),
        **context,
    )


@post("/sets/new")
async def write_one(request: Request) -> Response[Any]:
    form = await request.fields()
    maker, title = await request.player_or_guest(form), tidy(form.get("title"))
    fields, first = {"format": FORMAT, "title": title}, {"q1": Written("one").fields}
    id = new_id(request, maker, form.key, title)
    await request.server.drafts.create(maker.id, fields, first, id=id)
    return request.go_to(path_of(id, "q1"))


@post("/sets", request_max_body_size=_LARGEST_FORM)
async def upload_one(request: Request) -> Response[Any]:
    """Takes a file as it is first chosen, and again with each answer about how to read it."""
    try:
        admit_upload(request)
        sent = await sent_file(request, LARGEST_ZIP)
    except Refused as refusal:
        return await _shelf(request, refusal.status, problem=refusal.detail)
    maker = await request.player_or_guest(sent.form)
    try:
        made = await add_set(request, maker, sent, sent.form.key, for_the_editor=True)
    except Ambiguous as doubt:
        return await _asking(request, sent, doubt)
    except Unreadable as problem:
        return await _shelf(request, 422, sent=sent, problem=sent.worded(problem, ENCODING_ADVICE))
    except Refused as refusal:
        return await _shelf(request, refusal.status, sent=sent, problem=refusal.detail)
    return request.go_to(path_of(made.id))


async def _asking(request: Request, sent: Sent, doubt: Ambiguous) -> Response[Any]:
    """The page carries the whole file, which is put in a piece at a time as the page is sent."""
    marker = replace(sent, data=secrets.token_bytes(24))
    page = await request.page("quiz/asking.html", 422, sent=marker, problem=doubt)
    before, after = page.content.split(marker.carried)

    async def pieces() -> AsyncIterator[bytes]:
        yield before.encode()
        async for at in in_slices(range(0, len(sent.data), _PIECE)):
            yield base64.b64encode(sent.data[at : at + _PIECE])
        yield after.encode()

    return Stream(pieces(), status_code=page.status_code, media_type=page.media_type)


@post("/sets/{id:str}/restore")
async def restore(request: Request, id: FromPath[str]) -> Response[Any]:
    await own_set(request, id, even_deleted=True)
    await request.server.drafts.restore(id, await request.holder())
    return request.go_to(path_of(id))


@post("/sets/{id:str}/erase")
async def erase(request: Request, id: FromPath[str]) -> Response[Any]:
    await own_set(request, id, even_deleted=True)
    await request.server.drafts.delete(id, await request.holder(), for_good=True)
    return request.go_to("/quiz/sets")


async def _on_offer(request: Request, id: str, secret: str) -> QuizSet:
    """Gives the set that a link hands out. Its maker can withdraw the link."""
    draft = await request.server.drafts.peek(id)
    offer = draft.fields.get("offer", "") if draft else ""
    if not (draft and offer and secrets.compare_digest(offer.encode(), secret.encode())):
        detail = Text("This link hands out no quiz. Its maker may have withdrawn it.")
        raise Refused(404, "no_such_set", detail)
    return QuizSet(draft)


@get("/copies/{id:str}/{secret:str}")
async def show_offer(request: Request, id: FromPath[str], secret: FromPath[str]) -> Response[str]:
    offered = await _on_offer(request, id, secret)
    return await request.page("quiz/copy.html", offered=offered, key=secrets.token_urlsafe(16))


@post("/copies/{id:str}/{secret:str}")
async def take_copy(request: Request, id: FromPath[str], secret: FromPath[str]) -> Response[Any]:
    offered, form = await _on_offer(request, id, secret), await request.fields()
    maker = await request.player_or_guest(form)
    # The link's secret stays behind, or it would hand out the copy too.
    fields = {"format": FORMAT, "title": offered.title}
    files = [each.picture for each in offered.items if each.picture]
    copy = await request.server.drafts.create(
        maker.id, fields, offered.draft.parts, files, id=new_id(request, maker, form.key, id)
    )
    return request.go_to(path_of(copy.id))


ROUTER = Router(
    "/quiz",
    route_handlers=[shelf, write_one, upload_one, restore, erase, show_offer, take_copy],
    include_in_schema=False,
)
