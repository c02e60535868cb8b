"""The bodies and replies of the API, as its OpenAPI description shows them."""

from datetime import datetime
from typing import Annotated, Any, cast

from litestar import Response
from litestar.openapi import ResponseSpec
from msgspec import Meta, Struct

from parlour.engine import Result, Standing
from parlour.hall.tables.pictures import Picture, events_for, picture_of
from parlour.hall.tables.terms import TimeBank
from parlour.hall.tables.updates import Update
from parlour.hall.tables.viewer import Viewer
from parlour.store.matches import Status
from parlour.web.site.page_request import PageRequest

Seq = Annotated[int, Meta(ge=0, le=2**53)]

TOKEN: list[dict[str, list[str]]] = [{"token": []}]
"""A route's `security=`, which says in OpenAPI that it takes a token. It checks nothing itself."""
OPTIONAL_TOKEN: list[dict[str, list[str]]] = [{}, *TOKEN]


class Keyed(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The body of a request that changes something. A repeated `key` has its effect once."""

    key: str | None = None


NO_KEY = Keyed()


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


class Waiting(Struct):
    seat: int
    deadline: datetime | None
    name: str = ""
    moves: list[str] = []
    prompt: str = ""
    data: Any = None


class SeatClock(Struct):
    left: float
    deadline: datetime | None
    missed: int


class FormerPlayer(Struct):
    seat: int
    name: str
    chips: int | None


class SeatedPlayer(Struct):
    seat: int
    name: str
    bot: str | None
    connected: bool
    clock: SeatClock | None = None
    rating: int | None = None
    rating_change: int | None = None
    away: bool = False


class Muted(Struct):
    speaker: str
    name: str


class Match(Struct, kw_only=True):
    id: str
    game: str
    status: Status
    seq: int
    seat: int | None
    now: datetime
    view: Any
    waiting: list[Waiting]
    legal: list[dict[str, Any]]
    choices: list[dict[str, Any]]
    result: Result | None
    seats: int
    players: list[SeatedPlayer]
    options: dict[str, Any] | None = None
    stake: int = 0
    clock: float | None = None
    time_bank: TimeBank | None = None
    out_of_time: list[int] = []
    practice: bool = False
    quick: bool = False
    free_seats: int = 0
    former: list[FormerPlayer] = []
    standings: list[Standing] = []
    can_undo: bool = False
    cannot_undo: str | None = None
    claim_from: datetime | None = None
    private: bool = False
    called_off: str | None = None
    rematch: str | None = None
    code: str | None = None
    locked: bool = False
    cannot_join: str | None = None
    host: str | None = None
    is_host: bool = False
    host_moves: list[dict[str, Any]] = []
    host_choices: list[dict[str, Any]] = []
    muted: list[Muted] = []
    events: list[dict[str, Any]] = []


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
) -> Response[Match]:
    """The match, with the events of the step that this request made."""
    viewer = Viewer.of(update.table, holder)
    picture = picture_for(request, update, viewer) | {"events": events_for(update, viewer)}
    return Response(cast(Match, picture), status_code=status)
