"""The host's pages: a new event, the console, the teams' links and the results."""

import secrets
from collections.abc import Sequence
from typing import Any

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.params import FromPath

from parlour.games.escape.bundled import EXAMPLE, bundled_scenarios
from parlour.hall.errors import Refused
from parlour.puzzles import MAX_SCENARIO_BYTES, InvalidScenario, json_schema
from parlour.web import bodies
from parlour.web.escape.drawing import draw_console, the_time
from parlour.web.escape.events import MOST_TEAMS, events_of, team_names
from parlour.web.escape.moves import host_move
from parlour.web.escape.records import Event
from parlour.web.escape.standings import results_csv, standings_of
from parlour.web.escape.wording import counted
from parlour.web.forms import move_in
from parlour.web.loopback import only_this_computer
from parlour.web.page_request import Form, PageRequest


async def hosted(request: PageRequest, event_id: str) -> Event:
    return await events_of(request.site).hosted(event_id, await request.visitor())


@get("")
async def welcome(request: PageRequest) -> Response[str]:
    return await _welcome(request, Form())


async def _welcome(
    request: PageRequest, form: Form, status: int = 200, problems: Sequence[object] = ()
) -> Response[str]:
    player = await request.visitor()
    return await request.page(
        "escape/new.html",
        status,
        bundled=bundled_scenarios().values(),
        events=await events_of(request.site).hosted_by(player) if player else [],
        form=form,
        problems=problems,
        most_teams=MOST_TEAMS,
        key=secrets.token_urlsafe(12),
    )


@post("", request_max_body_size=MAX_SCENARIO_BYTES + bodies.LARGEST_BODY)
async def create(request: PageRequest) -> Response[Any]:
    events, form = events_of(request.site), Form()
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


async def _read_upload(request: PageRequest, form: Form) -> bytes | None:
    """Puts the text fields in `form`, and gives the file if one was chosen."""
    try:
        parts = await request.form()
    except HTTPException as error:
        if error.status_code == 413:
            raise bodies.too_large(MAX_SCENARIO_BYTES) from None
        raise bodies.malformed("That form could not be read.") from None
    except UnicodeError:
        raise bodies.malformed("That form is not UTF-8.") from None
    form += [(name, value) for name, value in parts.items() if isinstance(value, str)]
    file = parts.get("file")
    return await file.read() if isinstance(file, UploadFile) and file.filename else None


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


@get("/events/{id:str}")
async def console(request: PageRequest, id: FromPath[str]) -> Response[str]:
    event = await hosted(request, id)
    rooms = await events_of(request.site).rooms(event)
    live = draw_console(request.site, request.root, event, rooms)
    return await request.page("escape/console.html", event=event, live=live, now=the_time())


@post("/events/{id:str}")
async def move(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    with events_of(request.site).arrivals.from_host(id):
        event, key = await hosted(request, id), form.get("_key") or None
        given = move_in(form, request.hall.games["escape"])
        count = await host_move(request.site, event, form.get("team"), given, key)
    return request.stay(f"/escape/events/{id}", f"Done for {counted(count, 'team')}.")


@post("/events/{id:str}/delete")
async def delete(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    await events_of(request.site).delete(await hosted(request, id))
    return request.go_to("/escape")


@post("/events/{id:str}/teams")
async def add_teams(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    event, form = await hosted(request, id), await request.fields()
    names, key = _lines(form.get("teams")), form.get("_key") or None
    await events_of(request.site).add_teams(event, request.address, names, key)
    return request.stay(f"/escape/events/{id}", f"Added {counted(len(names), 'team')}.")


@post("/events/{id:str}/teams/{team:str}/remove")
async def remove_team(
    request: PageRequest, id: FromPath[str], team: FromPath[str]
) -> Response[Any]:
    events, event = events_of(request.site), await hosted(request, id)
    await events.remove_team(event, await events.team_in(event, team))
    return request.stay(f"/escape/events/{id}", "The team is removed.")


@get("/events/{id:str}/links")
async def links(request: PageRequest, id: FromPath[str]) -> Response[str]:
    events, event = events_of(request.site), await hosted(request, id)
    return await request.page(
        "escape/links.html",
        event=event,
        links=[(team, request.link(events.path_of(team))) for team in await events.teams(event)],
        unreachable=only_this_computer(request.link("")),
    )


@get("/events/{id:str}/results.csv")
async def results(request: PageRequest, id: FromPath[str]) -> Response[bytes]:
    event = await hosted(request, id)
    standings = standings_of(await events_of(request.site).rooms(event), the_time())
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
