"""Holds a team's time while a move's sender is looked up, so that no timer overtakes the move."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from parlour.games.escape.web.records import Team
from parlour.plugin import Matches

_MOST_REMEMBERED = 10_000


class Arrivals:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._recent: dict[str, Team] = {}
        """By token, oldest first. It only says whose time to hold, and lets nobody in."""

    def remember(self, token: str, team: Team) -> None:
        self._recent.pop(token, None)
        self._recent[token] = team
        if len(self._recent) > _MOST_REMEMBERED:
            del self._recent[next(iter(self._recent))]

    def from_team(self, token: str) -> AbstractContextManager[None]:
        team = self._recent.get(token)
        return self._matches.arrival(team.id) if team else nullcontext()

    @contextmanager
    def from_host(self, event_id: str) -> Iterator[None]:
        with ExitStack() as held:
            for team in self._recent.values():
                if team.event == event_id:
                    held.enter_context(self._matches.arrival(team.id))
            yield
