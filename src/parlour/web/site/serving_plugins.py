"""`Server` and `Request` are what the routes of a game's plugin are given."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

from litestar import Response
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.response import Stream
from markupsafe import Markup

from parlour.engine import READER, Game, Match, picture_without_a_table
from parlour.hall.drafts.file import LARGEST_UPLOAD, MB, File
from parlour.hall.limits import RateLimit
from parlour.hall.meter.visits import name_the_visitor
from parlour.hall.plugins.house import House
from parlour.hall.plugins.matches import Snapshot
from parlour.web.drawing.slicing import joined_in_slices
from parlour.web.site.forms import move_in
from parlour.web.site.page_request import Form, PageRequest
from parlour.web.site.shared import Site
from parlour.web.transport.bodies import malformed
from parlour.web.transport.ranges import part_asked

T = TypeVar("T")

OWNER = "parlour.game"
"""The name of the route option that says which game's plugin the route belongs to."""


class Server(House):
    """A `Server` is the `House` of a running server, with these members besides.

    It is `request.server` and `socket.server`, and the plugin's `lifespan` is given it.
    """

    def __init__(self, site: Site, game: Game[Any]) -> None:
        super().__init__(site.hall, game)
        self._site = site
        self.state: Any = None
        """What the plugin's `lifespan` yielded."""
        self._megabytes = site.limit(100, "MB of files for one address")

    def count_bytes(self, address: str, size: int) -> None:
        """Counts heavy work, such as making a ZIP, against an address's limit on uploads."""
        for _ in range(size // MB):
            self._megabytes.spend(address)

    def limit(self, per_minute: int, what: str) -> RateLimit:
        """Returns a new rate limit, whose `spend(key)` refuses with a 429 past that key's share.

        Make it once, in `lifespan`. It is kept in this server's memory, and the host's `unlimited`
        turns it off.
        """
        return self._site.limit(per_minute, what)

    def count_request(self, sender: str) -> None:
        """Holds someone with no account to the host's limit on one player's requests.

        They also get a player's share of the server's time, apart from others at their address.
        """
        name_the_visitor(sender)
        self._site.by_player.spend(sender)

    def render(self, template: str, **context: Any) -> Markup:
        """Returns the markup of a template, which gets only the context that you pass."""
        return Markup(self._site.templates.get_template(template).render(context))

    async def render_in_slices(self, template: str, **context: Any) -> Markup:
        """Does as `render` does, and gives way to other work. Use it for what may be large."""
        pieces = self._site.templates.get_template(template).generate(context)
        return Markup(await joined_in_slices(pieces))

    def once(self, match: Snapshot, key: Hashable, draw: Callable[[], T]) -> T:
        """Gives `draw()`. Sockets of one language that ask with one key for one step share it."""
        shared, key = self._site.drawn(match), (READER.get().key, key)
        if key not in shared:
            shared[key] = draw()
        return cast(T, shared[key])


class Request(PageRequest):
    """A `Request` is what a plugin's route is given: Litestar's request, with these besides."""

    @property
    def server(self) -> Server:
        """The plugin's `Server`."""
        return cast(Server, self.site.servers[self.route_handler.opt[OWNER]])

    def cookie(self, name: str) -> str | None:
        """Returns the value of a cookie that `set_cookie` set, or `None`."""
        return self.site.cookie(self.asgi, name)

    def move_in(self, form: Form) -> dict[str, Any]:
        """Returns the move that a form with a `type` and its fields stands for."""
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
        """Draws the board, or the big screen, of a `Match` that you have started yourself.

        This is for a preview. `names` has the seats' names, and `view` takes the place of the
        seat's own. Put it in an element with `data-frozen`, so that its buttons send nothing.
        """
        picture = picture_without_a_table(match, seat, match.now, names)
        picture |= {} if view is None else {"view": view}
        return self.site.boards.render(match.game, picture, root=self.root, screen=screen)

    async def uploads(self) -> tuple[Form, list[tuple[str, bytes]]]:
        """Returns the posted `Form`, and the name and the bytes of each file in it."""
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
        """Returns the response that serves a `File`, without its name. You decide who may ask."""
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
