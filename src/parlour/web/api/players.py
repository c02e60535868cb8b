"""The API for making a player and asking who you are."""

from litestar import Router, get, post
from litestar.params import JSONBody
from msgspec import Struct

from parlour.hall.errors import unavailable
from parlour.store.heartbeat import last_beat
from parlour.web.api.schemas import PROBLEMS, TOKEN
from parlour.web.site.page_request import PageRequest


class NewPlayer(Struct, forbid_unknown_fields=True):
    name: str


class Me(Struct):
    id: str
    name: str
    chips: int


class Welcome(Me):
    token: str


@get("/healthz", responses=PROBLEMS, summary="Health")
async def health(request: PageRequest) -> dict[str, str]:
    """Answers 200 while this server can commit moves."""
    if not request.hall.time.is_healthy:
        raise unavailable()
    await request.hall.database.read(last_beat())
    return {"status": "ok"}


@post("/api/players", responses=PROBLEMS, summary="Make a player")
async def add_player(request: PageRequest, data: JSONBody[NewPlayer]) -> Welcome:
    """The token is shown only now."""
    player, token = await request.new_player(data.name)
    return Welcome(player.id, player.name, player.chips, token)


@get("/api/me", security=TOKEN, responses=PROBLEMS, summary="Who you are")
async def me(request: PageRequest) -> Me:
    """Stakes that are in play are not counted among the chips."""
    player = await request.player()
    return Me(player.id, player.name, player.chips)


ROUTES = [Router("", route_handlers=[health, add_player, me], tags=["Players"])]
