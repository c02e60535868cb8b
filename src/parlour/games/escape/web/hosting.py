"""The host's pages: a new event, the console, the teams' links and the results."""

import secrets
from collections.abc import Sequence
from typing import Any

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.params import FromPath

from parlour.games.escape.bundled import EXAMPLE, bundled_scenarios
from parlour.games.escape.web.drawing import draw_console
from parlour.games.escape.web.events import MOST_TEAMS, events_of, team_names
from parlour.games.escape.web.moves import host_move
from parlour.games.escape.web.records import Event
from parlour.games.escape.web.standings import results_csv, standings_of
from parlour.games.escape.web.wording import counted
from parlour.plugin import Refused
from parlour.plugin.web import Form, Request, only_this_computer
from parlour.puzzles import MAX_SCENARIO_BYTES, InvalidScenario, json_schema

_ROOM_FOR_FIELDS = 64 * 1024


async def hosted(request: Request, event_id: str) -> Event:
    return await events_of(request.server).hosted(event_id, await request.visitor())


@get("")
async def welcome(request: Request) -> Response[str]:
    return await _welcome(request, Form())


async def _welcome(
    request: Request, form: Form, status: int = 200, problems: Sequence[object] = ()
) -> Response[str]:
    player = await request.visitor()
    return await request.page(
        "escape/new.html",
        status,
        bundled=bundled_scenarios().values(),
        events=await events_of(request.server).hosted_by(player) if player else [],
        form=form,
        problems=problems,
        most_teams=MOST_TEAMS,
        key=secrets.token_urlsafe(12),
    )


@post("", request_max_body_size=MAX_SCENARIO_BYTES + _ROOM_FOR_FIELDS)
async def create(request: Request) -> Response[Any]:
    events, form = events_of(request.server), Form()
    try:
        file = await _read_upload(request, form)
        checked = await events.uploads.check(request.address, file, form.get("scenario"))
        names, key = team_names(_lines(form.get("teams"))), form.get("_key") or None
        host = await request.player_or_guest(form)
        event = await events.create(host, request.address, checked, form.get("name"), key)
        await events.add_teams(event, request.address, names, key)
    except InvalidScenario as error:
        return await _welcome(request, form, 422, error.faults)
    except Refused as refusal:
        if refusal.status not in (409, 413, 422):
            raise
        return await _welcome(request, form, refusal.status, [refusal.detail])
    return request.go_to(f"/escape/events/{event.id}")


async def _read_upload(request: Request, form: Form) -> bytes | None:
    """Puts the text fields in `form`, and gives the file if one was chosen."""
    try:
        parts = await request.form()
    except HTTPException as error:
        if error.status_code == 413:
            detail = f"That is too large: the limit is {MAX_SCENARIO_BYTES // 1024:,} KiB."
            raise Refused(413, "too_large", detail) from None
        raise Refused(422, "bad_request", "That form could not be read.") from None
    except UnicodeError:
        raise Refused(422, "bad_request", "That form is not UTF-8.") from None
    form += [(name, value) for name, value in parts.items() if isinstance(value, str)]
    file = parts.get("file")
    return await file.read() if isinstance(file, UploadFile) and file.filename else None


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


@get("/events/{id:str}")
async def console(request: Request, id: FromPath[str]) -> Response[str]:
    event = await hosted(request, id)
    rooms = await events_of(request.server).rooms(event)
    live = draw_console(request.server, request.root, event, rooms)
    return await request.page(
        "escape/console.html", event=event, live=live, now=request.server.now()
    )


@post("/events/{id:str}")
async def move(request: Request, id: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    with events_of(request.server).arrivals.from_host(id):
        event, key = await hosted(request, id), form.get("_key") or None
        given = request.move_in(form)
        count = await host_move(request.server, event, form.get("team"), given, key)
    return request.stay(f"/escape/events/{id}", f"Done for {counted(count, 'team')}.")


@post("/events/{id:str}/delete")
async def delete(request: Request, id: FromPath[str]) -> Response[Any]:
    await events_of(request.server).delete(await hosted(request, id))
    return request.go_to("/escape")


@post("/events/{id:str}/teams")
async def add_teams(request: Request, id: FromPath[str]) -> Response[Any]:
    event, form = await hosted(request, id), await request.fields()
    names, key = _lines(form.get("teams")), form.get("_key") or None
    await events_of(request.server).add_teams(event, request.address, names, key)
    return request.stay(f"/escape/events/{id}", f"Added {counted(len(names), 'team')}.")


@post("/events/{id:str}/teams/{team:str}/remove")
async def remove_team(request: Request, id: FromPath[str], team: FromPath[str]) -> Response[Any]:
    events, event = events_of(request.server), await hosted(request, id)
    await events.remove_team(event, await events.team_in(event, team))
    return request.stay(f"/escape/events/{id}", "The team is removed.")


@get("/events/{id:str}/links")
async def links(request: Request, id: FromPath[str]) -> Response[str]:
    events, event = events_of(request.server), await hosted(request, id)
    return await request.page(
        "escape/links.html",
        event=event,
        links=[(team, request.link(events.path_of(team))) for team in await events.teams(event)],
        unreachable=only_this_computer(request.link("")),
    )


@get("/events/{id:str}/results.csv")
async def results(request: Request, id: FromPath[str]) -> Response[bytes]:
    event = await hosted(request, id)
    standings = standings_of(await events_of(request.server).rooms(event), request.server.now())
    return _download("results.csv", "text/csv", results_csv(event, standings))


@get("/example.json")
async def example() -> Response[bytes]:
    return _download("my-room.json", "application/json", EXAMPLE.read_bytes())


@get("/scenario.schema.json")
async def schema() -> dict[str, Any]:
    return json_schema()


def _download(name: str, media_type: str, content: bytes) -> Response[bytes]:
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)


_HANDLERS = [welcome, create, console, move, delete, add_teams, remove_team, links, results]
ROUTER = Router("/escape", route_handlers=[*_HANDLERS, example, schema], include_in_schema=False)
