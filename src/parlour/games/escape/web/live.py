"""The sockets of the escape pages. They only send: moves come as forms, or through the API."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from markupsafe import Markup

from parlour.games.escape.room import TEAM
from parlour.games.escape.web.drawing import Rooms, draw_board, draw_console, draw_team
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.moves import team_view
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.wording import news_of
from parlour.plugin import Snapshot
from parlour.plugin.web import LiveView, Server, Socket

_LEAST_PAUSE = 0.2
_BETWEEN_READINGS = 10
"""An event's teams are read this often, in seconds, since another server may change them."""


async def serve_team(socket: Socket, token: str) -> None:
    server = socket.server
    team = await events_of(server).team_with(token)
    files = await events_of(server).files_of(team.event)

    def tell(step: Snapshot | None) -> dict[str, Any]:
        events = step.events_for(TEAM) if step else []
        titles = {each["id"]: each["title"] for each in team_view(step)["puzzles"]} if step else {}
        news = " ".join(news_of(event, titles) for event in events)
        return {"type": "update", "now": server.now(), "events": events, "news": news}

    def draw(step: Snapshot | None) -> dict[str, Any]:
        match = view.matches[team.id]
        room = partial(draw_team, server, socket.root, team, files, match)
        return tell(step) | {"html": str(server.once(match, socket.root, room))}

    with LiveView(socket, draw, tell=tell) as view:
        await view.follow(team.id)
        await socket.wait_until_closed()


async def serve_console(socket: Socket, event_id: str) -> None:
    event = await events_of(socket.server).hosted(event_id, await socket.visitor())
    await _serve_all_teams(socket, event, draw_console)


async def serve_board(socket: Socket, event_id: str) -> None:
    await _serve_all_teams(socket, await events_of(socket.server).find(event_id), draw_board)


async def _serve_all_teams(
    socket: Socket, event: Event, draw_page: Callable[[Server, str, Event, Rooms], Markup]
) -> None:
    """Follows every team of an event as teams come and go, and draws them together."""
    server, events, changed = socket.server, events_of(socket.server), asyncio.Event()
    teams: list[Team] = []

    def draw(_: Snapshot | None) -> dict[str, Any]:
        rooms = [(team, view.matches[team.id]) for team in teams]
        html = str(draw_page(server, socket.root, event, rooms))
        return {"type": "update", "now": server.now(), "html": html}

    events.listeners[changed.set] = event.id
    closed = asyncio.create_task(socket.wait_until_closed())
    closed.add_done_callback(lambda _: changed.set())
    try:
        with LiveView(socket, draw, pause=_LEAST_PAUSE) as view:
            while not closed.done():
                changed.clear()
                if not (found := await events.teams(event)):
                    await events.find(event.id)  # This ends the socket if the event was deleted.
                await view.follow(*(team.id for team in found))
                teams = found
                with suppress(TimeoutError):
                    async with asyncio.timeout(_BETWEEN_READINGS):
                        await changed.wait()
        await closed
    finally:
        closed.cancel()
        del events.listeners[changed.set]
