"""What every request shares: the hall, the templates, the limits, and who is who."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from parlour.engine import ORIGINAL, Game, Reader
from parlour.hall.errors import Refused
from parlour.hall.hall import Hall
from parlour.hall.limits import RateLimit
from parlour.hall.meter.visits import Visit, name_the_visitor
from parlour.hall.plugins.declaring import Plugin
from parlour.hall.settings import InvalidSettings
from parlour.languages.readers import Languages
from parlour.store.players import Player
from parlour.web.drawing.boards import Boards
from parlour.web.drawing.templating import site_templates
from parlour.web.transport.asgi import (
    SECONDS_TO_READ,
    Scope,
    address_of,
    cookie,
    header,
    is_secure,
    root_of,
)
from parlour.web.transport.origins import TOKEN_ONLY
from parlour.web.transport.outages import Outages
from parlour.web.transport.socket_writer import SocketWriter

_WRONG_CODES = 30
COOKIE = "parlour"
LANGUAGE_COOKIE = "language"
CLEARED = "-"
"""The value of a cookie that has been cleared, so that one under its bare name stays hidden."""


class User(Struct, frozen=True):
    """A `User` is someone whom the surrounding application has signed in."""

    id: str
    """Your application's own lasting id for them."""
    name: str
    """The name that other players see."""


SignIn = Callable[[Scope], Awaitable[User | None]]


def bad_token() -> Refused:
    return Refused(401, "bad_token", "That token is not known here. Make a player, or sign in.")


def _bearer(scope: Scope) -> str | None:
    scheme, _, token = (header(scope, b"authorization") or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def name_in(token: str | None) -> str:
    """Gives the name under which the meter knows a token's sender. It is of no use as a token."""
    return token[-12:] if token else ""


def _languages_of(hall: Hall) -> Languages:
    own, language = hall.settings.translations, hall.settings.language
    if own and not Path(own).is_dir():
        raise InvalidSettings(f"translations names {own}, which is not a folder.")
    languages = Languages(hall.games.values(), language, Path(own) if own else None)
    if language and languages.default is ORIGINAL:
        offered = ", ".join(languages.offered)
        raise InvalidSettings(f"language is {language!r}, but the site has only {offered}.")
    return languages


class Site:
    def __init__(
        self,
        hall: Hall,
        plugins: dict[str, Plugin],
        sign_in: SignIn | None,
        sign_in_url: str | None,
        standalone: bool,
    ) -> None:
        self.hall, self.settings, self.plugins = hall, hall.settings, plugins
        self.sign_in, self.sign_in_url = sign_in, sign_in_url
        self.standalone = standalone
        """Whether the process is Parlour's own. Only then may a plugin open a second port."""
        self.cookie_suffix = "-" + hall.ids.derived("cookies")[:8]
        """Browsers do not keep cookies apart by port, so each database names its own."""
        self.parts: dict[str, Any] = {}
        """By name, what each of Parlour's own plugins keeps while the site runs."""
        self.is_started = False
        """Whether every plugin has started, or has failed to."""
        self.servers: dict[str, Any] = {}
        """By name, the `Server` of each game that has a plugin."""
        self.folders = {name: each.folder for name, each in plugins.items() if each.folder}
        self.templates = site_templates(self.folders)
        self.languages = _languages_of(hall)
        self.boards = Boards(forgiving=True)
        self.outages = Outages(hall.time)
        self.socket_writer = SocketWriter()
        self.drawn: Callable[[Hashable], dict[object, Any]] = lru_cache(32)(lambda step: {})
        """Gives the cache in which sockets share what they have drawn for one recent step."""
        self.sockets_by_address: Counter[str] = Counter()
        self.token_sockets: dict[Any, str] = {}
        """By open `Socket`, its token's hash or else its player's id, so that it can be ended."""
        settings = self.settings
        self.by_player = self.limit(settings.requests_per_minute, "requests by one player")
        self.by_address = self.limit(
            settings.address_requests_per_minute, "requests by one address"
        )
        self.new_players = self.limit(settings.new_players_per_minute, "new players by one address")
        self.wrong_codes = self.limit(_WRONG_CODES, "wrong codes from one address")

    @property
    def uses_chips(self) -> bool:
        """Whether any game that is offered is played for chips. If none is, no page names them."""
        return any(game.stake for game in self.hall.offered.values())

    @property
    def sole_game(self) -> Game[Any] | None:
        """The game that is offered, if there is only one."""
        games = [*self.hall.offered.values()]
        return games[0] if len(games) == 1 else None

    @property
    def rated_games(self) -> dict[str, str]:
        """The titles of the offered games that have a leaderboard, by their names."""
        games = self.hall.offered.values()
        return {x.name: x.title for x in games if x.rated and x.listed and x.seats[-1] > 1}

    def may_set_up(self, game: Game[Any] | None) -> bool:
        return game is not None and game.listed and self.settings.offers(game.name)

    def has_page(self, path: str) -> bool:
        """Whether a page has anything to show, with the games that are offered."""
        if path == "/leaderboard":
            return self.uses_chips or bool(self.rated_games)
        return path != "/chips" or self.uses_chips

    def limit(self, per_minute: int, what: str) -> RateLimit:
        return RateLimit(per_minute, what, unlimited=self.settings.unlimited)

    def visit(self, scope: Scope) -> Visit:
        """Starts a visit. Even a false token tells its sender from others at the address."""
        payer = self.hall.meter.payer(address_of(scope), name_in(self.token_in(scope)))
        payer.unbilled += scope.get(SECONDS_TO_READ, 0)
        return Visit(payer)

    def reader(self, scope: Scope) -> Reader:
        """Gives the language that a visitor has chosen, else their browser's, else the site's."""
        chosen = cookie(scope, LANGUAGE_COOKIE + self.cookie_suffix)
        return self.languages.reader(chosen, header(scope, b"accept-language"))

    def cookie(self, scope: Scope, name: str) -> str | None:
        """Failing this database's own, the one under the bare name, as the first release set it."""
        value = cookie(scope, name + self.cookie_suffix) or cookie(scope, name)
        return None if value == CLEARED else value

    def token_in(self, scope: Scope) -> str | None:
        """The bearer token, or else the session's cookie."""
        return _bearer(scope) or (self.cookie(scope, COOKIE) if self.sign_in is None else None)

    async def identify(self, scope: Scope, token: str | None = None) -> Player | None:
        """A token that was sent must be good. A cookie that has lapsed is just a stranger's."""
        sent = _bearer(scope) if token is None else token
        token = self.token_in(scope) if sent is None else sent
        if token and (player := await self.hall.players.by_token(token)):
            name_the_visitor(name_in(token))
            return player
        # The surrounding application may have read its own cookie already.
        if self.sign_in and TOKEN_ONLY not in scope and (user := await self.sign_in(scope)):
            name_the_visitor(user.id)
            return await self.hall.players.by_outside_id(user.id, user.name)
        if sent is not None:
            raise bad_token()
        return None

    def base_url(self, scope: Scope) -> str:
        """Where other devices reach this site, for links and QR codes."""
        if self.settings.public_url:
            return self.settings.public_url.rstrip("/")
        scheme = "https" if is_secure(scope) else "http"
        return f"{scheme}://{header(scope, b'host') or 'localhost'}{root_of(scope)}"

    def is_from_elsewhere(self, scope: Scope) -> bool:
        """Whether a browser sent this on behalf of another site's page."""
        origin = header(scope, b"origin")
        if origin is None:
            return header(scope, b"sec-fetch-site") in ("cross-site", "same-site")
        ours = {header(scope, b"host"), urlsplit(self.settings.public_url or "").netloc} - {""}
        return origin.partition("://")[2] not in ours
