"""The page on which a visitor chooses their language."""

from typing import Any

from litestar import Response, Router, get, post

from parlour.engine import READER
from parlour.languages.readers import locale_of
from parlour.store import addresses
from parlour.web.site.accounts.callers import caller_if_any
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import came_from, own_path
from parlour.web.site.shared import LANGUAGE_COOKIE


def _own_name(language: str) -> str:
    locale = locale_of(language)
    name = (locale and locale.display_name) or language
    return name[0].upper() + name[1:]


@get("")
async def ask(request: PageRequest) -> Response[str]:
    names = {each: _own_name(each) for each in request.site.languages.offered}
    return await request.page(
        "language.html", names=names, present=READER.get().language, back=came_from(request)
    )


@post("")
async def choose(request: PageRequest) -> Response[Any]:
    """With no language that the site has, the browser's own goes again. Notices follow."""
    form = await request.fields()
    languages = request.site.languages
    reader = languages.named(form.get("language"))
    caller = await caller_if_any(request)
    if caller and not (caller.token and caller.token.kind == "bot"):
        now = reader or languages.reader(None, request.headers.get("accept-language"))
        await request.hall.database.write(
            addresses.set_language(caller.player.id, now.language or "")
        )
    request.set_cookie(LANGUAGE_COOKIE, reader.language if reader else None)
    return request.go_to(own_path(form.get("back")))


ROUTES = [Router("/language", route_handlers=[ask, choose], include_in_schema=False)]
