"""The owners' page: each game's imported content, with an upload and its preview."""

from pathlib import Path

from parlour.web.site.content import pages
from parlour.web.site.extensions import Extension

extension = Extension(
    name="content", folder=Path(__file__).parent, routes=pages.ROUTES, panel=pages.panel
)
