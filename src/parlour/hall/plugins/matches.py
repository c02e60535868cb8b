"""How a plugin makes, moves in and watches its own game's matches."""

import inspect
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, NamedTuple

from parlour.engine import Game, Result, watchdog
from parlour.hall import history
from parlour.hall.errors import BrokenPlugin, no_such_match
from parlour.hall.features.moves import MakeMove
from parlour.hall.hall import Hall
from parlour.hall.loading import table_from
from parlour.hall.realtime.audience import Subscription
from parlour.hall.table.updates import Update, seen_by
from parlour.hall.time import HallTime
from parlour.store import matches
from parlour.store.matches import MatchStatus


class Seat(NamedTuple):
    """A `Seat` is a player who needs no account. The house stands behind any stake of theirs."""

    holder: str
    """A secret of your choosing. Whoever knows it may move for the seat."""
    name: str
    """The name that others see. Pass a visitor's name through `clean_name` first."""


class Snapshot:
    """A `Snapshot` is a match just after one step.

    It knows every secret, so ask it only about a client's own seat.
    """

    __slots__ = ("_time", "_update")

    def __init__(self, update: Update, time: HallTime) -> None:
        self._update, self._time = update, time

    def __eq__(self, other: object) -> bool:
        """The snapshots that a match's watchers are given for one step are equal."""
        return isinstance(other, Snapshot) and other._update is self._update

    def __hash__(self) -> int:
        return id(self._update)

    @property
    def id(self) -> str:
        """The match's id."""
        return self._update.table.id

    @property
    def status(self) -> MatchStatus:
        """`"open"`, `"playing"`, `"done"` or `"parked"`."""
        return self._update.table.status

    @property
    def seq(self) -> int:
        """The number of the step."""
        return self._update.table.seq

    @property
    def revision(self) -> int:
        """A number that rises with every change, even one that is no step of play."""
        return self._update.table.revision

    @property
    def edition(self) -> Hashable:
        """A key under which to remember what you work out from a view, for as long as it holds."""
        table = self._update.table
        return table.id, table.revision, table.active_at, self._update.downtime

    @property
    def result(self) -> Result | None:
        """The `Result`, or `None`."""
        return self._update.table.result

    @property
    def mover(self) -> int | None:
        """The seat that made this step or sat down in it, or `None`."""
        return self._update.seat

    @property
    def seats(self) -> Sequence[int]:
        """The numbers of the seats that are taken."""
        return [*self._update.table.seats]

    def seated(self, seat: int) -> Seat:
        """Returns the `Seat` that has this number."""
        held = self._update.table.seats[seat]
        return Seat(held.holder or "", held.name)

    def seat_of(self, holder: str) -> int | None:
        """Returns the number of a holder's seat, or `None`."""
        return self._update.table.seat_of(holder)

    def view(self, seat: int | None) -> Any:
        """Returns what a seat sees, or `None` while the match is parked or has not begun."""
        return self._update.view(seat)

    def events_for(self, seat: int | None) -> list[dict[str, Any]]:
        """Returns this step's events that a seat may see."""
        return self._update.events_for(seat)

    def time_left(self, seat: int) -> timedelta | None:
        """Returns the time from now until the seat's first deadline, or `None`."""
        table = self._update.table
        requests = table.match.requests(seat) if table.match else []
        deadline = min((each.deadline for each in requests if each.deadline), default=None)
        return None if deadline is None else deadline - table.match_time(self._time.now())


class Matches:
    """`Matches`, which is `house.matches`, makes and plays one game's matches.

    Each method may raise `Refused`, and returns once what it did is on disk. Most return a
    `Snapshot`. An id may have come from a stranger, so another game's match is treated as unknown.
    """

    def __init__(self, hall: Hall, game: Game[Any]) -> None:
        self._hall, self._game = hall, game

    async def create(
        self,
        seats: Sequence[Seat],
        *,
        id: str | None = None,
        options: object = None,
        house: object = None,
        host: str | None = None,
    ) -> Snapshot:
        """Starts a private match for a list of `Seat`s, unless `id` exists already.

        `host` is the holder of the seat `HOST`, which makes the host's moves and has its own view.
        With no `house`, the game's provider is asked for one.
        """
        if len({seat.holder for seat in seats if isinstance(seat, Seat)}) < len(seats):
            raise BrokenPlugin("`create` takes a list of Seats, each with a holder of its own.")
        taken = [matches.Seat(*seat) for seat in seats]
        made = self._hall.lobby.create_private(
            self._game, taken, match_id=id, options=options, house=house, host=host
        )
        return await self._snapshot(made)

    async def get(self, id: str) -> Snapshot:
        """Returns the match as it is."""
        return await self._snapshot(self._hall.look(id))

    async def join(self, id: str, seat: Seat) -> Snapshot:
        """Seats a `Seat`, unless its holder sits there already."""
        await self._check_is_own(id)
        return await self._snapshot(self._hall.lobby.sit(id, matches.Seat(*seat)))

    def move(
        self, id: str, holder: str, move: object, key: str | None = None
    ) -> Awaitable[Snapshot]:
        """Makes a move, given as a `Move` or its JSON form. Await it for the `Snapshot`.

        The move is queued and timed by the call, and not by the `await`. A repeated `key` makes no
        second move.
        """
        command = MakeMove(holder, move, key, game=self._game.name)
        return self._snapshot(self._hall.queue.ask(id, command))

    def arrival(self, id: str) -> AbstractContextManager[None]:
        """Holds a match's time still within a `with`, while you identify the sender of a move.

        No deadline can then overtake the move.
        """
        return self._hall.queue.arrival(id)

    async def cancel(self, id: str, revision: int | None = None) -> Snapshot:
        """Ends a match with no result and refunds it, unless it has changed since `revision`."""
        await self._check_is_own(id)
        return await self._snapshot(self._hall.void(id, revision))

    async def watch(
        self, id: str, watcher: Callable[[Snapshot], None]
    ) -> tuple[Subscription, Snapshot]:
        """Returns a `Subscription`, and the match as it is.

        `watcher(snapshot)` gets each later step, perhaps before this returns. It is a plain
        function, and must not block.
        """
        if inspect.iscoroutinefunction(watcher):
            raise BrokenPlugin("A watcher is a plain function, and not an `async def`.")
        await self._check_is_own(id)
        time = self._hall.time

        @watchdog.entry
        def tell(step: Update) -> None:
            watcher(Snapshot(step, time))

        subscription, first = await self._hall.watch(id, tell)
        return subscription, Snapshot(first, time)

    async def peek(self, id: str) -> Snapshot | None:
        """Returns a match as it is stored, or `None`. It is quicker than `get`, and has no view."""
        stored = (await self._hall.database.read(matches.load_matches([id]))).get(id)
        if stored is None or stored[0].game != self._game.name:
            return None
        update = self._hall.dispatcher.conditions().update(table_from(stored, {}))
        return Snapshot(update, self._hall.time)

    async def events(self, id: str, seq: int, seat: int | None) -> list[dict[str, Any]]:
        """Returns the events of one past step that a seat may see."""
        if await self.peek(id) is None:
            return []
        events, _ = await history.events_between(self._hall.database, id, seq - 1, seq)
        return seen_by(events, seat)

    async def forget_steps(self, id: str, before: int) -> int:
        """Drops the log before a step, and counts what went. The match then cannot be replayed."""
        if await self.peek(id) is None:
            return 0
        total = 0
        while dropped := await self._hall.database.write(matches.prune_log(id, before)):
            total += dropped
        return total

    async def _check_is_own(self, id: str) -> None:
        game = await self._hall.game_of(id)
        if game is None or game.name != self._game.name:
            raise no_such_match()

    async def _snapshot(self, coming: Awaitable[Update]) -> Snapshot:
        update = await coming
        if update.table.game_name != self._game.name:
            raise no_such_match()
        return Snapshot(update, self._hall.time)
