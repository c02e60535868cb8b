"""The live part of each page. A page and its socket both draw it here."""

import asyncio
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
from parlour.games.escape.web.standings import Rooms, Standing, by_rank, standings_of
from parlour.games.escape.web.texts import html_of
from parlour.plugin import Snapshot
from parlour.plugin.web import Server, say

FEED_LENGTH = 20
_AT_ONCE = timedelta(seconds=5)
_MOST_CONTROLS = 1000
"""The console has controls for this many puzzles in all, shared among the teams."""


async def draw_team(
    server: Server, root: str, team: Team, files: Files, update: Snapshot
) -> Markup:
    action = root + events_of(server).path_of(team)
    view = team_view(update)
    story = view["intro" if view["phase"] in ("waiting", "playing", "paused") else "ending"]
    texts = [story, *(each["body"] for each in view["puzzles"])]
    html = await asyncio.to_thread(html_of, texts, files, action)
    return await _draw(
        server,
        root,
        "team",
        team=team,
        view=view,
        near_misses=_near_misses(update),
        action=action,
        markdown=html.__getitem__,
    )


def _near_misses(update: Snapshot) -> dict[str, dict[str, str]]:
    """By puzzle, what the team itself typed and the reply. Its view has only the replies."""
    found: dict[str, dict[str, str]] = {}
    for each in update.view(HOST)["attempts"]:
        if each["outcome"] == "partial":
            found.setdefault(each["puzzle"], {})[each["text"]] = each["message"]
    return found


async def draw_console(
    server: Server, root: str, event: Event, rooms: Rooms, in_full: str = ""
) -> Markup:
    """`in_full` is the id of a team that is to have the controls of all its puzzles."""
    standings = await standings_of(rooms, server.now())
    attempts = ((each.team, attempt) for each in standings for attempt in each.view["attempts"])
    playing = (each for each in standings if each.phase == "playing")
    return await _draw(
        server,
        root,
        "console",
        event=event,
        action=f"{root}/escape/events/{event.id}",
        titles=dict(event.puzzles),
        statuses={status: say(words) for status, words in wording.STATUSES.items()},
        standings=standings,
        in_full=in_full,
        most_to_help=_MOST_CONTROLS // max(len(standings), 1),
        parked=len(rooms) - len(standings),
        phases={each.phase for each in standings},
        feed=nlargest(FEED_LENGTH, attempts, key=lambda pair: pair[1]["at"]),
        messages=_messages(standings),
        stuck=nlargest(3, playing, key=lambda each: each.stuck),
    )


def _messages(standings: list[Standing]) -> list[tuple[Any, list[Team]]]:
    """Newest first, each with the teams that got it. Each team's match has its own copy."""
    notes = [(note, each.team) for each in standings for note in each.view["messages"]]
    sent: list[tuple[Any, dict[str, Team]]] = []
    latest: dict[str, tuple[Any, dict[str, Team]]] = {}
    for note, team in sorted(notes, key=lambda pair: pair[0]["at"]):
        same = latest.get(note["text"])
        if same is None or team.id in same[1] or note["at"] - same[0]["at"] > _AT_ONCE:
            latest[note["text"]] = same = note, {}
            sent.append(same)
        same[1][team.id] = team
    return [(note, [*teams.values()]) for note, teams in reversed(sent)]


async def draw_board(server: Server, root: str, event: Event, rooms: Rooms) -> Markup:
    standings = await standings_of(rooms, server.now(), events_of(server).summaries.of)
    return await _draw(server, root, "board", event=event, standings=by_rank(standings))


async def _draw(server: Server, root: str, page: str, **context: Any) -> Markup:
    template = f"escape/{page}_live.html"
    return await server.render_in_slices(
        template, **context, root=root, say=wording, now=server.now()
    )
