"""What a plugin's routes and sockets are handed: `Server`, `Request` and `Socket`."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, cast

from litestar import Response
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.response import Stream
from markupsafe import Markup

from parlour.engine import Game, Match, as_json, picture_without_a_table
from parlour.hall.drafts.file import LARGEST_UPLOAD, MB, File
from parlour.hall.errors import BrokenPlugin
from parlour.hall.limits import RateLimit
from parlour.hall.plugins.house import House
from parlour.store.players import Player
from parlour.web.site.forms import move_in
from parlour.web.site.page_request import Form, PageRequest
from parlour.web.site.shared import Site
from parlour.web.transport.asgi import address_of
from parlour.web.transport.bodies import malformed
from parlour.web.transport.channel import Channel, Outgoing
from parlour.web.transport.ranges import part_asked

OWNER = "parlour.game"
"""The option by which a route says whose plugin it is of."""


class Server(House):
    """A running server, as one game's plugin sees it."""

    def __init__(self, site: Site, game: Game[Any]) -> None:
        super().__init__(site.hall, game)
        self._site = site
        self.state: Any = None
        """What the plugin's `lifespan` gave."""
        self._megabytes = site.limit(100, "MB of files for one address")

    def count_bytes(self, address: str, size: int) -> None:
        """Holds an address to the limit on what it may upload, or have copied, in a minute."""
        for _ in range(size // MB):
            self._megabytes.spend(address)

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

    def draw_board(
        self,
        match: Match[Any],
        seat: int | None,
        names: Mapping[int, str] | None = None,
        *,
        screen: bool = False,
        view: Any = None,
    ) -> Markup:
        """Draws the board, or the big screen, of a match that you have started yourself.

        This is for a preview. `view` takes the place of the seat's own view.
        """
        picture = picture_without_a_table(match, seat, match.now, names)
        picture |= {} if view is None else {"view": view}
        return self.site.boards.render(match.game, picture, root=self.root, screen=screen)

    async def uploads(self) -> tuple[Form, list[tuple[str, bytes]]]:
        """A form's text fields, and the name and the bytes of each file that was chosen in it."""
        is_streamed = "transfer-encoding" in self.headers
        size = LARGEST_UPLOAD if is_streamed else min(self.content_length or 0, LARGEST_UPLOAD)
        self.server.count_bytes(self.address, size)
        try:
            parts = (await self.form()).multi_items()
        except HTTPException as error:
            if error.status_code == 413:
                raise
            raise malformed("That form could not be read.") from None
        except (UnicodeError, LookupError):
            raise malformed("That form is not UTF-8.") from None
        form, files = Form(), []
        for name, value in parts:
            if isinstance(value, str):
                form.append((name, value))
            elif isinstance(value, UploadFile) and value.filename:
                files.append((value.filename, await value.read()))
        return form, files

    def send_file(self, file: File) -> Response[Any]:
        """Answers with a stored file, or the range that was asked for. Its name is not sent."""
        status, start, end, headers = part_asked(self, file.size)
        if status == 416:
            return Response(b"", status_code=status, headers=headers)
        headers |= {
            "cache-control": "private, max-age=86400",
            "content-length": str(end - start),
            "cross-origin-resource-policy": "same-origin",
        }
        if file.kind == "PDF":  # It can hold scripts, so it is not opened as a page of this site.
            headers["content-disposition"] = f'attachment; filename="handout-{file.id[:6]}.pdf"'
        pieces = self.server.files.pieces(file, start, end)
        return Stream(pieces, media_type=file.type, status_code=status, headers=headers)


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
