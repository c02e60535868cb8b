"""Every error, as an RFC 9457 problem for programs or as a page for people."""

from http import HTTPStatus
from typing import Any

import msgspec
from jinja2 import TemplateNotFound
from litestar import MediaType, Response
from litestar.exceptions import HTTPException, ValidationException

from parlour.engine import Text, look_up
from parlour.hall.errors import (
    BrokenPlugin,
    Refused,
    lines_and_type,
    log,
    log_outage,
    unavailable,
    words_of,
)
from parlour.store.database import Unavailable
from parlour.web.site.page_request import PageRequest
from parlour.web.site.returning import page_of, sign_in_path
from parlour.web.transport import bodies

PROBLEM = "application/problem+json"

_FOR_PLAYERS = ("no_spectators", "sign_in_elsewhere")
_WAYS_ON = {
    "not_enough_chips": (Text("See your chips"), "/chips"),
    "too_many_matches": (Text("See your matches"), "/#mine"),
}

_BY_STATUS = {
    404: ("not_found", Text("There is nothing at this address.")),
    405: ("method_not_allowed", "This address does not take that method."),
}


def as_refusal(error: BaseException, body_limit: int | None = None) -> Refused:
    match error:
        case Refused():
            return error
        case Unavailable():
            log_outage(error)
            return unavailable()
        case ValidationException(extra=[{"key": "data"}, *_]):
            return bodies.malformed("This route needs a JSON body.")
        case ValidationException(extra=[{"key": str(key), "message": str(message)}, *_]):
            return bodies.malformed(f"{key}: {message}.")
        case HTTPException(detail="client disconnected prematurely"):
            return bodies.malformed("The request's body was cut short.")
        case HTTPException(status_code=413):
            return bodies.too_large(body_limit or bodies.LARGEST_BODY)
        case HTTPException(status_code=400):
            return bodies.malformed("The request's body or parameters are missing or malformed.")
        case HTTPException(status_code=status) if status in _BY_STATUS:
            return Refused(status, *_BY_STATUS[status])
    message = f": {error}" if isinstance(error, BrokenPlugin | TemplateNotFound) else ""
    if not isinstance(error, Exception | SystemExit):
        message = ": It went on too long without an `await`, and was interrupted."
    log.error("A request failed:\n%s%s", lines_and_type(error), message)
    return Refused(
        500, "server_error", "Something went wrong in the server. Its log has the place."
    )


def problem_of(refusal: Refused) -> dict[str, Any]:
    return {
        "type": "about:blank",
        "title": HTTPStatus(refusal.status).phrase,
        "status": refusal.status,
        "code": refusal.code,
        "detail": words_of(refusal),
    }


def headers_of(refusal: Refused) -> dict[str, str]:
    headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    if refusal.retry_after is not None:
        headers["Retry-After"] = str(refusal.retry_after)
    return headers


def as_problem(error: Exception) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
    """Returns the status, headers and body with which to answer an error on bare ASGI."""
    refusal = as_refusal(error)
    named = {"content-type": PROBLEM, **headers_of(refusal)}
    headers = [(name.lower().encode(), value.encode()) for name, value in named.items()]
    return refusal.status, headers, msgspec.json.encode(problem_of(refusal))


def respond(request: Any, error: Exception) -> Response[Any]:
    visit = PageRequest(request.scope)
    handler = request.scope.get("route_handler")
    refusal = as_refusal(error, handler and handler.resolve_request_max_body_size())
    headers = {**(getattr(error, "headers", None) or {}), **headers_of(refusal)}
    link = _way_on(visit, refusal) if visit.is_from_a_page else None
    if visit.is_from_a_page and "text/html" in visit.headers["accept"]:
        # With no script, a refused form ends here, and the player wants to try again.
        is_form = visit.asgi["method"] == "POST" and refusal.status in (409, 422, 429)
        html = visit.render(
            "error.html",
            refusal=refusal,
            detail=words_of(refusal),
            player=visit.asgi.get("parlour.visitor"),
            link=link,
            back=page_of(visit) if is_form else "/",
        )
        return Response(
            html, status_code=refusal.status, headers=headers, media_type=MediaType.HTML
        )
    problem = problem_of(refusal) | ({"link": link} if link else {})
    return Response(problem, status_code=refusal.status, headers=headers, media_type=PROBLEM)


def _way_on(visit: PageRequest, refusal: Refused) -> dict[str, str] | None:
    """A link to the page on which a person can put the matter right."""
    is_stranger = visit.asgi.get("parlour.visitor") is None
    if refusal.status == 401 or (is_stranger and refusal.code in _FOR_PLAYERS):
        return {"text": look_up("Sign in"), "href": visit.root + sign_in_path(visit)}
    text, path = _WAYS_ON.get(refusal.code, ("", ""))
    return {"text": look_up(text), "href": visit.root + path} if text else None
