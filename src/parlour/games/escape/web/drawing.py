"""The live part of each page. A page and its socket both draw it here."""

from heapq import nlargest
from typing import Any

from markupsafe import Markup

from parlour.games.escape.web import wording
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.markdown import page_renderer
from parlour.games.escape.web.moves import team_view
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.standings import by_rank, standings_of
from parlour.plugin import Snapshot
from parlour.plugin.web import Server

FEED_LENGTH = 20

Rooms = list[tuple[Team, Snapshot]]


def draw_team(server: Server, root: str, team: Team, update: Snapshot) -> Markup:
    action = root + events_of(server).path_of(team)
    view, to_html = team_view(update), page_renderer()
    return _draw(server, root, "team", team=team, view=view, action=action, markdown=to_html)


def draw_console(server: Server, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = standings_of(rooms, server.now())
    attempts = ((each.team, attempt) for each in standings for attempt in each.view["attempts"])
    playing = (each for each in standings if each.phase == "playing")
    return _draw(
        server,
        root,
        "console",
        event=event,
        action=f"{root}/escape/events/{event.id}",
        titles=dict(event.puzzles),
        standings=standings,
        parked=len(rooms) - len(standings),
        phases={each.phase for each in standings},
        feed=nlargest(FEED_LENGTH, attempts, key=lambda pair: pair[1]["at"]),
        stuck=nlargest(3, playing, key=lambda each: each.stuck),
    )


def draw_board(server: Server, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = by_rank(standings_of(rooms, server.now()))
    return _draw(server, root, "board", event=event, standings=standings)


def _draw(server: Server, root: str, page: str, **context: Any) -> Markup:
    template = f"escape/{page}_live.html"
    return server.render(template, **context, root=root, say=wording, now=server.now())
