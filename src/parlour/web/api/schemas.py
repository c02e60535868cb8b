"""The bodies and replies of the API, as its OpenAPI description shows them."""

from typing import TYPE_CHECKING, Annotated, Any

from litestar import Response
from litestar.openapi import ResponseSpec
from msgspec import Meta, Struct

from parlour.engine import in_game
from parlour.hall.features import ShownMatch
from parlour.hall.pictures import events_for, picture_of
from parlour.hall.table.feature import Picture
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.web.site.page_request import PageRequest

Seq = Annotated[int, Meta(ge=0, le=2**53)]

if TYPE_CHECKING:
    MatchReply = Response[Any]
else:
    MatchReply = Response[ShownMatch]

TOKEN: list[dict[str, list[str]]] = [{"token": []}]
"""A route's `security=`, which says in OpenAPI that it takes a token. It checks nothing itself."""
OPTIONAL_TOKEN: list[dict[str, list[str]]] = [{}, *TOKEN]


class Problem(Struct):
    """A `Problem` is the body of an error, for a route's OpenAPI description."""

    type: str
    """A URI for the kind of problem."""
    title: str
    """The status in words."""
    status: int
    """The HTTP status."""
    code: str
    """A stable word for programs."""
    detail: str
    """A sentence for people."""


_MEANINGS = {
    400: "Not valid HTTP.",
    401: "No token, or a bad one.",
    403: "Not your seat, not the host, or not open to spectators.",
    404: "No such match, game or code.",
    409: "An illegal, stale or late move, a full table, or not enough chips.",
    413: "The body is too large.",
    422: "A malformed request, or a bad setup.",
    429: "Too many requests. See Retry-After.",
    503: "The database is away. Nothing was acknowledged; send it again with the same key.",
}
PROBLEMS = {
    status: ResponseSpec(
        Problem, description=meaning, media_type="application/problem+json", generate_examples=False
    )
    for status, meaning in _MEANINGS.items()
}
"""A route's `responses=`, which describes Parlour's errors in OpenAPI."""


def picture_for(request: PageRequest, update: Update, viewer: Viewer) -> Picture:
    return picture_of(update, viewer, request.hall.audience.connected(update.table.id))


def match_reply(
    request: PageRequest, update: Update, holder: str | None, status: int = 200
) -> MatchReply:
    """The match, with the events of the step that this request made."""
    viewer = Viewer.of(update.table, holder)
    with in_game(update.table.game_name):
        picture = picture_for(request, update, viewer) | {"events": events_for(update, viewer)}
    return Response(picture, status_code=status)
