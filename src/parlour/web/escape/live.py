"""The pages' sockets. They only talk: moves come as forms, or through the API."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from markupsafe import Markup

from parlour.engine.display import as_json
from parlour.games.escape.room import TEAM
from parlour.hall.realtime.audience import Subscription
from parlour.hall.tables.updates import Update
from parlour.web.channel import Channel
from parlour.web.escape.drawing import Rooms, draw_board, draw_console, draw_team, the_time
from parlour.web.escape.events import events_of
from parlour.web.escape.moves import team_view
from parlour.web.escape.records import Event, Team
from parlour.web.escape.wording import news_of
from parlour.web.site import Site

_LEAST_PAUSE = 0.2
_LONGEST_SILENCE = 10
"""Then the teams are read again, since another server may have changed them."""


async def serve_team(channel: Channel, token: str) -> None:
    site = channel.site
    team = await events_of(site).team_with(token)
    latest: Update | None = None

    def message(update: Update) -> bytes:
        # Teammates share one drawing. A page that is behind needs all the news, but no old picture.
        events = update.events_for(TEAM)
        titles = {each["id"]: each["title"] for each in team_view(update)["puzzles"]}
        news = " ".join(news_of(event, titles) for event in events)
        told = {"type": "update", "now": the_time(), "events": events, "news": news}
        if update is latest:
            shared = site.drawn.setdefault(update, {})
            if (drawn := ("escape", channel.root)) not in shared:
                shared[drawn] = str(draw_team(site, channel.root, team, update))
            told["html"] = shared[drawn]
        return as_json(told)

    def on_step(update: Update) -> None:
        nonlocal latest
        latest = update
        channel.post(partial(message, update))

    watch, first = await site.hall.watch(team.id, on_step)
    try:
        if latest is None:
            on_step(first.with_events([]))
        await channel.wait_until_closed()
    finally:
        watch.close()


async def serve_console(channel: Channel, event_id: str) -> None:
    player = await channel.identify()
    event = await events_of(channel.site).hosted(event_id, player)
    await _Overview(channel, event, draw_console).serve()


async def serve_board(channel: Channel, event_id: str) -> None:
    event = await events_of(channel.site).find(event_id)
    await _Overview(channel, event, draw_board).serve()


class _Overview:
    """Watches every team of an event, and draws them together."""

    def __init__(
        self, channel: Channel, event: Event, draw: Callable[[Site, str, Event, Rooms], Markup]
    ) -> None:
        self._channel, self._event, self._draw = channel, event, draw
        self._events = events_of(channel.site)
        self._watches: dict[str, Subscription] = {}
        self._latest: dict[str, Update] = {}
        self._changed = asyncio.Event()

    async def serve(self) -> None:
        self._events.listeners[self._changed.set] = self._event.id
        jobs = [self._keep_drawing(), self._channel.wait_until_closed()]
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
        channel = self._channel
        while True:
            self._changed.clear()
            teams = await self._events.teams(self._event)
            if not teams:
                await self._events.find(self._event.id)  # Ends the socket if it is deleted.
            await self._watch(teams)
            began = time.monotonic()
            if channel.backlog:
                self._changed.set()
            else:
                rooms = [(team, self._latest[team.id]) for team in teams]
                html = str(self._draw(channel.site, channel.root, self._event, rooms))
                channel.post(as_json({"type": "update", "now": the_time(), "html": html}))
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
                watch, first = await self._channel.site.hall.watch(team.id, self._on_step)
                self._watches[team.id] = watch
                self._latest.setdefault(team.id, first)

    def _on_step(self, update: Update) -> None:
        self._latest[update.table.id] = update
        self._changed.set()
