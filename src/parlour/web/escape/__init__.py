"""Escape-room events: a host, a scenario, and a match for each team."""

from contextlib import nullcontext
from pathlib import Path

from parlour.web.escape import api, hosting, live, pages
from parlour.web.escape.events import Events
from parlour.web.extensions import Extension

extension = Extension(
    name="escape",
    folder=Path(__file__).parent,
    game="escape",
    routes=[api.ROUTER, hosting.ROUTER, pages.ROUTER],
    sockets={
        r"/escape/team/([^/]+)/live": live.serve_team,
        r"/escape/events/([^/]+)/live": live.serve_console,
        r"/escape/board/([^/]+)/live": live.serve_board,
    },
    running=lambda site: nullcontext(Events(site)),
)
