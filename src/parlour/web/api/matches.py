"""Reading a match, and moving in it."""

from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Struct

from parlour.engine.record import Record
from parlour.hall import history, replays
from parlour.hall.tables.updates import refuse_spectators, seen_by
from parlour.web import bodies
from parlour.web.api.schemas import OPTIONAL_TOKEN, PROBLEMS, TOKEN, Match, Seq, match_reply
from parlour.web.page_request import PageRequest


class NewMove(Struct, forbid_unknown_fields=True):
    move: dict[str, Any]
    key: str | None = None
    seq: Seq | None = None


class NewUndo(Struct, forbid_unknown_fields=True):
    key: str | None = None
    seq: Seq | None = None


class EventPage(Struct):
    events: list[dict[str, Any]]
    seq: int
    next: int | None


@get("", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Read a match")
async def read(request: PageRequest, id: FromPath[str]) -> Response[Match]:
    """As your seat sees it, or else as a spectator does."""
    holder = await request.holder()
    now = await request.hall.look(id)
    request.hall.attendance.note_read(now.table, holder)
    return match_reply(request, now, holder)


@post("/moves", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Make a move")
async def move(request: PageRequest, id: FromPath[str], data: JSONBody[NewMove]) -> Response[Match]:
    """A repeated `key` has its effect once. With `seq`, a move that is out of date is `stale`."""
    with request.hall.queue.arrival(id):
        player = await request.player()
        made = request.hall.move(id, player.id, data.move, data.key, data.seq)
    return match_reply(request, await made, player.id)


@post("/undo", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Take a step back")
async def undo(request: PageRequest, id: FromPath[str]) -> Response[Match]:
    """Takes back your last step, if `can_undo`. The body may have a `key`, and the `seq` seen."""
    with request.hall.queue.arrival(id):
        player, body = await request.player(), await request.body()
        asked: NewUndo = bodies.decode(body, NewUndo) if body.strip() else NewUndo()
        update = await request.hall.undo(id, player.id, asked.key, asked.seq)
    return match_reply(request, update, player.id)


@post("/return", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Come back")
async def come_back(request: PageRequest, id: FromPath[str]) -> Response[Match]:
    """Takes your seat back from the bot that stood in while you were away. So does any move."""
    player = await request.player()
    return match_reply(request, await request.hall.come_back(id, player.id), player.id)


@get("/events", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Read events")
async def events(
    request: PageRequest,
    id: FromPath[str],
    after: Annotated[int, QueryParameter(ge=0, le=2**53)] = 0,
) -> EventPage:
    """Your events from the steps after `after`, up to `seq`. Pass `next` back as `after`."""
    holder = await request.holder()
    table = (await request.hall.look(id)).table
    seat = table.seat_of(holder)
    refuse_spectators(table, seat)
    page, reached = await history.events_between(request.hall.database, id, after, table.seq)
    return EventPage(seen_by(page, seat), reached, reached if reached < table.seq else None)


@get("/replay", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Replay a step")
async def replay(
    request: PageRequest, id: FromPath[str], step: FromQuery[int] = 1
) -> Response[Match]:
    """A finished match as your seat saw it after `step`, from 1 to its last `seq`."""
    holder = await request.holder()
    now = await request.hall.look(id)
    refuse_spectators(now.table, now.table.seat_of(holder))
    then, _ = await replays.replay_to(request.hall, now, step)
    return match_reply(request, then, holder)


@get("/record", security=TOKEN, responses=PROBLEMS, summary="Download the record")
async def record(request: PageRequest, id: FromPath[str]) -> Response[Record]:
    """The options, house input, seed and timed moves of a finished match, if its game allows."""
    player = await request.player()
    table = (await request.hall.look(id)).table
    found = await replays.open_record(request.hall, table, player.id)
    return Response(
        found, headers={"content-disposition": f'attachment; filename="{table.id}.json"'}
    )


_HANDLERS = [read, move, undo, come_back, events, replay, record]
ROUTES = [Router("/api/matches/{id:str}", route_handlers=_HANDLERS, tags=["Play"])]
