"""The owners' page: each game's imported content, with an upload and its preview."""

import asyncio
from contextlib import nullcontext
from pathlib import Path

from parlour.hall.plugins.declaring import Plugin
from parlour.web.site.content import pages

plugin = Plugin(
    folder=Path(__file__).parent,
    routes=pages.ROUTES,
    panel=pages.panel,
    lifespan=lambda site: nullcontext(asyncio.Lock()),
)
