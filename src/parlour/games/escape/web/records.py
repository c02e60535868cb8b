"""Events and their teams as they are stored: documents beside the teams' matches."""

from datetime import datetime
from typing import Self, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour import Text
from parlour.plugin import Document, Documents
from parlour.puzzles import Fault

# The version of each stored format is in its kind.
EVENT, TEAM = "event/1", "team/1"
_SCENARIO = "scenario/1"
_REMOVED = "removed/1"
"""The id of an event or a team that is gone, so that a repeated request cannot bring it back."""


class Doubt(Struct, frozen=True):
    """A `Doubt` is a warning as its `Text` was made, so that each reader can have it translated."""

    path: str
    message: str
    values: dict[str, str]

    @classmethod
    def of(cls, fault: Fault) -> Self:
        text = cast(Text, fault.text)
        return cls(fault.path, text.message, {name: str(x) for name, x in text.values.items()})

    @property
    def text(self) -> Text:
        return Text(self.message, **self.values)


class Event(Struct, frozen=True):
    id: str
    """Enough to see the leaderboard, and nothing else."""
    host: str
    name: str
    puzzles: list[tuple[str, str]]
    """Ids and titles, in solving order."""
    warnings: list[str]
    made: datetime | None = None
    """Older events lack it."""
    doubts: list[Doubt] = []
    """The `warnings` again, for the console. Older events lack them too."""


class Team(Struct, frozen=True):
    id: str
    """Also its match's."""
    event: str
    name: str


class Records:
    """A team is filed under `link`, the hash of the token in its link."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    async def was_deleted(self, event: Event) -> bool:
        return await self._documents.get(_REMOVED, event.id) is not None

    async def removed_from(self, event: Event) -> list[str]:
        """The ids of the teams that its host has removed."""
        return [*await self._documents.list(_REMOVED, event.id)]

    async def put_event(self, event: Event, script: bytes) -> None:
        own = Document(EVENT, event.id, msgspec.json.encode(event), event.host)
        await self._documents.change([Document(_SCENARIO, event.id, script), own])

    async def forget_event(self, event: Event) -> None:
        """Takes back an event that could not be made, so that the request may be sent again."""
        await self._documents.change(remove=[(EVENT, event.id), (_SCENARIO, event.id)])

    async def get_event(self, event_id: str) -> Event | None:
        body = await self._documents.get(EVENT, event_id)
        return msgspec.json.decode(body, type=Event) if body else None

    async def get_script(self, event: Event) -> bytes | None:
        return await self._documents.get(_SCENARIO, event.id)

    async def events_by(self, host: str, limit: int) -> list[tuple[Event, list[Team]]]:
        """Newest first."""
        bodies = reversed((await self._documents.list(EVENT, host, limit)).values())
        events = [msgspec.json.decode(body, type=Event) for body in bodies]
        return [(event, await self.teams_in(event)) for event in events]

    async def hand_over(self, guest: str, account: str) -> None:
        while bodies := (await self._documents.list(EVENT, guest)).values():
            events = [replace(msgspec.json.decode(b, type=Event), host=account) for b in bodies]
            await self._documents.change(
                put=[Document(EVENT, e.id, msgspec.json.encode(e), account) for e in events],
                remove=[(EVENT, each.id) for each in events],  # A put alone keeps the old parent.
            )

    async def delete_event(self, event: Event) -> None:
        """With its scenario, its teams and their matches, even those of teams removed before."""
        teams = await self._teams_by_link(event)
        await self._documents.change(
            put=[*map(_removed, teams.values()), Document(_REMOVED, event.id, b"{}")],
            remove=[*((TEAM, link) for link in teams), (EVENT, event.id), (_SCENARIO, event.id)],
            erase=[*await self.removed_from(event), *(team.id for team in teams.values())],
        )

    async def put_teams(self, by_link: dict[str, Team]) -> None:
        teams = by_link.items()
        await self._documents.change(
            [Document(TEAM, link, msgspec.json.encode(team), team.event) for link, team in teams]
        )

    async def get_team(self, link: str) -> Team | None:
        body = await self._documents.get(TEAM, link)
        return msgspec.json.decode(body, type=Team) if body else None

    async def teams_in(self, event: Event) -> list[Team]:
        return [*(await self._teams_by_link(event)).values()]

    async def remove_team(self, link: str, team: Team) -> None:
        await self._documents.change(put=[_removed(team)], remove=[(TEAM, link)])

    async def _teams_by_link(self, event: Event) -> dict[str, Team]:
        found = await self._documents.list(TEAM, event.id)
        return {link: msgspec.json.decode(body, type=Team) for link, body in found.items()}


def _removed(team: Team) -> Document:
    return Document(_REMOVED, team.id, b"{}", team.event)
