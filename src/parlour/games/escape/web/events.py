"""What a host does with events and their teams. Each team plays a match of its own."""

import asyncio
import hashlib
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

import msgspec

from parlour import Text
from parlour.games.escape.drafts import Values, taken_apart
from parlour.games.escape.files import Contents, Files, by_key
from parlour.games.escape.room import checked_script
from parlour.games.escape.web.arrivals import Arrivals
from parlour.games.escape.web.locks import Locks
from parlour.games.escape.web.records import Doubt, Event, Records, Team
from parlour.games.escape.web.standings import Rooms, Summaries
from parlour.games.escape.web.upgrading import Upgrade
from parlour.games.escape.web.uploads import Checked, Uploads
from parlour.plugin import (
    Draft,
    File,
    Player,
    Refused,
    Seat,
    check_key,
    clean_name,
    name_key,
)
from parlour.plugin.web import Server, look_up

MOST_TEAMS = 100
_ROOMS_AT_A_TIME = 10
_MOST_EXPORTED = 10_000

# No player has either id, so the routes of ordinary matches let nobody into these.
AS_TEAM, AS_HOST = "the team", "the host"


def events_of(server: Server) -> "EventService":
    return cast(EventService, server.state)


class EventService:
    def __init__(self, server: Server) -> None:
        self._server, self._matches = server, server.matches
        self._records = Records(server.documents)
        self._new_events = server.limit(10, "new events by one address")
        self._new_teams = server.limit(3 * MOST_TEAMS, "new teams by one address")
        self._new_drafts = server.limit(10, "new scenarios by one address")
        self._changing = Locks()
        self.arrivals, self.uploads = Arrivals(server.matches), Uploads(server)
        self.upgrade, self.summaries = Upgrade(server), Summaries()
        self.listeners: dict[Callable[[], None], str] = {}
        """Each is called when the event beside it gains or loses a team, or is deleted."""

    async def create(
        self, host: Player, address: str, checked: Checked, name: str, key: str | None
    ) -> Event:
        """The same request under the same key gives the same event."""
        check_key(key)
        scenario = checked.scenario
        name = clean_name(name) if name.strip() else scenario.title or scenario.id
        self._new_events.spend(address)
        made_of = (host.id, key or secrets.token_hex(), name, checked.script)
        files = sorted(f"{each.name}/{each.digest}" for each in checked.contents)
        event = Event(
            self._server.secret_id("escape/event/1", *made_of, *files),
            host.id,
            name,
            [(each, scenario.puzzle(each).title) for each in scenario.order()],
            [each.message if each.path == "$" else str(each) for each in checked.warnings],
            self._server.now(),
            [*map(Doubt.of, checked.warnings)],
        )
        if await self._records.was_deleted(event):
            raise Refused(409, "deleted", "This request made an event that has since been deleted.")
        is_repeated = await self._records.get_event(event.id) is not None
        # The event comes first, so that no crash leaves files that nobody can delete.
        await self._records.put_event(event, checked.script.encode())
        try:
            if checked.contents:
                await self._server.files.keep(event.id, host.id, checked.contents)
        except Refused:
            if not is_repeated:
                await self._records.forget_event(event)
            raise
        return event

    async def files_of(self, event_id: str) -> Files:
        await self.upgrade.move(event_id)
        return by_key(await self._server.files.held_by(event_id))

    # Drafts.

    async def draft(self, id: str, host: str | None) -> Draft:
        await self.upgrade.move(id)
        return await self._server.drafts.get(id, host)

    async def drafts_of(self, host: Player) -> list[Draft]:
        await self.upgrade.move_drafts_of(host.id)
        return await self._server.drafts.list(host.id)

    async def new_draft(
        self, host: Player, address: str, values: Values, files: Contents | list[File], key: str
    ) -> Draft:
        """The same request under the same key gives the same draft."""
        self._new_drafts.spend(address)
        made_of = (host.id, key or secrets.token_hex(), repr(values), *(f.digest for f in files))
        id = self._server.secret_id("escape/draft/1", *made_of)
        return await self._server.drafts.create(host.id, *taken_apart(values), files, id=id)

    async def copy_to_draft(self, host: Player, address: str, event: Event, key: str) -> Draft:
        if (script := await self._records.get_script(event)) is None:
            raise _no_such_event()
        files = [*(await self.files_of(event.id)).values()]
        return await self.new_draft(host, address, msgspec.json.decode(script), files, key)

    # Events that exist.

    async def hand_over(self, guest: Player, account: Player) -> None:
        await self.upgrade.move_drafts_of(guest.id)
        async with self._changing.of(guest.id):
            await self._records.hand_over(guest.id, account.id)

    async def erase_all_of(self, host: Player) -> None:
        await self.upgrade.move_drafts_of(host.id)
        while events := await self.hosted_by(host):
            for event, _ in events:
                await self.delete(event)

    async def export(self, host: Player) -> list[dict[str, object]]:
        """Gives a host's events without their ids, which open their leaderboards."""
        await self.upgrade.move_drafts_of(host.id)
        return [
            {
                "name": event.name,
                "made": event.made,
                "teams": [team.name for team in teams],
                "scenario": msgspec.Raw(await self._records.get_script(event) or b"null"),
            }
            for event, teams in await self._records.events_by(host.id, _MOST_EXPORTED)
        ]

    async def delete(self, event: Event) -> None:
        async with self._changing.of(event.host), self._changing.of(event.id):
            await asyncio.gather(*map(self._end, await self.teams(event)))
            await self.upgrade.move(event.id)
            await self._server.files.release(event.id)
            await self._records.delete_event(event)
        self._tell(event)

    async def find(self, event_id: str) -> Event:
        if event_id.isalnum() and (event := await self._records.get_event(event_id)):
            return event
        raise _no_such_event()

    async def hosted(self, event_id: str, player: Player | None) -> Event:
        event = await self.find(event_id)
        if player is None or player.id != event.host:
            detail = Text(
                "Only this event's host can do that, from the browser or account that made it."
            )
            raise Refused(403 if player else 401, "not_the_host", detail)
        return event

    async def hosted_by(self, player: Player) -> list[tuple[Event, list[Team]]]:
        """Newest first."""
        return await self._records.events_by(player.id, 50)

    # Teams.

    def path_of(self, team: Team) -> str:
        """The team's link, which is its only key. It is worked out each time, and never stored."""
        return f"/escape/team/{self._token(team)}"

    def _token(self, team: Team) -> str:
        token = self._server.secret_id("escape link", team.id)
        self.arrivals.remember(token, team)
        return token

    async def team_with(self, token: str) -> Team:
        if team := await self._records.get_team(_hashed(token)):
            self.arrivals.remember(token, team)
            return team
        raise Refused(404, "no_such_team", "No team has this link. Ask your host for yours.")

    async def teams(self, event: Event) -> list[Team]:
        return await self._records.teams_in(event)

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
            Team(self._server.secret_id("escape/team/1", event.id, key, name), event.id, name)
            for name in team_names(names)
        ]
        async with self._changing.of(event.id):
            present = await self.teams(event)
            gone = await self._records.removed_from(event)
            new = [team for team in asked if team not in present and team.id not in gone]
            team_names([team.name for team in new], [team.name for team in present])
            for _ in new:
                self._new_teams.spend(address)
            if (script := await self._records.get_script(event)) is None:
                raise _no_such_event()
            text = script.decode()
            house = {"scenario": text, "wait_for_host": True, "long_memory": True}
            # Matches first, so that no crash leaves a team without one.
            for team in new:
                # The rules run on the loop, so they must find the scenario checked already.
                await asyncio.to_thread(checked_script, text)
                await self._matches.create(
                    [Seat(AS_TEAM, team.name)], id=team.id, house=house, host=AS_HOST
                )
            by_link = {_hashed(self._token(team)): team for team in new}
            await self._records.put_teams(by_link)
        self._tell(event)

    async def remove_team(self, event: Event, team: Team) -> None:
        await self._end(team)
        link = _hashed(self._token(team))
        await self._records.remove_team(link, team)
        self._tell(event)

    async def _end(self, team: Team) -> None:
        with suppress(Refused):  # Its game may be over already.
            await self._matches.move(team.id, AS_HOST, {"type": "end"})

    def _tell(self, event: Event) -> None:
        for listener, event_id in self.listeners.items():
            if event_id == event.id:
                listener()

    async def rooms(self, event: Event) -> Rooms:
        teams, rooms = await self.teams(event), []
        for first in range(0, len(teams), _ROOMS_AT_A_TIME):  # Each may have to be loaded.
            some = teams[first : first + _ROOMS_AT_A_TIME]
            rooms += await asyncio.gather(*(self._matches.get(team.id) for team in some))
        return list(zip(teams, rooms, strict=True))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _no_such_event() -> Refused:
    return Refused(404, "no_such_event", "There is no such event. Its host may have deleted it.")


def team_names(names: Sequence[str], present: Sequence[str] = ()) -> list[str]:
    """Tidied, and refused unless they could all join the teams that are `present`.

    Those are not judged again, since they may have been named under a laxer rule.
    """
    if len(names) + len(present) > MOST_TEAMS:
        raise Refused(
            422, "too_many_teams", Text("An event can have up to {most} teams.", most=MOST_TEAMS)
        )
    tidied, taken = [], {*map(name_key, present)}
    for given in names:
        try:
            name = clean_name(given)
        except Refused as refusal:
            detail = Text("“{name}”: {problem}", name=given[:50], problem=look_up(refusal.detail))
            raise Refused(422, refusal.code, detail) from None
        if name_key(name) in taken:
            raise Refused(422, "name_taken", Text("Two teams would be called “{name}”.", name=name))
        tidied.append(name)
        taken.add(name_key(name))
    return tidied
