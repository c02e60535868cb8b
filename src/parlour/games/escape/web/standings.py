"""Ranks an event's teams, and writes the results."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from msgspec import Struct

from parlour import HOST
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.wording import PHASES, clock_face
from parlour.plugin import Snapshot
from parlour.plugin.web import spreadsheet


class Standing(Struct):
    team: Team
    view: dict[str, Any]
    """The host's."""
    played: float
    rank: int | None = None

    @property
    def phase(self) -> str:
        return str(self.view["phase"])

    @property
    def penalty(self) -> int:
        return int(self.view["clock"]["penalty"])

    @property
    def total(self) -> int:
        return int(self.played) + self.penalty

    @property
    def stuck(self) -> float:
        return self.played - float(self.view["clock"]["last_solve"])

    @property
    def solved(self) -> int:
        return sum(each["status"] == "solved" for each in self.view["puzzles"])

    @property
    def to_open(self) -> list[str]:
        """The ids of the puzzles that the host could open now."""
        puzzles = self.view["puzzles"] if self.phase in ("playing", "paused") else ()
        return [each["id"] for each in puzzles if each["manual"] and each["status"] == "locked"]

    @property
    def is_held_up(self) -> bool:
        """Whether the team has nothing to do until the host opens a puzzle."""
        return bool(self.to_open) and all(each["status"] != "open" for each in self.view["puzzles"])

    @property
    def ranking_time(self) -> int:
        """In whole seconds, so that times that look equal are."""
        if self.phase == "escaped":
            return self.total
        return int(self.view["clock"]["last_solve"]) + self.penalty

    @property
    def merit(self) -> tuple[int, int, int]:
        """Lower is better."""
        if self.phase == "escaped":
            return 0, 0, self.ranking_time
        return 1, -self.solved, self.ranking_time


def standings_of(rooms: Iterable[tuple[Team, Snapshot]], now: datetime) -> list[Standing]:
    """In the order of `rooms`. A team has no rank before it starts, and no standing if parked."""
    standings = []
    for team, update in rooms:
        if view := update.view(HOST):
            zero = view["clock"]["zero"]
            played = (now - zero).total_seconds() if zero else view["clock"]["played"]
            standings.append(Standing(team, view, played))
    started = [each for each in standings if each.phase != "waiting"]
    merits = sorted(each.merit for each in started)
    for each in started:
        each.rank = merits.index(each.merit) + 1
    return standings


def by_rank(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda each: each.rank or len(standings) + 1)


def results_csv(event: Event, standings: list[Standing]) -> bytes:
    rows: list[list[object]] = [
        [
            *("Rank", "Team", "Outcome", "Final time", "Final seconds", "Seconds played"),
            *("Penalty seconds", "Solved", "Skipped", "Hints", "Guesses"),
            *("Tie-break time", "Tie-break seconds"),
            *(title for _, title in event.puzzles),
        ]
    ]
    for each in by_rank(standings):
        puzzles, escaped = each.view["puzzles"], each.phase == "escaped"
        rows.append(
            [
                each.rank,
                each.team.name,
                PHASES[each.phase],
                # With its hours, or a spreadsheet would take the minutes for them.
                clock_face(each.total, hours=True) if escaped else None,
                each.total if escaped else None,
                int(each.played),
                each.penalty,
                each.solved,
                sum(puzzle["skipped"] for puzzle in puzzles),
                sum(len(puzzle["hints"]) for puzzle in puzzles),
                sum(puzzle["guesses"] for puzzle in puzzles),
                clock_face(each.ranking_time, hours=True) if each.rank else None,
                each.ranking_time if each.rank else None,
                *("skipped" if puzzle["skipped"] else puzzle["status"] for puzzle in puzzles),
            ]
        )
    return spreadsheet(rows)
