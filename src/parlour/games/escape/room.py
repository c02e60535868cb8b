"""One team's room."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from parlour import Deal, InvalidSetup, State
from parlour.games.escape.bundled import bundled_scenarios
from parlour.games.escape.messages import PhaseChanged
from parlour.puzzles import InvalidScenario, Progress, PuzzleEngine, Scenario, WindowLimiter

TEAM = 0
TEAM_ID = "team"
"""A room has its own limiter and one team, so any id will do."""

Phase = Literal["waiting", "playing", "paused", "escaped", "out_of_time", "ended"]


class House(Struct, frozen=True):
    scenario: dict[str, Any] | str = "clockmaker"
    """A scenario's JSON, parsed or as text, or the id of a bundled one.

    Text goes into the room's save as it is, so a server stores it once for all who play it.
    """
    wait_for_host: bool = False
    long_memory: bool = False
    """Keep every near miss and more messages. Off by default, so that older rooms replay."""


class Attempt(Struct, frozen=True):
    puzzle: str
    text: str
    outcome: str
    message: str | None
    at: datetime


class Note(Struct, frozen=True):
    text: str
    at: datetime


class Room(State):
    script: str
    """The scenario as JSON. One string costs a move nothing to copy or to check."""
    phase: Phase
    progress: Progress = field(default_factory=Progress)
    limiter: WindowLimiter = field(default_factory=WindowLimiter)
    attempts: tuple[Attempt, ...] = ()
    """Only the latest, as with `notes`. The match's events have them all."""
    notes: tuple[Note, ...] = ()
    penalty: int = 0
    added: int = 0
    banked: timedelta = timedelta()
    """The time played before `running_since`."""
    running_since: datetime | None = None
    last_solve: timedelta = timedelta()
    """The time played when the team last got past a puzzle."""
    opened_at: dict[str, timedelta] = field(default_factory=dict)
    """The time played when each puzzle opened. Kept only where there are timed hints."""
    long_memory: bool = False

    @property
    def scenario(self) -> Scenario:
        # Rooms with equal scripts come to share one string, which is then found with no comparing.
        self.script, scenario = _read(self.script)
        return scenario

    @property
    def engine(self) -> PuzzleEngine:
        return PuzzleEngine(self.scenario, self.limiter)

    @property
    def completed(self) -> bool:
        return self.scenario.is_completed_by(self.progress.solved)

    @property
    def played(self) -> timedelta:
        return self.banked + (self.now - self.running_since if self.running_since else timedelta())

    @property
    def time_limit(self) -> int | None:
        minutes = self.scenario.minutes
        return None if minutes is None else minutes * 60 + self.added

    def enter(self, phase: Phase) -> None:
        """The team's time runs only while it is playing."""
        self.banked, self.running_since = self.played, self.now if phase == "playing" else None
        self.phase = phase
        self.emit(PhaseChanged(phase))


def setup(deal: Deal[None, House]) -> Room:
    try:
        script = _script_from(deal.house.scenario)
    except InvalidScenario as error:
        raise InvalidSetup("bad_scenario", str(error)) from None
    if deal.house.wait_for_host:
        return Room(script, "waiting", long_memory=deal.house.long_memory)
    return Room(script, "playing", running_since=deal.now, long_memory=deal.house.long_memory)


def script_of(scenario: Scenario) -> str:
    return msgspec.json.encode(scenario).decode()


def _script_from(given: dict[str, Any] | str) -> str:
    if not isinstance(given, str):
        try:
            text = msgspec.json.encode(given).decode()
        except (TypeError, ValueError, RecursionError):
            return script_of(Scenario.from_dict(given))  # It is not JSON, and this says where.
        return checked_script(text)
    if given in bundled_scenarios():
        return script_of(bundled_scenarios()[given])
    if not given.startswith("{"):
        raise InvalidSetup("bad_scenario", f"No bundled scenario is called {given!r}.")
    try:
        checked_script(given)
        return _read(given)[0]
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise InvalidSetup("bad_scenario", "The scenario's text is not JSON of its form.") from None


@lru_cache(maxsize=16)
def checked_script(text: str) -> str:
    """Checks a scenario's JSON once for all of an event's teams, since a large one is slow."""
    return script_of(Scenario.from_dict(msgspec.json.decode(text)))


@lru_cache(maxsize=64)
def _read(script: str) -> tuple[str, Scenario]:
    return script, Scenario.from_checked(script)
