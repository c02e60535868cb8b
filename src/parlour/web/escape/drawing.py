"""The live part of each page. A page and its socket both draw it here."""

from datetime import datetime
from heapq import nlargest
from typing import Any

from markupsafe import Markup

from parlour.hall.tables.updates import Update
from parlour.hall.time import to_datetime
from parlour.store.database import wall_time
from parlour.web.escape import wording
from parlour.web.escape.events import events_of
from parlour.web.escape.markdown import page_renderer
from parlour.web.escape.moves import team_view
from parlour.web.escape.records import Event, Team
from parlour.web.escape.standings import by_rank, standings_of
from parlour.web.site import Site

FEED_LENGTH = 20

Rooms = list[tuple[Team, Update]]


def the_time() -> datetime:
    return to_datetime(wall_time())


def draw_team(site: Site, root: str, team: Team, update: Update) -> Markup:
    action = root + events_of(site).path_of(team)
    view, to_html = team_view(update), page_renderer()
    return _draw(site, root, "team", team=team, view=view, action=action, markdown=to_html)


def draw_console(site: Site, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = standings_of(rooms, the_time())
    attempts = ((each.team, attempt) for each in standings for attempt in each.view["attempts"])
    playing = (each for each in standings if each.phase == "playing")
    return _draw(
        site,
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


def draw_board(site: Site, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = by_rank(standings_of(rooms, the_time()))
    return _draw(site, root, "board", event=event, standings=standings)


def _draw(site: Site, root: str, page: str, **context: Any) -> Markup:
    template = site.templates.get_template(f"escape/{page}_live.html")
    return Markup(template.render(context, root=root, say=wording, now=the_time()))
