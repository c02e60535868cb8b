"""The pages' sockets. They only talk: moves come as forms, or through the API."""

import asyncio
import time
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
from parlour.plugin import Snapshot, Subscription
from parlour.plugin.web import Server, Socket, as_json

_LEAST_PAUSE = 0.2
_LONGEST_SILENCE = 10
"""Then the teams are read again, since another server may have changed them."""


async def serve_team(socket: Socket, token: str) -> None:
    server = socket.server
    team = await events_of(server).team_with(token)
    files = await events_of(server).files_of(team.event)
    latest: Snapshot | None = None

    def message(update: Snapshot, events: list[dict[str, Any]]) -> bytes:
        # Teammates share one drawing. A page that is behind needs all the news, but no old picture.
        titles = {each["id"]: each["title"] for each in team_view(update)["puzzles"]}
        news = " ".join(news_of(event, titles) for event in events)
        told = {"type": "update", "now": server.now(), "events": events, "news": news}
        if update is latest:
            drawings, step = events_of(server).drawings, (team.id, socket.root)
            if drawings.get(step, (None,))[0] != update.revision:
                html = draw_team(server, socket.root, team, files, update)
                drawings[step] = update.revision, str(html)
            told["html"] = drawings[step][1]
        return as_json(told)

    def on_step(update: Snapshot, is_news: bool = True) -> None:
        nonlocal latest
        latest = update
        socket.post(partial(message, update, update.events_for(TEAM) if is_news else []))

    watch, first = await server.matches.watch(team.id, on_step)
    try:
        # After an outage, pages connect again for times that differ though no step was made.
        events_of(server).drawings.pop((team.id, socket.root), None)
        if latest is None:
            on_step(first, is_news=False)
        await socket.wait_until_closed()
    finally:
        watch.close()
        events_of(server).drawings.pop((team.id, socket.root), None)


async def serve_console(socket: Socket, event_id: str) -> None:
    player = await socket.visitor()
    event = await events_of(socket.server).hosted(event_id, player)
    await _Overview(socket, event, draw_console).serve()


async def serve_board(socket: Socket, event_id: str) -> None:
    event = await events_of(socket.server).find(event_id)
    await _Overview(socket, event, draw_board).serve()


class _Overview:
    """Watches every team of an event, and draws them together."""

    def __init__(
        self, socket: Socket, event: Event, draw: Callable[[Server, str, Event, Rooms], Markup]
    ) -> None:
        self._socket, self._event, self._draw = socket, event, draw
        self._events = events_of(socket.server)
        self._watches: dict[str, Subscription] = {}
        self._latest: dict[str, Snapshot] = {}
        self._changed = asyncio.Event()

    async def serve(self) -> None:
        self._events.listeners[self._changed.set] = self._event.id
        jobs = [self._keep_drawing(), self._socket.wait_until_closed()]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            del self._events.listeners[self._changed.set]
            for watch in self._watches.values():
                watch.close()

    async def _keep_drawing(self) -> None:
        socket = self._socket
        while True:
            self._changed.clear()
            teams = await self._events.teams(self._event)
            if not teams:
                await self._events.find(self._event.id)  # Ends the socket if it is deleted.
            await self._watch(teams)
            began = time.monotonic()
            if socket.backlog:
                self._changed.set()
            else:
                rooms = [(team, self._latest[team.id]) for team in teams]
                html = str(self._draw(socket.server, socket.root, self._event, rooms))
                socket.post(as_json({"type": "update", "now": socket.server.now(), "html": html}))
            # However large the event, drawing it leaves most of the server's time for moves.
            await asyncio.sleep(max(_LEAST_PAUSE, 10 * (time.monotonic() - began)))
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_SILENCE):
                    await self._changed.wait()

    async def _watch(self, teams: list[Team]) -> None:
        for gone in self._watches.keys() - {team.id for team in teams}:
            self._watches.pop(gone).close()
            del self._latest[gone]
        for team in teams:
            if team.id not in self._watches:
                watch, first = await self._socket.server.matches.watch(team.id, self._on_step)
                self._watches[team.id] = watch
                self._latest.setdefault(team.id, first)

    def _on_step(self, update: Snapshot) -> None:
        self._latest[update.id] = update
        self._changed.set()
