"""Starts and stops plugins. One whose `lifespan` fails, at any time, costs only its own game.

Parlour's own parts, such as accounts, are plugins too. They belong to no game, so their `lifespan`
is given the `Site` in place of a `Server`.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any

from parlour.engine import Game, watchdog
from parlour.hall.errors import log
from parlour.hall.meter.visits import Visit
from parlour.store.database import Unavailable
from parlour.web.site.serving_plugins import Server
from parlour.web.site.shared import Site
from parlour.web.transport.second_port import second_port

START_SECONDS, STOP_SECONDS = 60, 5

_Lifespan = Callable[[Server], AbstractAsyncContextManager[object]]


async def start(site: Site, name: str, game: Game[Any] | None, stack: AsyncExitStack) -> None:
    """Starts the plugin of this name. It stops when `stack` closes."""
    plugin = site.plugins[name]
    if game is None:
        if plugin.lifespan is not None:
            site.parts[name] = await stack.enter_async_context(plugin.lifespan(site))
        return
    site.servers[name] = Server(site, game)
    if plugin.lifespan is not None:
        await stack.enter_async_context(_living(site, name, plugin.lifespan))
    if name in site.plugins and plugin.second_port and site.standalone and site.settings.feed_port:
        await stack.enter_async_context(second_port(site, name, plugin.second_port))


@asynccontextmanager
async def _living(site: Site, name: str, lifespan: _Lifespan) -> AsyncIterator[None]:
    """Runs a lifespan in a task of its own, since a `TaskGroup` cancels the task that it is in."""
    server, stopping = site.servers[name], asyncio.Event()
    started: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def live() -> None:
        try:
            async with asyncio.timeout(START_SECONDS) as limit, lifespan(server) as server.state:
                limit.reschedule(None)
                started.set_result(None)
                await stopping.wait()
        except asyncio.CancelledError:
            raise
        except BaseException as error:
            if isinstance(error, Unavailable) and not started.done():
                started.set_exception(error)  # That is no fault of the plugin's.
            elif stopping.is_set():
                log.exception("The plugin of %s failed to stop.", name)
            else:
                # Before any play, its message can hold no player's secret.
                what = "failed" if started.done() else f"failed to start ({error!r})"
                log.exception("The plugin of %s %s, so that game is left out.", name, what)
                del site.servers[name], site.plugins[name]
                site.hall.leave_out(name)

    # The tasks that it starts are a part of this visit, so they are metered and watched.
    life = Visit(site.hall.meter.payer(f"the plugin of {name}")).start(live())
    try:
        # Nobody is being served yet, so it may block, as in loading a model.
        with watchdog.watched(watchdog.is_an_entry, extra_patience=START_SECONDS):
            await asyncio.wait([started, life], return_when=asyncio.FIRST_COMPLETED)
        if started.done():
            started.result()
        yield
    finally:
        stopping.set()
        await asyncio.wait([life], timeout=STOP_SECONDS)
        if life.cancel():
            log.error("The plugin of %s did not stop within %s seconds.", name, STOP_SECONDS)
