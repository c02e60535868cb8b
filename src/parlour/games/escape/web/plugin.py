"""What escape rooms add to a server."""

from contextlib import nullcontext

from parlour.games.escape.web import api, editor, hosting, live, pages
from parlour.games.escape.web.events import EventService, events_of
from parlour.plugin import Plugin

plugin = Plugin(
    routes=[api.ROUTER, editor.ROUTER, hosting.ROUTER, pages.ROUTER],
    sockets={
        r"/escape/team/([^/]+)/live": live.serve_team,
        r"/escape/events/([^/]+)/live": live.serve_console,
        r"/escape/board/([^/]+)/live": live.serve_board,
    },
    lifespan=lambda server: nullcontext(EventService(server)),
    hand_over=lambda server, guest, account: events_of(server).hand_over(guest, account),
    home="/escape",
    commands=".commands:app",
)
