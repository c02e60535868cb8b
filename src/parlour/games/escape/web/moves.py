"""Sends a team's and a host's moves to their matches, for the pages and the API alike."""

import asyncio
from math import ceil
from typing import Any

from parlour.games.escape.room import TEAM
from parlour.games.escape.web.events import AS_HOST, AS_TEAM, events_of
from parlour.games.escape.web.records import Event
from parlour.plugin import Refused, Snapshot
from parlour.plugin.web import Server


def team_view(update: Snapshot) -> dict[str, Any]:
    view: dict[str, Any] | None = update.view(TEAM)
    if view is None:
        raise Refused(409, "parked", "This room is closed until the server is mended.")
    return view


async def team_move(server: Server, token: str, move: dict[str, Any], key: str | None) -> Snapshot:
    events = events_of(server)
    with events.arrivals.from_team(token):
        team = await events.team_with(token)
        server.count_request(team.id)
        made = server.matches.move(team.id, AS_TEAM, move, key)
    try:
        return await made
    except Refused as refusal:
        if refusal.code != "throttled":
            raise
        puzzles = team_view(await server.matches.get(team.id))["puzzles"]
        now = server.now()
        retry_at = next(each["retry_at"] for each in puzzles if each["id"] == move["puzzle"])
        seconds = max(ceil(((retry_at or now) - now).total_seconds()), 1)
        raise Refused(429, refusal.code, refusal.detail, retry_after=seconds) from None


async def host_move(
    server: Server, event: Event, team_id: str | None, move: dict[str, Any], key: str | None
) -> int:
    """For one team, or for each in which the move is legal. Gives how many that was."""
    events = events_of(server)
    teams = [await events.team_in(event, team_id)] if team_id else await events.teams(event)
    if not teams:
        raise Refused(409, "no_teams", "Add a team first.")
    outcomes = await asyncio.gather(
        *(server.matches.move(team.id, AS_HOST, move, key) for team in teams),
        return_exceptions=True,
    )
    failures = [each for each in outcomes if isinstance(each, BaseException)]
    for failure in failures:
        if not isinstance(failure, Refused) or failure.status != 409 or failures == outcomes:
            raise failure
    return len(outcomes) - len(failures)
