"""The site's checks on each socket that opens, and the pulses that show a page that it lives."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from parlour.engine import Text
from parlour.hall.errors import Refused
from parlour.hall.time import SECOND, to_datetime
from parlour.web.site.containing_plugins import require_started
from parlour.web.site.shared import Site
from parlour.web.transport.sockets import Socket

PULSE_SECONDS = 5


@contextmanager
def admitted(socket: Socket, site: Site, plugin: str) -> Iterator[None]:
    """Joins a socket to the site and to a plugin, unless its address has too many sockets open."""
    socket.site = site
    require_started(site, plugin)
    if plugin in site.servers:
        socket.server = site.servers[plugin]
        socket.read_as(socket.reader.within(plugin))
    open_now, most = site.sockets_by_address, site.settings.sockets_per_address
    open_now[socket.address] += 1
    try:
        if open_now[socket.address] > most and not site.settings.unlimited:
            detail = Text("One address may have {n:,} sockets open.", n=most)
            raise Refused(429, "too_many_sockets", detail, retry_after=5)
        with _pulsing(socket) if socket.asks_for(b"pulse") else nullcontext():
            yield
    finally:
        site.token_sockets.pop(socket, None)
        open_now[socket.address] -= 1
        if not open_now[socket.address]:
            del open_now[socket.address]


@contextmanager
def _pulsing(socket: Socket) -> Iterator[None]:
    """Sends a pulse every few seconds, and at once when an outage stops or restarts the clocks."""
    time, outages = socket.site.hall.time, socket.site.outages
    timer: asyncio.TimerHandle

    def post() -> None:
        now, downtime = to_datetime(time.wall()), round(time.downtime / SECOND, 1)
        stopped = {"stopped": True} if outages.clocks_are_stopped else {}
        socket.post({"type": "pulse", "now": now, "downtime": downtime} | stopped)

    def beat() -> None:
        nonlocal timer
        if not socket.backlog:
            post()
        timer = asyncio.get_running_loop().call_later(PULSE_SECONDS, beat)

    outages.add(post)
    beat()
    try:
        yield
    finally:
        timer.cancel()
        outages.discard(post)
