"""The sockets of the escape pages. They only send: moves come as forms, or through the API.

A large room or event takes long to draw, so each socket has a task that draws it in slices.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress
from functools import partial
from time import monotonic
from typing import Any

from markupsafe import Markup

from parlour.games.escape.room import TEAM
from parlour.games.escape.web.drawing import draw_board, draw_console, draw_team
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.standings import Rooms
from parlour.games.escape.web.wording import news_of
from parlour.plugin import Snapshot
from parlour.plugin.web import LiveView, Server, Socket, as_json

_LEAST_PAUSE = 0.2
_BETWEEN_READINGS = 10
"""An event's teams are read this often, in seconds, since another server may change them."""

_News = tuple[list[dict[str, Any]], "asyncio.Task[Markup]"]
"""The events of one step, and the finished drawing of that step or a later one."""


async def serve_team(socket: Socket, token: str) -> None:
    server, events = socket.server, events_of(socket.server)
    team = await events.team_with(token)
    files, titles = await events.files_of(team.event), dict((await events.find(team.event)).puzzles)
    untold: list[list[dict[str, Any]]] = []
    stepped, latest = asyncio.Event(), None

    def on_step(step: Snapshot) -> None:
        nonlocal latest
        latest = step
        untold.append(step.events_for(TEAM))
        stepped.set()

    def tell(news: _News) -> dict[str, Any]:
        words = " ".join(news_of(event, titles) for event in news[0])
        return {"type": "update", "now": server.now(), "events": news[0], "news": words}

    def start_drawing(match: Snapshot) -> asyncio.Task[Markup]:
        return asyncio.create_task(draw_team(server, socket.root, team, files, match))

    async def keep_drawing() -> None:
        while True:
            match, steps = latest or first, untold.copy() or [[]]
            untold.clear()
            stepped.clear()
            drawing = server.once(match, socket.root, partial(start_drawing, match))
            await asyncio.wait([drawing])  # Teammates share it, so it outlives this socket.
            for each in steps:
                view.refresh((each, drawing))
            await stepped.wait()

    subscription, first = await server.matches.watch(team.id, on_step)
    view = LiveView(socket, lambda news: tell(news) | {"html": str(news[1].result())}, tell=tell)
    with closing(subscription), view:
        await _until_closed(socket, keep_drawing())


async def serve_console(socket: Socket, event_id: str) -> None:
    events = events_of(socket.server)
    event = await events.hosted(event_id, await socket.visitor())
    ids = (team.id for team in await events.teams(event))
    team_id = next((each for each in ids if socket.asks_for(f"team={each}".encode())), "")
    await _serve_all_teams(socket, event, partial(draw_console, in_full=team_id))


async def serve_board(socket: Socket, event_id: str) -> None:
    await _serve_all_teams(socket, await events_of(socket.server).find(event_id), draw_board)


async def _serve_all_teams(
    socket: Socket, event: Event, draw: Callable[[Server, str, Event, Rooms], Awaitable[Markup]]
) -> None:
    """Follows every team of an event as teams come and go, and draws them together."""
    server, events = socket.server, events_of(socket.server)
    teams_changed, is_wanted = asyncio.Event(), asyncio.Event()
    teams: list[Team] = []

    def ask_for_a_drawing(_: Snapshot | None) -> bytes:
        is_wanted.set()  # The view calls this once something has changed and the socket is ready.
        return b""

    async def keep_following() -> None:
        while True:
            teams_changed.clear()
            if not (found := await events.teams(event)):
                await events.find(event.id)  # This ends the socket if the event was deleted.
            await view.follow(*(team.id for team in found))
            teams[:] = found
            with suppress(TimeoutError):
                async with asyncio.timeout(_BETWEEN_READINGS):
                    await teams_changed.wait()

    async def keep_drawing() -> None:
        while await is_wanted.wait():
            is_wanted.clear()
            began, rooms = monotonic(), [(team, view.matches[team.id]) for team in teams]
            socket.post(partial(message, await draw(server, socket.root, event, rooms)))
            await asyncio.sleep(max(monotonic() - began, _LEAST_PAUSE))

    def message(html: Markup) -> bytes:
        return as_json({"type": "update", "now": server.now(), "html": str(html)})

    events.listeners[teams_changed.set] = event.id
    try:
        with LiveView(socket, ask_for_a_drawing) as view:
            await _until_closed(socket, keep_following(), keep_drawing())
    finally:
        del events.listeners[teams_changed.set]


async def _until_closed(socket: Socket, *work: Coroutine[Any, Any, None]) -> None:
    """Runs endless work until the client goes, or some of it fails."""
    tasks = [asyncio.create_task(each) for each in (socket.wait_until_closed(), *work)]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
