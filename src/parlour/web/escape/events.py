"""Events and their teams, kept as documents beside the teams' matches."""

import asyncio
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import cast

import msgspec
from msgspec import Struct

from parlour.hall.commands import check_key
from parlour.hall.errors import Refused
from parlour.hall.players import clean_name, token_hash
from parlour.hall.time import wall_time
from parlour.hall.updates import Update
from parlour.puzzles import Scenario, warnings_for
from parlour.store import documents
from parlour.store.database import Query
from parlour.store.matches import Seat
from parlour.store.players import Player
from parlour.web.site import Site

MOST_TEAMS = 100
_MOST_REMEMBERED = 10_000

# The version of each stored format is in its kind.
_EVENT, _SCENARIO, _TEAM = "escape/event/1", "escape/scenario/1", "escape/team/1"

# No player has either id, so the routes of ordinary matches let nobody into these.
AS_TEAM, AS_HOST = "the team", "the host"


class Event(Struct, frozen=True):
    id: str
    """Enough to see the leaderboard, and nothing else."""
    host: str
    name: str
    puzzles: list[tuple[str, str]]
    """Ids and titles, in solving order."""
    warnings: list[str]


class Team(Struct, frozen=True):
    id: str
    """Also its match's."""
    event: str
    name: str


def events_of(site: Site) -> "Events":
    return cast(Events, site.parts["escape"])


class Events:
    def __init__(self, site: Site) -> None:
        self._hall, self._database = site.hall, site.hall.database
        self._new_events = site.limit(10, "new events by one address")
        self._new_teams = site.limit(3 * MOST_TEAMS, "new teams by one address")
        self._adding = asyncio.Lock()
        self._recent: dict[str, Team] = {}
        """By token, oldest first. It only says whose time to hold, and lets nobody in."""
        self.listeners: dict[Callable[[], None], str] = {}
        """Each is called when the event beside it gains or loses a team."""

    async def create(
        self, host: Player, address: str, scenario: Scenario, name: str, key: str | None
    ) -> Event:
        """The same request under the same key gives the same event."""
        check_key(key)
        name = clean_name(name) if name.strip() else scenario.title or scenario.id
        self._new_events.spend(address)
        script = msgspec.json.encode(scenario)
        made_of = (host.id, key or secrets.token_hex(), name, script.decode())
        event = Event(
            self._hall.derived_id(_EVENT, *made_of),
            host.id,
            name,
            [(each, scenario.puzzle(each).title) for each in scenario.order()],
            [str(each) for each in warnings_for(scenario)],
        )

        def store(now: int) -> Query[None]:
            yield from documents.put_document(_SCENARIO, event.id, script, now)
            body = msgspec.json.encode(event)
            yield from documents.put_document(_EVENT, event.id, body, now, host.id)

        await self._database.write(store(wall_time()))
        return event

    async def find(self, event_id: str) -> Event:
        query = documents.get_document(_EVENT, event_id)
        if event_id.isalnum() and (body := await self._database.read(query)):
            return msgspec.json.decode(body, type=Event)
        raise Refused(404, "no_such_event", "There is no event at this address.")

    async def hosted(self, event_id: str, player: Player | None) -> Event:
        event = await self.find(event_id)
        if player is None or player.id != event.host:
            detail = "Only this event's host can do that, from the browser or account that made it."
            raise Refused(403 if player else 401, "not_the_host", detail)
        return event

    async def hosted_by(self, player: Player) -> list[Event]:
        """Newest first."""
        found = await self._database.read(documents.list_documents(_EVENT, player.id, 50))
        return [msgspec.json.decode(body, type=Event) for body in reversed(found.values())]

    # Teams.

    def path_of(self, team: Team) -> str:
        """The team's link, which is its only key. It is worked out each time, and never stored."""
        return f"/escape/team/{self._token(team)}"

    def _token(self, team: Team) -> str:
        token = self._hall.derived_id("escape link", team.id)
        self._remember(token, team)
        return token

    def _remember(self, token: str, team: Team) -> None:
        self._recent.pop(token, None)
        self._recent[token] = team
        if len(self._recent) > _MOST_REMEMBERED:
            del self._recent[next(iter(self._recent))]

    def team_arrival(self, token: str) -> AbstractContextManager[None]:
        """Holds a team's time while its link is looked up, so that no timer overtakes its move."""
        team = self._recent.get(token)
        return self._hall.arrival(team.id) if team else nullcontext()

    @contextmanager
    def host_arrival(self, event_id: str) -> Iterator[None]:
        """The same for all of an event's teams, while its host is identified."""
        with ExitStack() as held:
            for team in self._recent.values():
                if team.event == event_id:
                    held.enter_context(self._hall.arrival(team.id))
            yield

    async def team_with(self, token: str) -> Team:
        if body := await self._database.read(documents.get_document(_TEAM, token_hash(token))):
            team = msgspec.json.decode(body, type=Team)
            self._remember(token, team)
            return team
        raise Refused(404, "no_such_team", "No team has this link. Ask your host for yours.")

    async def teams(self, event: Event) -> list[Team]:
        found = await self._database.read(documents.list_documents(_TEAM, event.id))
        return [msgspec.json.decode(body, type=Team) for body in found.values()]

    async def team_in(self, event: Event, team_id: str) -> Team:
        for team in await self.teams(event):
            if team.id == team_id:
                return team
        raise Refused(404, "no_such_team", "This event has no such team.")

    async def add_teams(
        self, event: Event, address: str, names: Sequence[str], key: str | None
    ) -> None:
        check_key(key)
        key = key or secrets.token_hex()
        asked = [
            Team(self._hall.derived_id(_TEAM, event.id, key, name), event.id, name)
            for name in team_names(names)
        ]
        async with self._adding:
            present = await self.teams(event)
            new = [team for team in asked if team not in present]
            team_names([team.name for team in (*present, *new)])
            for _ in new:
                self._new_teams.spend(address)
            script = await self._database.read(documents.get_document(_SCENARIO, event.id))
            house = {"scenario": msgspec.json.decode(script or b""), "wait_for_host": True}
            # Matches first, so that no crash leaves a team without one.
            for team in new:
                await self._hall.lobby.create_for_adapter(
                    self._hall.games["escape"],
                    [Seat(AS_TEAM, team.name)],
                    match_id=team.id,
                    house=house,
                    host=AS_HOST,
                )
            await self._database.write(self._store_teams(new, wall_time()))
        self._tell(event)

    def _store_teams(self, teams: list[Team], now: int) -> Query[None]:
        for place, team in enumerate(teams):
            key, body = token_hash(self._token(team)), msgspec.json.encode(team)
            yield from documents.put_document(_TEAM, key, body, now + place, team.event)

    async def remove_team(self, event: Event, team: Team) -> None:
        with suppress(Refused):  # Its game may be over already.
            await self._hall.move(team.id, AS_HOST, {"type": "end"})
        await self._database.write(documents.remove_document(_TEAM, token_hash(self._token(team))))
        self._tell(event)

    def _tell(self, event: Event) -> None:
        for listener, event_id in self.listeners.items():
            if event_id == event.id:
                listener()

    async def rooms(self, event: Event) -> list[tuple[Team, Update]]:
        teams = await self.teams(event)
        updates = await asyncio.gather(*(self._hall.look(team.id) for team in teams))
        return list(zip(teams, updates, strict=True))


def team_names(names: Sequence[str]) -> list[str]:
    """Tidied, and refused unless they could all be in one event."""
    if len(names) > MOST_TEAMS:
        raise Refused(422, "too_many_teams", f"An event can have up to {MOST_TEAMS} teams.")
    tidied: dict[str, str] = {}
    for given in names:
        try:
            name = clean_name(given)
        except Refused as refusal:
            raise Refused(422, refusal.code, f"“{given[:50]}”: {refusal.detail}") from None
        if name.casefold() in tidied:
            raise Refused(422, "name_taken", f"Two teams would be called “{name}”.")
        tidied[name.casefold()] = name
    return list(tidied.values())
