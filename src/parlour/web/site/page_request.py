"""One HTTP request, with what our handlers need of it."""

import secrets
from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast
from urllib.parse import parse_qsl

from litestar import MediaType, Request, Response
from litestar.datastructures import State
from msgspec import Struct

from parlour.engine import READER, look_up
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.meter.visits import name_the_visitor
from parlour.hall.table.updates import Update
from parlour.hall.table.viewer import Viewer
from parlour.store.players import Player
from parlour.web.drawing.slicing import joined_in_slices
from parlour.web.site.shared import CLEARED, COOKIE, Site, name_in
from parlour.web.transport import bodies
from parlour.web.transport.asgi import Scope, address_of, cookie, is_secure
from parlour.web.transport.loopback import only_this_computer

_A_YEAR = 365 * 86_400
MOST_FIELDS = 500
_SHORTEST_SECRET = 16


def new_form_key() -> str:
    """For a form's `_key`, by which the form is known if it is sent again."""
    return secrets.token_urlsafe(16)


class Form(list[tuple[str, str]]):
    """A `Form` is a posted form, as a list of `(name, value)` pairs."""

    def get(self, name: str, default: str = "") -> str:
        """Returns the last value that has this name, or else `default`."""
        return next((value for each, value in reversed(self) if each == name), default)

    @property
    def key(self) -> str | None:
        """The form's retry key, by which it is known if it is sent again."""
        return self.get("_key") or None

    def integer(self, name: str) -> int | None:
        """Returns a field as a whole number, or `None` if it is empty. It refuses anything else."""
        text = self.get(name).strip()
        if text and not (text.isascii() and text.isdigit() and len(text) < 16):
            raise bodies.malformed(f"The {name.strip('_')} must be a whole number.")
        return int(text) if text else None


class _Nothing(Struct, forbid_unknown_fields=True):
    pass


class PageRequest(Request[Any, Any, State]):
    @cached_property
    def asgi(self) -> Scope:
        return cast(Scope, self.scope)

    @property
    def site(self) -> Site:
        return cast(Site, self.asgi["parlour.site"])

    @property
    def hall(self) -> Hall:
        return self.site.hall

    @property
    def root(self) -> str:
        """The prefix under which Parlour is mounted."""
        return str(self.asgi["parlour.root"])

    @property
    def address(self) -> str:
        """The client's network address."""
        return address_of(self.asgi)

    @property
    def wants_json(self) -> bool:
        """Whether the client accepts JSON, as the page's script does when it sends a form."""
        return "application/json" in self.headers.get("accept", "")

    @property
    def is_from_a_page(self) -> bool:
        """Whether a person will read the answer: a browser asks for a page, or posts a form."""
        is_form = self.wants_json and "urlencoded" in self.headers.get("content-type", "")
        is_page = "text/html" in self.headers.get("accept", "")
        return (is_form or is_page) and not self.asgi["path"].startswith("/api/")

    async def visitor(self) -> Player | None:
        """Returns the `Player` who is asking, or `None` for a stranger."""
        if "parlour.visitor" not in self.asgi:
            player = await self.site.identify(self.asgi["parlour.scope"])
            self.asgi["parlour.visitor"] = player
            if player is not None:
                self.site.by_player.spend(player.id)
                self._rename_an_old_cookie()
        return cast(Player | None, self.asgi["parlour.visitor"])

    def _rename_an_old_cookie(self) -> None:
        """Under its bare name, another Parlour on this host could overwrite it."""
        site, old = self.site, cookie(self.asgi, COOKIE)
        is_in_use = old and site.sign_in is None and old == site.token_in(self.asgi)
        if is_in_use and cookie(self.asgi, COOKIE + site.cookie_suffix) is None:
            self.keep_session(old)

    def _renew_the_cookie(self) -> None:
        """Gives the session's cookie another year, unless this reply sets or clears it already.

        Only a whole page does this. A request in the background could be overtaken by a sign-in
        in another tab, and would then put the old session back.
        """
        site, name = self.site, f"{COOKIE}{self.site.cookie_suffix}="
        token = site.cookie(self.asgi, COOKIE)
        is_in_use = token and site.sign_in is None and token == site.token_in(self.asgi)
        if is_in_use and not any(each.startswith(name) for each in self.asgi["parlour.cookies"]):
            self.keep_session(token)

    async def player(self) -> Player:
        """Returns the `Player` who is asking. It refuses a stranger with a 401."""
        if player := await self.visitor():
            return player
        if self.is_from_a_page:
            raise Refused(401, "no_token", "You are not signed in.")
        detail = "Say who you are first: a name on the front page, or Authorization: Bearer TOKEN."
        raise Refused(401, "no_token", detail)

    async def holder(self) -> str | None:
        """Returns the id of the player who is asking, or `None` for a stranger."""
        player = await self.visitor()
        return player.id if player else None

    async def table(self, match_id: str) -> tuple[Update, Viewer]:
        """Gives a table as it is now, and who the visitor is to it."""
        holder = await self.holder()
        now = await self.hall.look(match_id)
        self.speak_of(now.table.game_name)
        return now, Viewer.of(now.table, holder)

    def speak_of(self, game: str) -> None:
        """Uses a game's translations for the rest of this request."""
        READER.set(READER.get().within(game))

    async def new_player(self, name: str, key: str | None = None) -> tuple[Player, str]:
        if self.site.sign_in is not None:
            raise Refused(403, "sign_in_elsewhere", "Sign in to the site that this is part of.")
        self.site.new_players.spend(self.address)
        player, token = await self.hall.players.add(name, key)
        name_the_visitor(name_in(token))
        return player, token

    async def player_or_guest(self, form: Form) -> Player:
        """Returns the visitor, or else a new guest who is named by the form's `_name`.

        A form that is sent again gives the same guest, if its `_key` is too long to be guessed.
        """
        if player := await self.visitor():
            return player
        key = form.get("_key")
        player, token = await self.new_player(
            form.get("_name"), key if len(key) >= _SHORTEST_SECRET else None
        )
        self.asgi["parlour.visitor"] = player
        self.keep_session(token)
        return player

    async def table_with(self, code: str) -> Update:
        """Past the limit a right code is refused too, or guessing would go on unhindered."""
        self.site.wrong_codes.spend(self.address)
        match_id = await self.hall.codes.match_id(code)
        self.site.wrong_codes.refund(self.address)
        return await self.hall.look(match_id)

    def keep_session(self, token: str | None) -> None:
        """Sets the session's cookie, whatever the reply turns out to be. None clears it."""
        self.set_cookie(COOKIE, token)

    def set_cookie(self, name: str, value: str | None, seconds: int = _A_YEAR) -> None:
        """Sets an `HttpOnly` cookie, by default for a year, or with `None` clears it.

        `value` must be URL-safe text of your own making.
        """
        https = self._is_over_https()
        if not value and cookie(self.asgi, name):
            value = CLEARED
        self.asgi["parlour.cookies"].append(
            f"{name}{self.site.cookie_suffix}={value or ''}; Max-Age={seconds if value else 0}; "
            f"Path={self.root or '/'}; HttpOnly; SameSite=Lax{'; Secure' if https else ''}"
        )

    def _is_over_https(self) -> bool:
        """Whether the browser uses HTTPS, which a proxy that we do not trust would hide from us."""
        if is_secure(self.asgi):
            return True
        if "origin" in self.headers:
            return self.headers["origin"].startswith("https")
        # Browsers send this header only over HTTPS, or to their own computer.
        if "sec-fetch-mode" not in self.headers:
            return False
        is_local = only_this_computer(f"//{self.headers.get('host', '')}")
        return not is_local or self.link("").startswith("https")

    async def json(self) -> Any:
        """Returns the body, read strictly: "1" is no number, and deep nesting is refused."""
        wanted = self.route_handler.parsed_fn_signature.parameters.get("data")
        return bodies.decode(await self.body(), wanted.annotation if wanted else Any)

    async def no_fields(self) -> None:
        """Refuses the request unless its body is `{}` or empty."""
        bodies.decode(await self.body() or b"{}", _Nothing)

    async def fields(self) -> Form:
        """Returns the posted `Form`."""
        try:
            text = (await self.body()).decode()
            return Form(parse_qsl(text, True, errors="strict", max_num_fields=MOST_FIELDS))
        except ValueError:
            raise bodies.malformed("That form is not UTF-8, or has too many fields.") from None

    def link(self, path: str) -> str:
        """Returns the whole URL of a path, for another device."""
        return self.site.base_url(self.asgi["parlour.scope"]) + path

    def render(self, template: str, **context: Any) -> str:
        """Returns a template's text. The template also gets `root` and `path`."""
        return "".join(self._pieces_of(template, context))

    def _pieces_of(self, template: str, context: dict[str, Any]) -> Iterator[str]:
        return self.site.templates.get_template(template).generate(
            context, root=self.root, site=self.site, path=self.asgi["path"]
        )

    async def page(self, template: str, status: int = 200, **context: Any) -> Response[str]:
        """Returns an HTML response from a template, which may extend `base.html`.

        The template also gets `root`, `path` and `player`.
        """
        if player := await self.visitor():
            self._renew_the_cookie()
        context = {"site_url": self.link("")} | dict(player=player, **context)
        html = await joined_in_slices(self._pieces_of(template, context))
        return Response(html, status_code=status, media_type=MediaType.HTML)

    def go_to(self, path: str) -> Response[Any]:
        """Answers a form by sending the browser to another page."""
        if self.wants_json:
            return Response({"location": self.root + path}, status_code=200)
        return Response(b"", status_code=303, headers={"Location": self.root + path})

    def stay(self, path: str, message: str = "") -> Response[Any]:
        """Answers a form as `go_to` does, but a page whose script sent it is not loaded again."""
        return (
            Response({"message": look_up(message)}, status_code=200)
            if self.wants_json
            else self.go_to(path)
        )
