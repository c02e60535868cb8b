"""Notices by push, by email and by the host's webhook, and the pages that ask for them."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from litestar import Router

from parlour.hall.plugins.declaring import Plugin
from parlour.web.site.notices import home_screen, mail_pages, pages, reset_pages
from parlour.web.site.notices.checking import check_settings
from parlour.web.site.notices.office import Office
from parlour.web.site.shared import Site


@asynccontextmanager
async def _running(site: Site) -> AsyncIterator[Office]:
    check_settings(site.settings, site.standalone)
    async with aclosing(Office(site)) as office:
        site.hall.notices.couriers = office.couriers()
        yield office


_HANDLERS = [*pages.HANDLERS, *mail_pages.HANDLERS, *reset_pages.HANDLERS, *home_screen.HANDLERS]
plugin = Plugin(
    folder=Path(__file__).parent,
    routes=[Router("", route_handlers=_HANDLERS, include_in_schema=False)],
    lifespan=_running,
    open_paths="/notices/stop",  # A mail program posts to it from its own site.
)
