"""What the race adds to a server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from parlour.games.hopper.web import api, page
from parlour.games.hopper.web.service import RaceService, race_of
from parlour.plugin import Plugin
from parlour.plugin.web import Server, Socket


async def _serve_feed(socket: Socket) -> None:
    race = race_of(socket.server)
    await race.open_round()
    await race.feed.serve(socket)


@asynccontextmanager
async def _lifespan(server: Server) -> AsyncIterator[RaceService]:
    with closing(RaceService(server)) as race:
        await race.current_round()
        yield race


plugin = Plugin(
    routes=[api.ROUTER, page.screen],
    sockets={"/hopper/feed": _serve_feed},
    second_port=_serve_feed,
    open_paths=r"/game/?|/products/?|/player/.*|/hopper/feed",
    move_paths=r"/player/[^/]+/move/[^/]+",
    lifespan=_lifespan,
    home="/hopper",
    commands=".commands:app",
)
