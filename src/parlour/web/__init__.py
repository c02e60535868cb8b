"""Parlour's API, sockets and pages are one ASGI application, which you can mount in your own.

[Hosting](hosting.md) has an example.
"""

from parlour.hall.settings import Settings
from parlour.web.app import App
from parlour.web.site.shared import User

__all__ = ["App", "Settings", "User"]
