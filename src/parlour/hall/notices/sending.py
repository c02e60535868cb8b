"""Finds the notices that are due, and has couriers deliver them, apart from any move.

A server claims an address before it sends to it. So each address gets its notices one at a time,
in order and at its own pace, however many servers there are.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from parlour.hall.dispatch.queue import Queue
from parlour.hall.errors import NotFound, Refused, log
from parlour.hall.features import notices as feature
from parlour.hall.features.upkeep import Refresh
from parlour.hall.ids import Ids
from parlour.hall.notices.letters import Couriers, Gone, Letter, Rejected, TryAgain
from parlour.hall.settings import Settings
from parlour.hall.table.table import Table
from parlour.hall.time import SECOND, HallTime
from parlour.store import addresses, notices
from parlour.store.addresses import Address
from parlour.store.database import Database, Unavailable
from parlour.store.notices import NO_SEAT, Notice

PATIENCE = 20
"""The seconds that a courier has. Its claim lasts for longer."""
_CLAIM = 30 * SECOND
_MOST_AT_ONCE = 32
_MOST_TRIES = 35
_LONGEST_PAUSE = 3600 * SECOND
"""The pause after a failure starts at a second and doubles up to this, so the tries last a day."""
_LONGEST_ASKED = 86_400
_WHILE_PARKED = 60 * SECOND
_RECENT_STEPS = 200


class Pace(NamedTuple):
    """A pace lets `burst` notices go at once, and from then on one every `gap`."""

    burst: int
    gap: int


_PACES = {"push": Pace(10, 180 * SECOND), "mail": Pace(5, 900 * SECOND), "webhook": Pace(1, 0)}


class Sender:
    def __init__(
        self, database: Database, time: HallTime, queue: Queue, settings: Settings, ids: Ids
    ) -> None:
        self._database, self._time, self._queue = database, time, queue
        self._delay, self._ids = int(settings.notice_seconds * SECOND), ids
        self.couriers: Couriers = {}
        """A notice for a channel that has no courier here is tried again later."""
        self._sending: dict[str, asyncio.Task[None]] = {}

    async def look(self) -> None:
        """Starts to send to each address that has something due."""
        if not self.couriers or len(self._sending) >= _MOST_AT_ONCE:
            return
        query = notices.addresses_due(self._time.now(), _MOST_AT_ONCE - len(self._sending))
        for address_id in await self._database.read(query):
            if address_id not in self._sending:
                self._sending[address_id] = asyncio.create_task(self._send_all(address_id))

    async def tidy(self) -> None:
        """Removes the last rows that an erased player or a removed address has left."""
        await self._database.write(addresses.forget_spent(self._time.wall()))

    async def close(self) -> None:
        tasks = [*self._sending.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _send_all(self, address_id: str) -> None:
        try:
            with suppress(Unavailable, Refused):  # The claim runs out, and it is tried again.
                while claimed := await self._claim(address_id):
                    await self._settle(*claimed)
        except Exception:
            log.exception("A notice could not be sent.")
        finally:
            del self._sending[address_id]

    async def _claim(self, address_id: str) -> tuple[Notice, int] | None:
        now = self._time.now()
        return await self._database.write(notices.claim(address_id, now, now + _CLAIM))

    async def _settle(self, notice: Notice, spent_until: int) -> None:
        """Sends a notice, drops it or puts it off, and says when its address may next be used."""
        address = await self._database.read(addresses.by_id(notice.to))
        table, again, pause = await self._table(notice.match_id), None, 0
        if table and table.status == "parked":
            again = notice._replace(due_at=self._time.now() + _WHILE_PARKED)
        elif address and address.is_on and table and await self._is_news(notice, address, table):
            try:
                await self._deliver(self._letter(notice, table), address)
                pace = _PACES[address.channel]
                spent_until = max(spent_until, self._time.now()) + pace.gap
                pause = spent_until - (pace.burst - 1) * pace.gap - self._time.now()
            except Gone:
                await self._database.write(addresses.remove(address.id))
                return
            except Rejected as why:
                log.warning("A notice by %s was rejected: %s", address.channel, why)
            except TryAgain as why:
                log.warning("A notice by %s was not taken: %s", address.channel, why)
                if notice.tries < _MOST_TRIES:
                    again = notice._replace(tries=notice.tries + 1)
                asked = int(min(why.seconds, _LONGEST_ASKED) * SECOND)
                pause = max(asked, min(SECOND << notice.tries, _LONGEST_PAUSE))
        not_before = self._time.now() + max(pause, 0)
        await self._database.write(notices.settle(notice, again, not_before, spent_until))

    async def _deliver(self, letter: Letter, address: Address) -> None:
        if (courier := self.couriers.get(address.channel)) is None:
            raise TryAgain("This server is not set up for it.")
        try:
            async with asyncio.timeout(PATIENCE):
                await courier(letter, address)
        except (Gone, Rejected, TryAgain):
            raise
        except Exception as error:  # Its message may quote an address, which is a secret.
            raise TryAgain(type(error).__name__) from None

    async def _table(self, match_id: str) -> Table | None:
        with suppress(NotFound):
            return (await self._queue.ask(match_id, Refresh())).table
        return None

    async def _is_news(self, notice: Notice, address: Address, table: Table) -> bool:
        """Whether a notice still tells its reader something."""
        kind, seat, is_public = notice.kind, notice.seat, address.channel == "webhook"
        if seat == NO_SEAT:
            return True
        person = feature.person_at(table, seat)
        if person is None or (person != address.player_id and not is_public):
            return False
        if kind == "ended":  # Whoever moved just before the end was there to see it.
            query = notices.last_move(table.id, seat, notice.revision - _RECENT_STEPS)
            moved_at = await self._database.read(query)
            return moved_at is None or moved_at + table.offset < table.active_at - self._delay
        if await self._database.read(notices.last_move(table.id, seat, notice.revision)):
            return False
        if kind == "started":
            return table.status != "done"
        if kind == "hurry" and feature.time_left(table, seat, self._time.now()) is None:
            return False
        return feature.is_asked(table, seat, openly=is_public)

    def _letter(self, notice: Notice, table: Table) -> Letter:
        seat, is_awaited = table.seats.get(notice.seat), notice.kind in ("turn", "hurry")
        left = feature.time_left(table, notice.seat, self._time.now()) if is_awaited else None
        return Letter(
            self._ids.derived("notice", *map(str, notice[:5])),
            notice.kind,
            table.id,
            table.game_name,
            table.game.title if table.game else table.game_name,
            seat.name if seat else None,
            None if left is None or notice.to == addresses.WEBHOOK.id else max(left, 0) / SECOND,
        )
