"""What escape rooms add to a server."""

from contextlib import nullcontext

from parlour.games.escape.web import api, hosting, live, pages
from parlour.games.escape.web.events import EventService
from parlour.plugin import Plugin

plugin = Plugin(
    routes=[api.ROUTER, hosting.ROUTER, pages.ROUTER],
    sockets={
        r"/escape/team/([^/]+)/live": live.serve_team,
        r"/escape/events/([^/]+)/live": live.serve_console,
        r"/escape/board/([^/]+)/live": live.serve_board,
    },
    lifespan=lambda server: nullcontext(EventService(server)),
    home="/escape",
    commands=".commands:app",
)
