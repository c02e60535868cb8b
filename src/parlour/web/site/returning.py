"""The page to go back to after signing in, or after a refusal. It is always one of this site's."""

import re
from urllib.parse import urlencode, urlsplit

from parlour.web.site.page_request import PageRequest

_OWN_PATH = re.compile(r"(?=/)(/[\w-][\w.-]*)*/?(\?[\w.~%&=+*-]*)?", re.ASCII)
_LONGEST = 1000
_TABLE = re.compile(r"/matches/[\w-]+", re.ASCII)


def own_path(text: str) -> str:
    """`text` if it is a plain path under the site's root, and otherwise the front page."""
    return text if len(text) <= _LONGEST and _OWN_PATH.fullmatch(text) else "/"


def came_from(request: PageRequest) -> str:
    """The page that holds the link or the form, which browsers name only within one site."""
    try:
        page = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    hosts = (request.headers.get("host"), urlsplit(request.link("")).netloc)
    if page.netloc not in hosts or not page.path.startswith(f"{request.root}/"):
        return "/"
    return _with_query(page.path.removeprefix(request.root), page.query)


def page_of(request: PageRequest) -> str:
    """The page that was asked for, or that a posted form is on."""
    path = request.asgi["path"]
    if request.asgi["method"] == "GET":
        return _with_query(path, request.asgi["query_string"].decode("latin-1"))
    return table[0] if (table := _TABLE.match(path)) else came_from(request)


def sign_in_path(request: PageRequest) -> str:
    """Where a person signs in, to be brought back to where they are."""
    page = page_of(request) if request.is_from_a_page else "/"
    return "/sign-in" if page == "/" else f"/sign-in?{urlencode({'next': page}, safe='/')}"


def _with_query(path: str, query: str) -> str:
    return own_path(f"{path}?{query}" if query else path)
