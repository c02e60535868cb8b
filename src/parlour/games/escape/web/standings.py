"""Ranks an event's teams, and writes the results."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any

from msgspec import Struct

from parlour import HOST, Text
from parlour.games.escape.web.records import Event, Team
from parlour.games.escape.web.wording import PHASES, clock_face
from parlour.plugin import Snapshot, in_slices
from parlour.plugin.web import say, spreadsheet

_MOST_SUMMARIES = 2000
_HEADINGS = [
    Text("Rank"),
    Text("Team"),
    Text("Outcome"),
    Text("Final time"),
    Text("Final seconds"),
    Text("Seconds played"),
    Text("Penalty seconds"),
    Text("Solved"),
    Text("Skipped"),
    Text("Hints"),
    Text("Guesses"),
    Text("Tie-break time"),
    Text("Tie-break seconds"),
]
_CELLS = {
    "locked": Text("locked"),
    "open": Text("open"),
    "solved": Text("solved"),
    "skipped": Text("skipped"),
}

Rooms = list[tuple[Team, Snapshot]]
Seen = tuple[dict[str, Any], int]
"""The host's view of a room, which is empty if it is parked, and how many puzzles are solved."""


def in_full(room: Snapshot) -> Seen:
    view = room.view(HOST) or {}
    return view, sum(each["status"] == "solved" for each in view.get("puzzles", ()))


class Summaries:
    """`Summaries` remembers the little that ranks a team, until its room changes."""

    def __init__(self) -> None:
        self._known: OrderedDict[Hashable, Seen] = OrderedDict()

    def of(self, room: Snapshot) -> Seen:
        """Returns what `in_full` does, with only `phase` and `clock` in the view."""
        if room.status == "parked":
            return {}, 0
        if (edition := room.edition) not in self._known:
            view, solved = in_full(room)
            self._known[edition] = {n: view[n] for n in ("phase", "clock") if n in view}, solved
            if len(self._known) > _MOST_SUMMARIES:
                self._known.popitem(last=False)
        self._known.move_to_end(edition)
        return self._known[edition]


class Standing(Struct):
    team: Team
    view: dict[str, Any]
    """The host's, or the summary of it."""
    solved: int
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
    def to_help(self) -> list[dict[str, Any]]:
        """The puzzles at which the host could give a hint, let the team past or let it in."""
        puzzles = self.view["puzzles"]
        return [p for p in puzzles if p["status"] == "open" or _waits_for_the_host(p)]

    @property
    def to_open(self) -> list[str]:
        """The ids of the puzzles that the host could open now."""
        puzzles = self.view["puzzles"] if self.phase in ("playing", "paused") else ()
        return [each["id"] for each in puzzles if _waits_for_the_host(each)]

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


def _waits_for_the_host(puzzle: dict[str, Any]) -> bool:
    return bool(puzzle["manual"]) and puzzle["status"] == "locked"


async def standings_of(
    rooms: Rooms, now: datetime, see: Callable[[Snapshot], Seen] = in_full
) -> list[Standing]:
    """In the order of `rooms`. A team has no rank before it starts, and no standing if parked."""
    standings = []
    async for team, room in in_slices(rooms):
        view, solved = see(room)
        if view:
            zero = view["clock"]["zero"]
            played = (now - zero).total_seconds() if zero else view["clock"]["played"]
            standings.append(Standing(team, view, solved, played))
    started = [each for each in standings if each.phase != "waiting"]
    merits = sorted(each.merit for each in started)
    for each in started:
        each.rank = merits.index(each.merit) + 1
    return standings


def by_rank(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda each: each.rank or len(standings) + 1)


def results_csv(event: Event, standings: list[Standing]) -> bytes:
    rows: list[list[object]] = [[*map(say, _HEADINGS), *(title for _, title in event.puzzles)]]
    cells = {status: say(words) for status, words in _CELLS.items()}
    for each in by_rank(standings):
        puzzles, escaped = each.view["puzzles"], each.phase == "escaped"
        rows.append(
            [
                each.rank,
                each.team.name,
                say(PHASES[each.phase]),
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
                *(cells["skipped" if x["skipped"] else x["status"]] for x in puzzles),
            ]
        )
    return spreadsheet(rows)
