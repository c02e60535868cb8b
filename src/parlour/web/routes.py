"""Every HTTP route, gathered into the framework's application."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from litestar import Litestar
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from parlour.hall.plugins.declaring import Plugin
from parlour.web.api import actions, chat, docs, games, matches, players, tables
from parlour.web.live import serve_match
from parlour.web.site import accounts, assets, content, metrics, notices, problems
from parlour.web.site.identity import routes as identity
from parlour.web.site.page_request import PageRequest
from parlour.web.site.pages import actions as forms
from parlour.web.site.pages import (
    coming_back,
    front,
    joining,
    language,
    lobby,
    replay,
    results,
    screen,
    table,
)
from parlour.web.transport import bodies

_MODULES = (
    players,
    games,
    tables,
    matches,
    actions,
    chat,
    docs,
    assets,
    identity,
    front,
    lobby,
    table,
    forms,
    joining,
    screen,
    replay,
    language,
    coming_back,
    results,
)
_CORE = Plugin(
    folder=Path(__file__).parent,
    routes=[route for module in _MODULES for route in module.ROUTES],
    sockets={r"/api/matches/([^/]+)/live": serve_match},
)

OUR_OWN = {
    "parlour": _CORE,
    "accounts": accounts.plugin,
    "content": content.plugin,
    "metrics": metrics.plugin,
    "notices": notices.plugin,
}


def framework_app(plugins: Iterable[Plugin], title: str) -> Litestar:
    routes = [route for plugin in plugins for route in plugin.routes]
    description = OpenAPIConfig(
        title=title,
        version=version("parlour"),
        description=docs.DESCRIPTION,
        path="/schema",
        render_plugins=[JsonRenderPlugin()],
        use_handler_docstrings=True,
        components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
    )
    return Litestar(
        routes,
        request_class=PageRequest,
        request_max_body_size=bodies.LARGEST_BODY,
        exception_handlers={Exception: problems.respond},
        openapi_config=description,
        logging_config=None,
    )
