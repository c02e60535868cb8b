"""A table's chat."""

from datetime import datetime

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Struct

from parlour.hall.realtime import channels
from parlour.hall.realtime.chat import as_shown
from parlour.web.api.schemas import OPTIONAL_TOKEN, PROBLEMS, TOKEN
from parlour.web.site.page_request import PageRequest


class NewMessage(Struct, forbid_unknown_fields=True):
    text: str
    channel: str | None = None
    key: str | None = None


class Message(Struct):
    id: str
    at: datetime
    speaker: str
    name: str
    seat: int | None
    channel: str
    text: str


class Messages(Struct):
    messages: list[Message]
    channels: list[str]


@get("", security=OPTIONAL_TOKEN, responses=PROBLEMS, summary="Read the chat")
async def read(request: PageRequest, id: FromPath[str]) -> Messages:
    """What you may hear, oldest first, and the `channels` in which you may talk now."""
    now, viewer = await request.table(id)
    lines = await request.hall.chat.heard_by(now.table, viewer)
    return Messages([Message(**as_shown(x)) for x in lines], [*channels.open_to(now, viewer)])


@post("", status_code=200, security=TOKEN, responses=PROBLEMS, summary="Say something")
async def say(request: PageRequest, id: FromPath[str], data: JSONBody[NewMessage]) -> Message:
    """It is no move, and changes no `seq`. A repeated `key` says it once."""
    player, now = await request.player(), await request.hall.look(id)
    line = await request.hall.chat.say(now, player, data.text, data.channel, data.key)
    return Message(**as_shown(line))


ROUTES = [Router("/api/matches/{id:str}/chat", route_handlers=[read, say], tags=["Chat"])]
