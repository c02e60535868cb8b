"""Renames, bars and erases players.

One commit changes the player's own row, and notes that a sweep is owed. The sweep then carries the
change to every table. It does no harm to sweep twice, and each change is swept twice: at once,
and a minute later. The second finishes what a crash cut short, and what a request that was already
under way has written since.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from parlour.hall.accounts.needs import AccountsHall
from parlour.hall.accounts.traces import Trace, traces_of
from parlour.hall.drafts import erasing
from parlour.hall.errors import Conflict, NotFound, Refused, log
from parlour.hall.features.following_players import Follow, name_at
from parlour.hall.features.stakes import CallOff
from parlour.hall.features.upkeep import Refresh
from parlour.hall.names import ERASED_NAME, clean_name
from parlour.hall.time import SECOND
from parlour.store import accounts, owners, players, sweeps, traces
from parlour.store.database import Query, Unavailable
from parlour.store.players import Player, ShutOut

SECOND_SWEEP = 60 * SECOND
_CLAIM = 600 * SECOND

Eraser = Callable[[Player], Awaitable[None]]


class Sweeper:
    """`erasers` gives the steps by which plugins erase what they hold of a player's."""

    def __init__(self, hall: AccountsHall, erasers: Callable[[], Sequence[Eraser]] = tuple) -> None:
        self._hall, self._database, self._erasers = hall, hall.database, erasers

    async def rename(self, player_id: str, name: str) -> None:
        await self._change(player_id, players.set_name(player_id, clean_name(name)))

    async def bar(self, player_id: str, is_barred: bool = True) -> None:
        """Their tokens are kept, though none works meanwhile, since a guest has no other way in."""

        def bar() -> Query[None]:
            if is_barred and (yield from owners.is_owner(player_id)):
                raise Conflict("is_an_owner", "An owner cannot be barred.")
            yield from players.shut_out(player_id, "barred" if is_barred else "")

        await self._change(player_id, bar())

    async def erase(self, player_id: str, check: Query[None] | None = None) -> None:
        """`check` is run in the same transaction, and may refuse."""

        def erase() -> Query[None]:
            yield from check or ()
            yield from players.set_name(player_id, ERASED_NAME)
            yield from players.shut_out(player_id, "erased")
            yield from traces.remove_own_rows(player_id)

        await self._change(player_id, erase())

    async def _change(self, player_id: str, change: Query[None]) -> None:
        now = self._hall.time.wall()

        def write() -> Query[None]:
            if (yield from players.player_by_id(player_id)):
                yield from accounts.lock_player(player_id)
            if (yield from players.why_shut_out(player_id)) in (None, "erased"):
                raise NotFound("no_such_player", "There is no such player.")
            yield from change
            yield from sweeps.owe(sweeps.Owed(player_id, now, now + SECOND_SWEEP))

        await self._database.write(write())
        await self.sweep(player_id)

    async def catch_up(self, is_starting: bool = False) -> None:
        """Does the sweeps that are due. A server that is starting does not wait until they are."""
        wall = self._hall.time.wall
        for owed in await self._database.read(sweeps.due_by(wall() + _CLAIM * is_starting)):
            if wall() < owed.asked_at + SECOND_SWEEP:
                await self.sweep(owed.player_id)
            elif await self._database.write(sweeps.claim(owed, wall() + _CLAIM)):  # noqa: SIM102
                if await self.sweep(owed.player_id):
                    await self._database.write(sweeps.settle(owed))

    async def sweep(self, player_id: str) -> bool:
        """Returns whether all of it was done. A step that fails does not stop the others."""
        is_whole = True

        async def attempt(step: Callable[[], Awaitable[object]]) -> None:
            nonlocal is_whole
            try:
                await step()
            except Unavailable:
                raise
            except Exception as error:
                is_whole = False
                why = error.code if isinstance(error, Refused) else type(error).__name__
                log.error(
                    "A change to player %s is unfinished (%s). It is tried again.", player_id, why
                )

        try:
            # Those who are waiting for this player come before the long search.
            for match_id in await self._database.read(traces.unfinished_of(player_id)):
                await attempt(partial(self._tell, match_id, player_id))
            async for trace in traces_of(self._database, player_id):
                await attempt(partial(self._sweep_table, trace, player_id))
            player, why = await self._database.read(_state_of(player_id))
            if why == "erased":
                for eraser in self._erasers():
                    await attempt(partial(eraser, player))
                await attempt(partial(self._erase_drafts, player_id))
                await self._database.write(traces.remove_own_rows(player_id))
        except Unavailable:
            return False
        return is_whole

    async def _tell(self, match_id: str, player_id: str) -> str | None:
        """Gives the player's name at that table, or None if they are erased or it is gone."""
        # Read for each table, so that a long sweep does not undo a later change.
        player, why = await self._database.read(_state_of(player_id))
        try:
            now = await self._hall.queue.ask(match_id, Follow(player_id, player.name, bool(why)))
        except NotFound:
            return None
        return None if why == "erased" else name_at(now.table, player_id, player.name)

    async def _sweep_table(self, trace: Trace, player_id: str) -> None:
        name = await self._tell(trace.match_id, player_id)

        def write() -> Query[None]:
            if name is None:
                yield from traces.remove_chat(trace.match_id, trace.speakers)
            yield from traces.rename_at(
                trace.match_id, player_id, trace.speakers, name or ERASED_NAME
            )

        await self._database.write(write())

    async def _erase_drafts(self, player_id: str) -> None:
        ask = self._hall.queue.ask
        for match_id in await erasing.open_tables_dealt_by(self._database, player_id):
            # It could not start without the draft.
            if (table := (await ask(match_id, Refresh())).table).status == "open":
                await ask(match_id, CallOff("void", table.revision))
        await erasing.erase_all_of(self._database, player_id)


def _state_of(player_id: str) -> Query[tuple[Player, ShutOut]]:
    player = yield from players.player_by_id(player_id)
    assert player is not None
    return player, (yield from players.why_shut_out(player_id)) or ""
