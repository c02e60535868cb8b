"""Lists, searches, exports, imports, removes and undoes, for owners alone."""

import asyncio
import re
from typing import Any, NamedTuple, cast
from urllib.parse import quote, urlencode

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from markupsafe import Markup

from parlour.content.bank import Bank, read_upload
from parlour.content.declaring import Content, declared_content
from parlour.content.rows import Unreadable
from parlour.engine import Game, Text
from parlour.hall.accounts.owners import is_owner
from parlour.hall.errors import BrokenPlugin, Refused, log
from parlour.hall.plugins.house import House
from parlour.hall.time import to_datetime
from parlour.store.content import counts
from parlour.web.site.accounts.callers import only_owners
from parlour.web.site.content.uploads import LARGEST_FORM, LARGEST_UPLOAD, sent_file
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import sign_in_path

_PAGE = 50
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_DONE = {"removed": Text("Removed from play."), "undone": Text("It was taken back.")}


class _Shelf(NamedTuple):
    """A game's content, as one request has it."""

    game: Game[Any]
    content: Content
    house: House
    bank: Bank

    @property
    def path(self) -> str:
        return f"/content/{quote(self.game.name)}"


async def panel(request: PageRequest) -> Markup:
    player = await request.visitor()
    is_shown = player is not None and await is_owner(request.hall.database, player)
    return Markup(request.render("content/panel.html") if is_shown else "")


def _alone(request: PageRequest) -> asyncio.Lock:
    """Only one request at a time has a whole bank in memory. Only owners can wait for this."""
    return cast(asyncio.Lock, request.site.parts["content"])


def _declared(game: Game[Any]) -> Content | None:
    try:
        return declared_content(game)
    except BrokenPlugin as error:
        log.error("%s", error)
        return None


async def _shelf(request: PageRequest, name: str) -> _Shelf:
    await only_owners(request)
    if (game := request.hall.offered.get(name)) is None:
        raise Refused(404, "no_such_game", "There is no such game here.")
    request.speak_of(name)
    content, house = _declared(game) or Content(), House(request.hall, game)
    return _Shelf(game, content, house, Bank(content, house))


async def _page(
    request: PageRequest, template: str, shelf: _Shelf, status: int = 200, **context: Any
) -> Response[str]:
    return await request.page(
        f"content/{template}",
        status,
        game=shelf.game,
        content=shelf.content,
        here=request.root + shelf.path,
        megabytes=LARGEST_UPLOAD // 10**6,
        **context,
    )


@get("/content")
async def games(request: PageRequest) -> Response[Any]:
    if await request.visitor() is None:
        return request.go_to(sign_in_path(request))
    await only_owners(request)
    stored = await request.hall.database.read(counts())
    rows = [
        (game, stored.get(name, 0), content or Content())
        for name, game in request.hall.offered.items()
        if (content := _declared(game)) or name in stored
    ]
    return await request.page("content/games.html", rows=rows)


@get("/content/{name:str}")
async def items(
    request: PageRequest,
    name: FromPath[str],
    search: FromQuery[str] = "",
    page: FromQuery[int] = 1,
    done: FromQuery[str] = "",
) -> Response[Any]:
    if await request.visitor() is None:
        return request.go_to(sign_in_path(request))
    shelf = await _shelf(request, name)
    async with _alone(request):
        found = await shelf.bank.entries(search[:200])
    pages = max(-(-len(found) // _PAGE), 1)
    page = min(max(page, 1), pages)
    last = await shelf.house.content.last_change()
    return await _page(
        request,
        "items.html",
        shelf,
        rows=[(e.key, shelf.content.cells(e)) for e in found[(page - 1) * _PAGE : page * _PAGE]],
        total=len(found),
        search=search[:200],
        page=page,
        pages=pages,
        last=last,
        last_at=last and to_datetime(last.at),
        done=_DONE.get(done),
    )


@get("/content/{name:str}/export")
async def export(
    request: PageRequest, name: FromPath[str], xlsx: FromQuery[bool] = False
) -> Response[bytes]:
    shelf = await _shelf(request, name)
    async with _alone(request):
        entries = await shelf.bank.entries()
        if xlsx:
            return _download(await shelf.bank.export_workbook(entries), _WORKBOOK, name, "xlsx")
        text = await shelf.bank.export(entries)
    kind, suffix = ("plain", "txt") if shelf.content.write else ("csv", "csv")
    # Excel knows UTF-8 only by its mark.
    return _download(text.encode("utf-8-sig"), f"text/{kind}", name, suffix)


def _download(data: bytes, media_type: str, name: str, suffix: str) -> Response[bytes]:
    file = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)
    headers = {"Content-Disposition": f'attachment; filename="{file}.{suffix}"'}
    return Response(data, media_type=media_type, headers=headers)


@post("/content/{name:str}/import", request_max_body_size=LARGEST_FORM)
async def import_file(request: PageRequest, name: FromPath[str]) -> Response[str]:
    shelf, sent, upload = await _shelf(request, name), None, None
    try:
        sent = await sent_file(request)
        upload = sent.upload()
        async with _alone(request):
            rows = await asyncio.to_thread(read_upload, shelf.content, upload)
            report = await shelf.bank.take(upload, rows, dry_run=not sent.is_confirmed)
    except (Unreadable, Refused) as error:
        status, why = (error.status, error.detail) if isinstance(error, Refused) else (422, error)
        picker = upload and upload.picker
        return await _page(
            request, "import.html", shelf, status, sent=sent, problem=why, picker=picker
        )
    samples = [*map(shelf.content.cells, report.first)]
    return await _page(
        request,
        "import.html",
        shelf,
        sent=sent,
        report=report,
        samples=samples,
        picker=upload.picker,
    )


@post("/content/{name:str}/remove")
async def remove(request: PageRequest, name: FromPath[str]) -> Response[Any]:
    shelf, form = await _shelf(request, name), await request.fields()
    keys = [value for field, value in form if field == "key" and "\0" not in value]
    await shelf.house.content.remove(keys)
    query = {"search": form.get("search"), "page": form.integer("page") or 1}
    return request.go_to(f"{shelf.path}?{urlencode(query)}&done={'removed' * bool(keys)}")


@post("/content/{name:str}/undo")
async def undo(request: PageRequest, name: FromPath[str]) -> Response[Any]:
    shelf, wanted = await _shelf(request, name), (await request.fields()).get("import")
    last = await shelf.house.content.last_change()
    is_there = any(each.id == wanted for each in await shelf.house.content.history())
    if is_there and last and last.id != wanted:
        detail = Text("There has been another change since that one. Load the page again.")
        raise Refused(409, "not_the_last", detail)
    await shelf.house.content.undo(wanted)  # After a double click, there is nothing left of it.
    return request.go_to(f"{shelf.path}?done=undone")


_HANDLERS = [games, items, export, import_file, remove, undo]
ROUTES = [Router("", route_handlers=_HANDLERS, include_in_schema=False)]
