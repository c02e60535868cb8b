"""A match for tests, played in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Generic, TypeVar

from parlour.engine import AnyMove, Events, Game, IllegalMove, Match, Move, Result, State, Step
from parlour.engine.tools import TIME_OUT, Delay, Duration, as_timedelta, editable
from parlour.kit.checking.differences import called
from parlour.kit.checking.referee import Referee
from parlour.kit.testing.script import Setup, move_step

S = TypeVar("S", bound=State)


class Rehearsal(Generic[S]):
    """A `Rehearsal` is a match that a test plays in place. `start` makes one.

    Every step is also taken from a save, probed for leaks, and held to the game's `invariant`, so
    each test tries those too. A step returns its events, unless it says otherwise.
    """

    def __init__(self, game: Game[S], setup: Setup) -> None:
        self._referee = Referee(game, thorough=True)
        self._position = self._referee.deal(setup)

    @property
    def match(self) -> Match[S]:
        """The `Match` as it stands."""
        return self._position.match

    @property
    def state(self) -> S:
        """The true state."""
        return self.match.state

    @property
    def teams(self) -> dict[str, list[int]]:
        """Each team's seats, the holders of its roles first."""
        return self.match.teams

    @property
    def result(self) -> Result | None:
        """The `Result`, or `None` while the match goes on."""
        return self.match.result

    @property
    def events(self) -> Events:
        """The events of the last step."""
        return self._position.events

    @property
    def now(self) -> datetime:
        """The match's time, which passes only when the test says so."""
        return self._position.now

    @property
    def waiting(self) -> dict[int, str]:
        """The name of the wait at which each seat is asked."""
        return {request.seat: request.name for request in self.match.waiting}

    def view(self, seat: int | None) -> Any:
        """Returns what a seat sees, or with `None` a spectator."""
        return self.match.view(seat)

    def legal(self, seat: int) -> list[Move]:
        """Returns the seat's moves that can be listed."""
        return self.match.legal(seat)

    def choices(self, seat: int) -> list[dict[str, Any]]:
        """Returns the seat's moves that have a field left open."""
        return self.match.choices(seat)

    def play(self, seat: int, *moves: AnyMove) -> Events:
        """Makes one move, or several in a row, and returns the last one's events."""
        for move in moves:
            self._take(move_step(seat, move))
        return self.events

    def refuses(self, seat: int, move: AnyMove, code: str | None = None) -> IllegalMove:
        """Asserts that a move is refused, with `code` if given, and returns the `IllegalMove`."""
        __tracebackhide__ = True
        try:
            self._position.after(move_step(seat, move))
        except IllegalMove as refusal:
            if code not in (None, refusal.code):
                raise AssertionError(f"It was refused as {refusal.code}, not {code}.") from refusal
            return refusal
        raise AssertionError(f"{move!r} from {called(seat)} was not refused.")

    def wait(self, time: Duration) -> Events:
        """Lets seconds or a `timedelta` pass. A deadline that falls at the very end stays open."""
        return self._take(Step("tick", as_timedelta(time).total_seconds()))

    def time_out(self) -> Events:
        """Lets the next deadline pass."""
        if self.match.deadline is None:
            raise AssertionError("No deadline is running.")
        return self._take(TIME_OUT)

    def join(self) -> int:
        """Adds a seat, and returns its number."""
        seat = self.match.next_seat
        self._take(Step("join", 0))
        return seat

    def resign(self, seat: int) -> Events:
        """Ends the match as a loss for `seat`, and for its team."""
        return self._take(Step("resign", 0, seat))

    def leave(self, seat: int) -> Events:
        """Tells the rules that a seat wants to go."""
        return self._take(Step("leave", 0, seat))

    def away(self, seat: int) -> Events:
        """Tells the game's `away` that the seat's player has left for now."""
        return self._take(Step("away", 0, seat))

    def back(self, seat: int) -> Events:
        """Tells the game's `away` that the seat's player has come back."""
        return self._take(Step("back", 0, seat))

    def can_undo(self, seat: int) -> bool:
        """Returns whether the seat has a step that it may take back."""
        return self.match.can_undo(seat, self.now)

    def undo(self, seat: int) -> Events:
        """Takes back the seat's last step."""
        return self._take(Step("undo", 0, seat))

    def restart(self, game: Game[Any] | None = None) -> None:
        """Saves the match and loads it, under the rules of `game` if given. Returns nothing."""
        game = game or self.match.game
        self._position = self._position.holding(game.load(self.match.save()))
        self._referee = Referee(game, thorough=True)

    @contextmanager
    def rigged(self) -> Iterator[S]:
        """Lends the state for editing, as to stack a deck: `with match.rigged() as state:`.

        The flow's locals stay as they are, and the game's `invariant` must still hold.
        """
        with editable(self.match) as match:
            yield match.state
        self._position = self._position.holding(match)

    def _take(self, step: Step[Delay]) -> Events:
        self._position = self._referee.step(self._position, step)
        return self.events
