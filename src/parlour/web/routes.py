"""Every HTTP route, gathered into the framework's application."""

from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from litestar import Litestar
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from parlour.web import assets, bodies, problems
from parlour.web.api import docs, games, matches, players, tables
from parlour.web.extensions import Extension
from parlour.web.pages import front, replay, table
from parlour.web.visit import Visit

EXTENSIONS: list[Extension] = []
for _name in ("accounts", "escape", "hopper", "metrics"):
    try:
        if Path(__file__).with_name(_name).is_dir():
            EXTENSIONS.append(import_module(f"parlour.web.{_name}").extension)
    except Exception as _error:
        print("Skipped the unfinished extension", _name, repr(_error))

_MODULES = (players, games, tables, matches, docs, assets, front, table, replay)


def framework_app(extensions: Sequence[Extension]) -> Litestar:
    routes = [route for module in _MODULES for route in module.ROUTES]
    routes += [route for extension in extensions for route in extension.routes]
    description = OpenAPIConfig(
        title="Parlour",
        version=version("parlour"),
        description=docs.DESCRIPTION,
        path="/schema",
        render_plugins=[JsonRenderPlugin()],
        use_handler_docstrings=True,
        components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
    )
    return Litestar(
        routes,
        request_class=Visit,
        request_max_body_size=bodies.LARGEST_BODY,
        exception_handlers={Exception: problems.respond},
        openapi_config=description,
        logging_config=None,
    )
