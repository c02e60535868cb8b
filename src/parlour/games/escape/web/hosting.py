"""The host's pages: a new event, the console, the teams' links and the results."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from parlour import Text
from parlour.games.escape.bundled import EXAMPLE, bundled_scenarios
from parlour.games.escape.bundles import LARGEST_BUNDLE, Named, is_zip, may_be_a_scenario
from parlour.games.escape.drafts import blank, put_together
from parlour.games.escape.explaining import explain
from parlour.games.escape.web import wording
from parlour.games.escape.web.downloads import download
from parlour.games.escape.web.drawing import draw_console
from parlour.games.escape.web.events import MOST_TEAMS, events_of, team_names
from parlour.games.escape.web.moves import host_move
from parlour.games.escape.web.records import Event
from parlour.games.escape.web.standings import results_csv, standings_of
from parlour.games.escape.web.uploads import Checked, read_form, too_large
from parlour.plugin import Draft, Refused
from parlour.plugin.web import Form, Request, only_this_computer, say
from parlour.puzzles import MAX_SCENARIO_BYTES, Fault, InvalidScenario, json_schema

_LARGEST_LONE_FILE = MAX_SCENARIO_BYTES + 64 * 1024
_DRAFT = "draft:"
_MOST_WITH_STATUS = 5
"""An event's status takes reading every one of its teams' matches."""


async def hosted(request: Request, event_id: str) -> Event:
    return await events_of(request.server).hosted(event_id, await request.visitor())


@get("")
async def welcome(
    request: Request, draft: FromQuery[str] = "", deleted: FromQuery[str] = ""
) -> Response[str]:
    chosen = [("scenario", _DRAFT + draft)] if draft else []
    return await _welcome(request, Form([*chosen, ("deleted", deleted)]))


async def _welcome(
    request: Request,
    form: Form,
    status: int = 200,
    problems: Sequence[object] = (),
    lacks_files: bool = False,
) -> Response[str]:
    events, player = events_of(request.server), await request.visitor()
    own = await events.hosted_by(player) if player else []
    drafts = await events.drafts_of(player) if player else []
    used, allowance = await request.server.drafts.usage(player.id) if player else (0, 0)
    return await request.page(
        "escape/new.html",
        status,
        used=used,
        allowance=allowance,
        bundled=bundled_scenarios().values(),
        events=own,
        statuses={each.id: await _status(request, each) for each, _ in own[:_MOST_WITH_STATUS]},
        lacks_files=lacks_files,
        drafts=drafts,
        deleted=await request.server.drafts.list(await request.holder(), deleted=True),
        form=form,
        problems=problems,
        most_teams=MOST_TEAMS,
        largest=LARGEST_BUNDLE,
        key=secrets.token_urlsafe(12),
        say=wording,
    )


async def _status(request: Request, event: Event) -> str:
    events = events_of(request.server)
    standings = await standings_of(
        await events.rooms(event), request.server.now(), events.summaries.of
    )
    phases = Counter(each.phase for each in standings)
    return ", ".join(say(wording.teams_in(phase, count)) for phase, count in phases.items())


@post("", request_max_body_size=LARGEST_BUNDLE)
async def create(request: Request) -> Response[Any]:
    """Makes an event, or with `edit`, opens the chosen scenario in the editor."""
    events, form = events_of(request.server), Form()
    try:
        form, files = await read_form(request)
        if form.get("edit"):
            return request.go_to(f"/escape/drafts/{(await _draft(request, form, files)).id}")
        checked = await _chosen(request, form, files)
        if checked.missing and not form.get("without_files"):
            return await _welcome(request, form, 422, [wording.lack_of(checked.missing)], True)
        names = team_names(_lines(form.get("teams")))
        host = await request.player_or_guest(form)
        event = await events.create(host, request.address, checked, form.get("name"), form.key)
        await events.add_teams(event, request.address, names, form.key)
    except InvalidScenario as error:
        return await _welcome(request, form, 422, error.faults)
    except Refused as refusal:
        if refusal.status not in (409, 413, 422):
            raise
        return await _welcome(request, form, refusal.status, [refusal.detail])
    return request.go_to(f"/escape/events/{event.id}")


async def _chosen_draft(request: Request, form: Form, files: list[Named]) -> Draft | None:
    if files or not (choice := form.get("scenario")).startswith(_DRAFT):
        return None
    return await events_of(request.server).draft(
        choice.removeprefix(_DRAFT), await request.holder()
    )


async def _chosen(request: Request, form: Form, files: list[Named]) -> Checked:
    events = events_of(request.server)
    if draft := await _chosen_draft(request, form, files):
        try:
            return await events.uploads.check_draft(request.address, draft)
        except InvalidScenario as error:
            values = put_together(draft)
            faults = (Fault("$", explain(values, each)[1]) for each in error.faults)
            raise InvalidScenario(*faults) from None
    if (
        len(files) == 1
        and len(files[0][1]) > _LARGEST_LONE_FILE
        and not is_zip(files[0][1])
        and may_be_a_scenario(*files[0])
    ):
        raise too_large()
    return await events.uploads.check(request.address, files, form.get("scenario"))


async def _draft(request: Request, form: Form, files: list[Named]) -> Draft:
    checked = None
    if form.get("edit") != "new":
        if draft := await _chosen_draft(request, form, files):
            return draft
        checked = await _chosen(request, form, files)
    values, contents = (checked.scenario.to_dict(), checked.contents) if checked else (blank(), [])
    events, host = events_of(request.server), await request.player_or_guest(form)
    return await events.new_draft(host, request.address, values, contents, form.get("_key"))


def _lines(text: str) -> list[str]:
    return [*filter(str.strip, text.splitlines())]


@get("/events/{id:str}")
async def console(request: Request, id: FromPath[str], team: FromQuery[str] = "") -> Response[str]:
    event = await hosted(request, id)
    rooms = await events_of(request.server).rooms(event)
    in_full = next((each.id for each, _ in rooms if each.id == team), "")
    live = await draw_console(request.server, request.root, event, rooms, in_full)
    return await request.page(
        "escape/console.html", event=event, live=live, in_full=in_full, now=request.server.now()
    )


@post("/events/{id:str}")
async def move(request: Request, id: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    with events_of(request.server).arrivals.from_host(id):
        event, given = await hosted(request, id), request.move_in(form)
        count = await host_move(request.server, event, form.get("team"), given, form.key)
    done = Text.plural("Done for {n} team.", "Done for {n} teams.", count)
    return request.stay(f"/escape/events/{id}", done)


@post("/events/{id:str}/delete")
async def delete(request: Request, id: FromPath[str]) -> Response[Any]:
    await events_of(request.server).delete(await hosted(request, id))
    return request.go_to("/escape")


@post("/events/{id:str}/edit")
async def edit_a_copy(request: Request, id: FromPath[str]) -> Response[Any]:
    event, host = await hosted(request, id), await request.player()
    key = (await request.fields()).get("_key")
    draft = await events_of(request.server).copy_to_draft(host, request.address, event, key)
    return request.go_to(f"/escape/drafts/{draft.id}")


@post("/events/{id:str}/teams")
async def add_teams(request: Request, id: FromPath[str]) -> Response[Any]:
    event, form = await hosted(request, id), await request.fields()
    names = _lines(form.get("teams"))
    await events_of(request.server).add_teams(event, request.address, names, form.key)
    done = Text.plural("Added {n} team.", "Added {n} teams.", len(names))
    return request.stay(f"/escape/events/{id}", done)


@post("/events/{id:str}/teams/{team:str}/remove")
async def remove_team(request: Request, id: FromPath[str], team: FromPath[str]) -> Response[Any]:
    events, event = events_of(request.server), await hosted(request, id)
    await events.remove_team(event, await events.team_in(event, team))
    return request.stay(f"/escape/events/{id}", Text("The team is removed."))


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
    standings = await standings_of(
        await events_of(request.server).rooms(event), request.server.now()
    )
    return download(
        "results.csv", "text/csv", await asyncio.to_thread(results_csv, event, standings)
    )


@get("/example.json")
async def example() -> Response[bytes]:
    return download("my-room.json", "application/json", EXAMPLE.read_bytes())


@get("/scenario.schema.json")
async def schema() -> dict[str, Any]:
    return json_schema()


_HANDLERS = [welcome, create, console, move, delete, add_teams, remove_team, links, results]
ROUTER = Router(
    "/escape", route_handlers=[*_HANDLERS, edit_a_copy, example, schema], include_in_schema=False
)
