"""What escape rooms add to a server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from parlour.games.escape.web import api, editor, hosting, live, pages
from parlour.games.escape.web.events import EventService, events_of
from parlour.plugin import Plugin
from parlour.plugin.web import Server


@asynccontextmanager
async def running(server: Server) -> AsyncIterator[EventService]:
    events = EventService(server)
    upgrade = asyncio.create_task(events.upgrade.move_all_files())
    try:
        yield events
    finally:
        upgrade.cancel()
        await asyncio.gather(upgrade, return_exceptions=True)


plugin = Plugin(
    routes=[api.ROUTER, editor.ROUTER, hosting.ROUTER, pages.ROUTER],
    sockets={
        r"/escape/team/([^/]+)/live": live.serve_team,
        r"/escape/events/([^/]+)/live": live.serve_console,
        r"/escape/board/([^/]+)/live": live.serve_board,
    },
    move_paths=r"/escape/team/[^/]+|/api/escape/teams/[^/]+/moves",
    match_paths=r"/escape/(team|board|events)/.+|/api/escape/(teams|events)/.+",
    lifespan=running,
    hand_over=lambda server, guest, account: events_of(server).hand_over(guest, account),
    erase=lambda server, player: events_of(server).erase_all_of(player),
    export=lambda server, player: events_of(server).export(player),
    home="/escape",
    commands=".commands:app",
)
