"""The live part of each page. A page and its socket both draw it here."""

from datetime import timedelta
from heapq import nlargest
from typing import Any

from markupsafe import Markup

from parlour import HOST
from parlour.games.escape.files import Files
from parlour.games.escape.web import wording
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.moves import team_view
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.standings import Standing, by_rank, standings_of
from parlour.games.escape.web.texts import page_renderer
from parlour.plugin import Snapshot
from parlour.plugin.web import Server

FEED_LENGTH = 20
_AT_ONCE = timedelta(seconds=5)

Rooms = list[tuple[Team, Snapshot]]


def draw_team(server: Server, root: str, team: Team, files: Files, update: Snapshot) -> Markup:
    action = root + events_of(server).path_of(team)
    return _draw(
        server,
        root,
        "team",
        team=team,
        view=team_view(update),
        near_misses=_near_misses(update),
        action=action,
        markdown=page_renderer(files, action),
    )


def _near_misses(update: Snapshot) -> dict[str, dict[str, str]]:
    """By puzzle, what the team itself typed and the reply. Its view has only the replies."""
    found: dict[str, dict[str, str]] = {}
    for each in update.view(HOST)["attempts"]:
        if each["outcome"] == "partial":
            found.setdefault(each["puzzle"], {})[each["text"]] = each["message"]
    return found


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
        messages=_messages(standings),
        stuck=nlargest(3, playing, key=lambda each: each.stuck),
    )


def _messages(standings: list[Standing]) -> list[tuple[Any, list[Team]]]:
    """Newest first, each with the teams that got it. Each team's match has its own copy."""
    notes = [(note, each.team) for each in standings for note in each.view["messages"]]
    sent: list[tuple[Any, list[Team]]] = []
    latest: dict[str, tuple[Any, list[Team]]] = {}
    for note, team in sorted(notes, key=lambda pair: pair[0]["at"]):
        same = latest.get(note["text"])
        if same is None or team in same[1] or note["at"] - same[0]["at"] > _AT_ONCE:
            latest[note["text"]] = same = note, []
            sent.append(same)
        same[1].append(team)
    return sent[::-1]


def draw_board(server: Server, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = by_rank(standings_of(rooms, server.now()))
    return _draw(server, root, "board", event=event, standings=standings)


def _draw(server: Server, root: str, page: str, **context: Any) -> Markup:
    template = f"escape/{page}_live.html"
    return server.render(template, **context, root=root, say=wording, now=server.now())
