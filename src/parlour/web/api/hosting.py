"""A table's host, and its room code."""

from litestar import Response, Router, get, post
from litestar.params import FromPath, JSONBody

from parlour.web.api.schemas import (
    NO_KEY,
    OPTIONAL_TOKEN,
    PROBLEMS,
    TOKEN,
    Keyed,
    Match,
    Seq,
    match_reply,
)
from parlour.web.site.page_request import PageRequest
from parlour.web.transport import bodies


class WhichSeat(Keyed, frozen=True):
    seat: Seq
    name: str | None = None


class NewLock(Keyed, frozen=True):
    locked: bool = True


class NewMute(Keyed, frozen=True):
    seat: Seq | None = None
    speaker: str | None = None
    muted: bool = True


@post("/start", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Start now")
async def start(
    request: PageRequest, id: FromPath[str], data: JSONBody[Keyed] = NO_KEY
) -> Response[Match]:
    """Starts with those who are seated. Their numbers close up, so read yours again."""
    player = await request.player()
    return match_reply(request, await request.hall.lobby.start(id, player.id, data.key), player.id)


@post("/remove", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Remove a player")
async def remove(
    request: PageRequest, id: FromPath[str], data: JSONBody[WhichSeat]
) -> Response[Match]:
    """They cannot come back. With `name`, only while the seat has it, so it is safe to repeat."""
    host = (await request.player()).id
    return match_reply(
        request, await request.hall.remove(id, host, data.seat, data.name, data.key), host
    )


@post("/lock", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Lock or unlock")
async def lock(request: PageRequest, id: FromPath[str], data: JSONBody[NewLock]) -> Response[Match]:
    """Nobody can join a locked table."""
    host = (await request.player()).id
    return match_reply(request, await request.hall.lock(id, host, data.locked, data.key), host)


@post("/host", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Hand over")
async def hand_over(
    request: PageRequest, id: FromPath[str], data: JSONBody[WhichSeat]
) -> Response[Match]:
    """Makes a seat's player the host in your place."""
    host = (await request.player()).id
    return match_reply(
        request, await request.hall.hand_over(id, host, data.seat, data.name, data.key), host
    )


@post("/mute", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Mute or unmute")
async def mute(request: PageRequest, id: FromPath[str], data: JSONBody[NewMute]) -> Response[Match]:
    """Takes a `seat`, or the `speaker` of a message."""
    host, whom = (await request.player()).id, data.seat if data.speaker is None else data.speaker
    if whom is None:
        raise bodies.malformed("Say whom to mute, by `seat` or `speaker`.")
    return match_reply(request, await request.hall.mute(id, host, whom, data.muted, data.key), host)


@get(
    "/api/codes/{code:str}",
    tags=["Tables"],
    security=OPTIONAL_TOKEN,
    responses=PROBLEMS,
    summary="Find a match by its code",
)
async def by_code(request: PageRequest, code: FromPath[str]) -> Response[Match]:
    """Wrong guesses are rate limited."""
    holder = await request.holder()
    return match_reply(request, await request.table_with(code), holder)


_HANDLERS = [start, remove, lock, hand_over, mute]
ROUTES = [Router("/api/matches/{id:str}", route_handlers=_HANDLERS, tags=["Hosting"]), by_code]
