"""A page that deals a riddle to anyone, and a socket on which to guess."""

import secrets
from contextlib import closing

from litestar import Response, get, post

from parlour.plugin import Plugin, Seat, Snapshot
from parlour.plugin.web import Request, Socket


@get("/riddles")
async def front(request: Request) -> Response[str]:
    return await request.page("riddles/front.html", heading=request.server.settings.heading)


@post("/riddles")
async def deal(request: Request) -> dict[str, str]:
    ticket = secrets.token_urlsafe()
    match = await request.server.matches.create([Seat(ticket, "Visitor")])
    return {"socket": f"/riddles/{match.id}/{ticket}"}


async def guess(socket: Socket, match_id: str, ticket: str) -> None:
    def show(match: Snapshot) -> None:
        socket.post({"view": match.view(match.seat_of(ticket)), "status": match.status})

    matches = socket.server.matches
    subscription, match = await matches.watch(match_id, show)
    with closing(subscription):
        show(match)
        while True:
            await matches.move(match_id, ticket, {"type": "guess", "text": await socket.receive()})


plugin = Plugin(
    routes=[front, deal],
    sockets={r"/riddles/([\w-]+)/([\w-]+)": guess},
    home="/riddles",
    commands=".commands:app",
)
