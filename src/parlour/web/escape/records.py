"""Events and their teams as they are stored: documents beside the teams' matches."""

import msgspec
from msgspec import Struct

from parlour.store import documents, pruning
from parlour.store.database import Query

# The version of each stored format is in its kind.
EVENT, TEAM = "escape/event/1", "escape/team/1"
_SCENARIO = "escape/scenario/1"
_REMOVED = "escape/removed/1"
"""The id of an event or a team that is gone, so that a repeated request cannot bring it back."""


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


def was_deleted(event: Event) -> Query[bool]:
    return (yield from documents.get_document(_REMOVED, event.id)) is not None


def removed_from(event: Event) -> Query[list[str]]:
    """The ids of the teams that its host has removed."""
    return list((yield from documents.list_documents(_REMOVED, event.id)))


def put_event(event: Event, script: bytes, now: int) -> Query[None]:
    yield from documents.put_document(_SCENARIO, event.id, script, now)
    yield from documents.put_document(EVENT, event.id, msgspec.json.encode(event), now, event.host)


def get_event(event_id: str) -> Query[Event | None]:
    body = yield from documents.get_document(EVENT, event_id)
    return msgspec.json.decode(body, type=Event) if body else None


def get_script(event: Event) -> Query[bytes | None]:
    return documents.get_document(_SCENARIO, event.id)


def events_by(host: str, limit: int) -> Query[list[tuple[Event, list[Team]]]]:
    """Newest first."""
    found = []
    for body in reversed((yield from documents.list_documents(EVENT, host, limit)).values()):
        event = msgspec.json.decode(body, type=Event)
        found.append((event, (yield from teams_in(event))))
    return found


def delete_event(event: Event, now: int) -> Query[None]:
    """With its scenario, its teams and their matches, even those of teams removed before."""
    matches = yield from removed_from(event)
    for link, body in (yield from documents.list_documents(TEAM, event.id)).items():
        team = msgspec.json.decode(body, type=Team)
        yield from remove_team(link, team, now)
        matches.append(team.id)
    if matches:
        yield from pruning.remove(matches)
    for kind in (EVENT, _SCENARIO):
        yield from documents.remove_document(kind, event.id)
    yield from documents.put_document(_REMOVED, event.id, b"{}", now)


# A team is filed under `link`, the hash of the token in its link.


def put_teams(by_link: dict[str, Team], now: int) -> Query[None]:
    for place, (link, team) in enumerate(by_link.items()):
        body = msgspec.json.encode(team)
        yield from documents.put_document(TEAM, link, body, now + place, team.event)


def get_team(link: str) -> Query[Team | None]:
    body = yield from documents.get_document(TEAM, link)
    return msgspec.json.decode(body, type=Team) if body else None


def teams_in(event: Event) -> Query[list[Team]]:
    found = yield from documents.list_documents(TEAM, event.id)
    return [msgspec.json.decode(body, type=Team) for body in found.values()]


def remove_team(link: str, team: Team, now: int) -> Query[None]:
    yield from documents.remove_document(TEAM, link)
    yield from documents.put_document(_REMOVED, team.id, b"{}", now, team.event)
