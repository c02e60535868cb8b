"""The API for making a player, and for the server's health."""

from litestar import Router, get, post
from litestar.params import JSONBody
from msgspec import Struct

from parlour.hall.errors import unavailable
from parlour.store.heartbeat import last_beat
from parlour.web.api.schemas import PROBLEMS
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


ROUTES = [Router("", route_handlers=[health, add_player], tags=["Players"])]
