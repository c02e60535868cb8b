"""Joins the hall's sweeps to the site's plugins, and finishes those that are owed."""

import asyncio
from functools import partial

from parlour.hall.accounts.sweeping import Eraser, Sweeper
from parlour.hall.errors import log, log_outage
from parlour.store.database import Unavailable
from parlour.web.site.shared import Site

_SECONDS = 2


def sweeper_of(site: Site) -> Sweeper:
    def erasers() -> list[Eraser]:
        steps = ((site.plugins[name].erase, server) for name, server in site.servers.items())
        return [partial(step, server) for step, server in steps if step]

    return Sweeper(site.hall, erasers)


async def finish_sweeps(site: Site) -> None:
    sweeper, is_starting = sweeper_of(site), True
    while True:
        await asyncio.sleep(_SECONDS)
        if not site.is_started:
            continue  # A plugin that has yet to start could not erase its part.
        try:
            await sweeper.catch_up(is_starting)
            is_starting = False
        except Unavailable as error:
            log_outage(error)
        except Exception:
            log.exception("A change to a player could not be finished.")
