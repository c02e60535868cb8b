"""The `Office` has the couriers, and loads each one's libraries when it is first needed."""

import asyncio
from collections.abc import Coroutine
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from parlour.hall.errors import log
from parlour.hall.notices.letters import Couriers, Letter, Rejected, TryAgain
from parlour.hall.notices.sending import PATIENCE
from parlour.store.addresses import Address, Channel
from parlour.web.site.shared import Site

if TYPE_CHECKING:
    from parlour.web.site.notices.couriers.mail import Mail
    from parlour.web.site.notices.couriers.push import Push


class Office:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._loaded: dict[Channel, Any] = {}
        self._loading = asyncio.Lock()
        self._errands: set[asyncio.Task[bool]] = set()
        self.resets = site.limit(5, "requests for a new password from one address")

    def couriers(self) -> Couriers:
        settings = self._site.settings
        wanted: dict[Channel, object] = {
            "push": True,
            "mail": settings.smtp_url,
            "webhook": settings.notice_webhook,
        }
        return {name: partial(self._deliver, name) for name, is_on in wanted.items() if is_on}

    async def push(self) -> "Push":
        return cast("Push", await self._courier("push"))

    async def mail(self) -> "Mail":
        return cast("Mail", await self._courier("mail"))

    async def _deliver(self, channel: Channel, letter: Letter, address: Address) -> None:
        await (await self._courier(channel)).deliver(letter, address)

    async def _courier(self, channel: Channel) -> Any:
        def load() -> Any:
            module = import_module(f"{__package__}.couriers.{channel}")
            return getattr(module, channel.title())(self._site)

        async with self._loading:
            if channel not in self._loaded:  # On a thread, so that no move waits for an import.
                self._loaded[channel] = await asyncio.to_thread(load)
        return self._loaded[channel]

    def later(self, mailing: Coroutine[Any, Any, None]) -> None:
        """Sends a mail apart from the request, whose reply then tells nothing about it."""
        errand = asyncio.create_task(was_sent(mailing))
        self._errands.add(errand)
        errand.add_done_callback(self._errands.discard)

    async def aclose(self) -> None:
        await self._site.hall.notices.close()
        for errand in self._errands:
            errand.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)


async def was_sent(mailing: Coroutine[Any, Any, None]) -> bool:
    """Tries once to send a mail that somebody is waiting for, and logs a failure."""
    try:
        await asyncio.wait_for(mailing, PATIENCE)
    except Exception as error:  # Another's message may quote an address.
        why = error if isinstance(error, Rejected | TryAgain) else type(error).__name__
        log.warning("A mail was not sent: %s", why)
        return False
    return True


def office_of(site: Site) -> Office:
    return cast(Office, site.parts["notices"])
