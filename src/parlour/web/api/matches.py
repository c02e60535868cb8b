"""Reading a match, and moving in it."""

from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Struct

from parlour.engine import Record
from parlour.hall import history, replays
from parlour.hall.actions import Keyed
from parlour.hall.table.updates import seen_by
from parlour.web.api.schemas import OPTIONAL_TOKEN, PROBLEMS, TOKEN, MatchReply, Seq, match_reply
from parlour.web.site.page_request import PageRequest


class NewMove(Keyed, frozen=True):
    move: dict[str, Any]
    seq: Seq | None = None


class EventPage(Struct):
    events: list[dict[str, Any]]
    seq: int
    next: int | None


@get("", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Read a match")
async def read(request: PageRequest, id: FromPath[str]) -> MatchReply:
    """As your seat sees it, or else as a spectator does."""
    now, viewer = await request.table(id)
    request.hall.attendance.note_read(now.table, viewer)
    return match_reply(request, now, viewer.holder)


@post("/moves", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Make a move")
async def move(request: PageRequest, id: FromPath[str], data: JSONBody[NewMove]) -> MatchReply:
    """A repeated `key` has its effect once. With `seq`, a move that is out of date is `stale`."""
    with request.hall.queue.arrival(id):
        player = await request.player()
        made = request.hall.move(id, player.id, data.move, data.key, data.seq)
    return match_reply(request, await made, player.id)


@get("/events", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Read events")
async def events(
    request: PageRequest,
    id: FromPath[str],
    after: Annotated[int, QueryParameter(ge=0, le=2**53)] = 0,
) -> EventPage:
    """Your events from the steps after `after`, up to `seq`. Pass `next` back as `after`."""
    now, viewer = await request.table(id)
    viewer.require_watching()
    last = now.table.seq
    page, reached = await history.events_between(request.hall.database, id, after, last)
    return EventPage(seen_by(page, viewer.seat), reached, reached if reached < last else None)


@get("/replay", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Replay a step")
async def replay(request: PageRequest, id: FromPath[str], step: FromQuery[int] = 1) -> MatchReply:
    """A finished match as your seat saw it after `step`, from 1 to its last `seq`."""
    then = await replays.replay_for(request.hall, *await request.table(id), step)
    return Response(then.picture | {"events": then.events})


@get("/record", security=TOKEN, responses=PROBLEMS, summary="Download the record")
async def record(request: PageRequest, id: FromPath[str]) -> Response[Record]:
    """The options, house input, seed and timed moves of a finished match, if its game allows."""
    await request.player()
    now, viewer = await request.table(id)
    found = await replays.open_record(request.hall, now.table, viewer)
    return Response(
        found, headers={"content-disposition": f'attachment; filename="{now.table.id}.json"'}
    )


_HANDLERS = [read, move, events, replay, record]
ROUTES = [Router("/api/matches/{id:str}", route_handlers=_HANDLERS, tags=["Play"])]
