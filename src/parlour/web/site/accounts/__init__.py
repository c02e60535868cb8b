"""Accounts to come back to, and the room's economy."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from parlour.engine import Text
from parlour.hall.accounts.logins import Accounts
from parlour.hall.plugins.declaring import Plugin
from parlour.web.site.accounts import (
    account_pages,
    api,
    chip_pages,
    device_pages,
    own_data,
    owner_pages,
)
from parlour.web.site.accounts.revocation import close_revoked_sockets
from parlour.web.site.accounts.upkeep import finish_sweeps
from parlour.web.site.shared import Site


@asynccontextmanager
async def _running(site: Site) -> AsyncIterator[Accounts]:
    chores = [asyncio.create_task(each(site)) for each in (close_revoked_sockets, finish_sweeps)]
    try:
        with closing(Accounts(site.hall)) as accounts:
            yield accounts
    finally:
        for chore in chores:
            chore.cancel()
        await asyncio.wait(chores)


plugin = Plugin(
    folder=Path(__file__).parent,
    routes=[
        *api.ROUTES,
        *account_pages.ROUTES,
        *chip_pages.ROUTES,
        *device_pages.ROUTES,
        *own_data.ROUTES,
        *owner_pages.ROUTES,
    ],
    lifespan=_running,
    links={
        Text("Leaderboard"): "/leaderboard",
        Text("Chips"): "/chips",
        Text("History"): "/history",
        Text("Account"): "/account",
    },
    panel=chip_pages.panel,
)
