"""The FairHopper protocol and the big screen, as an adapter over the current round."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from parlour.web.channel import Channel
from parlour.web.extensions import Extension
from parlour.web.hopper import api, page
from parlour.web.hopper.port import feed_port
from parlour.web.hopper.service import RaceService, stand_of
from parlour.web.site import Site


async def _serve_feed(channel: Channel) -> None:
    stand = stand_of(channel.site)
    await stand.open_round()
    await stand.feed.serve(channel)


@asynccontextmanager
async def _running(site: Site) -> AsyncIterator[RaceService]:
    async with AsyncExitStack() as stack:
        stand = site.parts["hopper"] = RaceService(site)  # The second port may need it at once.
        stack.callback(stand.close)
        await stand.current_round()
        if site.standalone and site.settings.feed_port:
            await stack.enter_async_context(feed_port(site, _serve_feed))
        yield stand


extension = Extension(
    name="hopper",
    folder=Path(__file__).parent,
    game="hopper",
    routes=[*api.ROUTES, page.screen],
    sockets={"/hopper/feed": _serve_feed},
    open_paths=r"/game/?|/products/?|/player/.*|/hopper/feed",
    running=_running,
)
