"""Events for programs, such as a booking system or a prop that reports its own solving."""

from datetime import datetime
from typing import Any, cast

from litestar import Router, delete, get, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Raw, Struct

from parlour.games.escape.bundles import LARGEST_BUNDLE, is_zip
from parlour.games.escape.files import MOST_IN_ALL
from parlour.games.escape.markdown import readdressed
from parlour.games.escape.room import TEAM
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.hosting import hosted
from parlour.games.escape.web.moves import host_move, team_move, team_view
from parlour.games.escape.web.records import Event
from parlour.games.escape.web.standings import standings_of
from parlour.games.escape.web.uploads import too_large
from parlour.plugin import Refused, Snapshot, file_key, in_slices
from parlour.plugin.web import PROBLEMS, TOKEN, Request, as_json
from parlour.puzzles import MAX_SCENARIO_BYTES, InvalidScenario


class NewTeams(Struct, forbid_unknown_fields=True):
    names: list[str]
    key: str | None = None


class TeamMove(Struct, forbid_unknown_fields=True):
    move: dict[str, Any]
    key: str | None = None


class HostMove(TeamMove):
    team: str | None = None


class TeamReport(Struct):
    id: str
    name: str
    link: str
    rank: int | None
    view: dict[str, Any]


class EventReport(Struct):
    id: str
    name: str
    leaderboard: str
    warnings: list[str]
    teams: list[TeamReport]


class RoomReport(Struct):
    seq: int
    now: datetime
    view: dict[str, Any]
    events: list[dict[str, Any]]


@post("/events", security=TOKEN, responses=PROBLEMS, request_max_body_size=LARGEST_BUNDLE)
async def create_event(
    request: Request,
    bundled: FromQuery[str] = "",
    name: FromQuery[str] = "",
    key: FromQuery[str | None] = None,
) -> EventReport:
    """Makes an event, which you host.

    The body is a scenario file, or a ZIP of one with its files, unless `bundled` names one.
    """
    events, host = events_of(request.server), await request.player()
    # Counted before it is read where that can be, so that one which is refused takes no memory.
    declared = 0 if bundled else min(request.content_length or 0, MOST_IN_ALL)
    request.server.count_bytes(request.address, declared)
    body = b"" if bundled else await request.body()
    request.server.count_bytes(request.address, len(body) - declared)
    if len(body) > MAX_SCENARIO_BYTES and not is_zip(body):
        raise too_large()
    try:
        checked = await events.uploads.check(
            request.address, [] if bundled else [("", body)], bundled
        )
    except InvalidScenario as error:
        raise Refused(422, "bad_scenario", str(error)) from None
    event = await events.create(host, request.address, checked, name, key)
    return await _report(request, event)


@get("/events/{id:str}", security=TOKEN, responses=PROBLEMS)
async def get_event(request: Request, id: FromPath[str]) -> EventReport:
    """Every team's link, rank and room. For the event's host."""
    return await _report(request, await hosted(request, id))


@delete("/events/{id:str}", security=TOKEN, responses=PROBLEMS)
async def delete_event(request: Request, id: FromPath[str]) -> None:
    """Ends its games, and removes its scenario, teams, guesses and results for good."""
    await events_of(request.server).delete(await hosted(request, id))


@post("/events/{id:str}/teams", security=TOKEN, responses=PROBLEMS)
async def add_teams(request: Request, id: FromPath[str], data: JSONBody[NewTeams]) -> EventReport:
    """Adds teams, which wait for the host's `start`."""
    event = await hosted(request, id)
    await events_of(request.server).add_teams(event, request.address, data.names, data.key)
    return await _report(request, event)


@post("/events/{id:str}/moves", security=TOKEN, responses=PROBLEMS, status_code=200)
async def move_as_host(
    request: Request, id: FromPath[str], data: JSONBody[HostMove]
) -> EventReport:
    """A host's move, for one `team`, or else for each in which it is legal."""
    with events_of(request.server).arrivals.from_host(id):
        event = await hosted(request, id)
        await host_move(request.server, event, data.team, data.move, data.key)
    return await _report(request, event)


@get("/teams/{token:str}", responses=PROBLEMS)
async def get_room(request: Request, token: FromPath[str]) -> RoomReport:
    """A team's room. `token` is the last part of its link."""
    team = await events_of(request.server).team_with(token)
    return await _room(request, token, await request.server.matches.get(team.id))


@post("/teams/{token:str}/moves", responses=PROBLEMS, status_code=200)
async def move_as_team(
    request: Request, token: FromPath[str], data: JSONBody[TeamMove]
) -> RoomReport:
    """A `guess` or a `hint`."""
    return await _room(request, token, await team_move(request.server, token, data.move, data.key))


async def _room(request: Request, token: str, update: Snapshot) -> RoomReport:
    """Its texts give each file's address in place of its name."""
    events = events_of(request.server)
    team = await events.team_with(token)
    files, base = await events.files_of(team.event), request.root + events.path_of(team)

    def address_of(name: str) -> str:
        file = files.get(file_key(name))
        return f"{base}/files/{file.digest if file else 'missing'}"

    view = team_view(update)
    places = [(view, "intro"), (view, "ending"), *((each, "body") for each in view["puzzles"])]
    async for part, name in in_slices(places):
        part[name] = readdressed(part[name], address_of)
    return RoomReport(update.seq, request.server.now(), view, update.events_for(TEAM))


async def _report(request: Request, event: Event) -> EventReport:
    events = events_of(request.server)
    standings = await standings_of(await events.rooms(event), request.server.now())
    teams = [
        TeamReport(
            each.team.id,
            each.team.name,
            request.link(events.path_of(each.team)),
            each.rank,
            cast(Any, Raw(as_json(each.view))),  # All of them at once would take too long.
        )
        async for each in in_slices(standings)
    ]
    board = request.link(f"/escape/board/{event.id}")
    return EventReport(event.id, event.name, board, event.warnings, teams)


_FOR_HOSTS = [create_event, get_event, delete_event, add_teams, move_as_host]
ROUTER = Router(
    "/api/escape", route_handlers=[*_FOR_HOSTS, get_room, move_as_team], tags=["Escape rooms"]
)
