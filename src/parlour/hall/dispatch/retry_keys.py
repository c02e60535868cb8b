"""Retry keys for every request but a move, whose key is kept in the match's log.

A receipt is stored in the commit that carries a request out. A repeat finds it, and is answered
with the table as it is now.
"""

import hashlib
from collections.abc import Awaitable, Callable

from parlour.hall.dispatch.queue import Queue
from parlour.hall.errors import Refused, TryLater, check_key, key_reused
from parlour.hall.handling import Once
from parlour.hall.table.commands import Command, Look
from parlour.hall.table.updates import Update
from parlour.store import receipts
from parlour.store.database import Database
from parlour.store.receipts import Receipt


def receipt_for(holder: str, scope: str, key: str | None, *request: object) -> Receipt | None:
    """`request` names what is asked, with its arguments. With no key there is no receipt."""
    check_key(key)
    if key is None:
        return None
    words = [*map(ascii, request)]
    if arguments := " ".join(words[1:]):  # They may name a player, who may come to be erased.
        words[1:] = [hashlib.sha256(arguments.encode()).hexdigest()[:32]]
    return Receipt(holder, scope, key, " ".join(words))


def with_receipt(command: Command, receipt: Receipt | None) -> Command:
    return command if receipt is None else Once(command, receipt)


class RetryKeys:
    def __init__(self, database: Database, queue: Queue) -> None:
        self._database, self._queue = database, queue

    def ask(self, match_id: str, command: Command, receipt: Receipt | None) -> Awaitable[Update]:
        """Carries out one command once. It is queued at once, and so timed by its arrival."""
        asked = self._queue.ask(match_id, with_receipt(command, receipt))
        return self._excusing_a_repeat(receipt, asked)

    async def once(self, receipt: Receipt | None, act: Callable[[], Awaitable[Update]]) -> Update:
        """For a request of several commands. `act` puts the receipt on the one that matters."""
        return await self._repeat(receipt) or await self._excusing_a_repeat(receipt, act())

    async def answer_with(self, match_id: str, receipt: Receipt | None) -> Update:
        """Gives a table that already suits a request, and sees that its receipt is stored."""
        return await self.once(
            receipt, lambda: self._queue.ask(match_id, with_receipt(Look(), receipt))
        )

    async def _excusing_a_repeat(self, receipt: Receipt | None, act: Awaitable[Update]) -> Update:
        """A repeat is refused, either by the table as it is now or by the earlier receipt."""
        try:
            return await act
        except Refused as refusal:
            if isinstance(refusal, TryLater) or not (repeat := await self._repeat(receipt)):
                raise
            return repeat

    async def _repeat(self, receipt: Receipt | None) -> Update | None:
        if receipt is None or not receipt.scope.isprintable():  # No match has such an id.
            return None
        if not (earlier := await self._database.read(receipts.earlier(receipt))):
            return None
        if earlier.request != receipt.request:
            raise key_reused()
        now = await self._queue.ask(earlier.match_id, Look())
        now.repeat = True
        return now
