"""What a plugin's routes and sockets are handed: `Server`, `Request` and `Socket`."""

import inspect
from collections.abc import Callable
from typing import Any, cast

from markupsafe import Markup

from parlour.engine.display import as_json
from parlour.engine.game import Game
from parlour.hall.errors import BrokenPlugin
from parlour.hall.limits import RateLimit
from parlour.hall.plugins.house import House
from parlour.store.players import Player
from parlour.web.asgi import address_of
from parlour.web.channel import Channel, Outgoing
from parlour.web.forms import move_in
from parlour.web.page_request import Form, PageRequest
from parlour.web.site import Site

OWNER = "parlour.game"
"""The option by which a route says whose plugin it is of."""


class Server(House):
    """A running server, as one game's plugin sees it."""

    def __init__(self, site: Site, game: Game[Any]) -> None:
        super().__init__(site.hall, game)
        self._site = site
        self.state: Any = None
        """What the plugin's `lifespan` gave."""

    def limit(self, per_minute: int, what: str) -> RateLimit:
        """Its `spend(key)` refuses with a 429 once `key` has had its share of `what`."""
        return self._site.limit(per_minute, what)

    def count_request(self, sender: str) -> None:
        """Holds someone with no account to the host's limit on one player's requests."""
        self._site.by_player.spend(sender)

    def render(self, template: str, **context: Any) -> Markup:
        """A piece of a page, from a template named as "GAME/file.html"."""
        return Markup(self._site.templates.get_template(template).render(context))


class Request(PageRequest):
    @property
    def server(self) -> Server:
        return cast(Server, self.site.parts[self.route_handler.opt[OWNER]])

    def cookie(self, name: str) -> str | None:
        return self.site.cookie(self.asgi, name)

    def move_in(self, form: Form) -> dict[str, Any]:
        """The move that a form with a `type` and its fields stands for."""
        return move_in(form, self.server.game)


class Socket:
    """An open WebSocket. A `Refused` that its handler raises is sent, and closes it."""

    def __init__(self, channel: Channel, server: Server) -> None:
        self._channel, self.server = channel, server
        self.root, self.address = channel.root, address_of(channel.scope)

    async def visitor(self) -> Player | None:
        return await self._channel.identify()

    def post(self, message: Outgoing | dict[str, Any] | list[Any]) -> None:
        """Sends JSON, or what a function gives when its turn comes. It never blocks."""
        self._channel.post(
            message if callable(message) or type(message) is bytes else as_json(message)
        )

    async def receive(self) -> str | bytes:
        """The next message. When the client goes, it ends the handler."""
        return await self._channel.receive()

    @property
    def backlog(self) -> int:
        """How many messages have yet to be written."""
        return self._channel.backlog

    async def listen(self, on_message: Callable[[str | bytes], None]) -> None:
        """Passes on each message. When the client goes, it ends the handler."""
        if inspect.iscoroutinefunction(on_message):
            raise BrokenPlugin("`listen` takes a plain function. To await, loop on `receive`.")
        await self._channel.listen(on_message)

    async def wait_until_closed(self) -> None:
        """As `listen`, for a socket that only talks."""
        await self._channel.wait_until_closed()
