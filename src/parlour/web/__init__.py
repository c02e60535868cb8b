"""The API, the sockets and the pages, as one ASGI application."""

from parlour.hall.settings import Settings
from parlour.web.app import App
from parlour.web.site.shared import User

__all__ = ["App", "Settings", "User"]
