"""What a host can set."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from parlour.engine import DEFAULT_RAKE_PERCENT, Game

Count = Annotated[int, Meta(ge=1, le=10**12)]
Amount = Annotated[int, Meta(ge=0, le=10**12)]
Port = Annotated[int, Meta(ge=0, le=65535)]
Span = Annotated[float, Meta(gt=0, le=100_000)]

_ORIGIN = re.compile(r"\*|[a-z][a-z\d+.-]*://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", re.I | re.ASCII)


class InvalidSettings(Exception):
    """The message names the setting, and is for the host."""


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`Settings` has a field for each of [the host's settings](hosting.md)."""

    host: str = "127.0.0.1"
    port: Port = 8010
    feed_port: Port = 8011
    db: str = "parlour.db"
    game: list[str] = []
    """Files of further games to serve."""
    only: list[str] = []
    """The names of the only games that the site offers. If it is empty, all are offered."""
    bot: list[str] = []
    """The host's own bots, each as `NAME=FILE:FUNCTION`, or `GAME/NAME=…` for one game."""
    public_url: str | None = None
    trusted_proxies: list[str] = []
    allowed_origins: list[str] = []
    """Origins whose pages may call the API with a bearer token. `*` is every origin."""
    unlimited: bool = False
    log_format: Literal["text", "json"] = "text"
    metrics_token: str | None = None

    site_name: Annotated[str, Meta(min_length=1, max_length=60)] = "Parlour"
    """What every page and message calls the site."""
    site_logo: str | None = None
    """The file of the site's picture: SVG, PNG, JPEG or WebP. It is served at `/logo`."""
    site_colour: str | None = None
    """A colour such as `#1d4ed8`, from which the light and the dark palette follow."""

    starting_chips: Amount = 1000
    top_up_chips: Amount = 200
    min_bet: Count = 1
    max_bet: Count = 500
    max_payout: Count | None = None
    rake_percent: Annotated[float, Meta(ge=0, le=100)] = DEFAULT_RAKE_PERCENT

    unfinished_matches: Count = 20
    idle_days: Span = 30
    open_table_minutes: Span = 60
    bot_seconds: Annotated[float, Meta(gt=0, le=60)] = 1
    cached_matches: Count = 2000
    largest_match_kb: Count = 1024
    player_storage_mb: Amount = 100
    """The room for one player's drafts and files, in all games together."""
    daily_storage_mb: Count = 500
    """How much one address may add to the database in a day."""

    language: str | None = None
    """What a reader gets who has not chosen, and whose browser names none that the site has."""
    translations: str | None = None
    """A folder of the host's own catalogues, which come before those that are shipped."""

    notice_seconds: Annotated[float, Meta(ge=0, le=604_800)] = 120
    """How long a seat is waited for before its player is told."""
    notice_webhook: str | None = None
    push_services: list[str] = []
    """The origins of push services that may be sent to, besides the well-known ones."""
    smtp_url: str | None = None
    mail_from: str | None = None

    requests_per_minute: Count = 1200
    address_requests_per_minute: Count = 12_000
    new_players_per_minute: Count = 600
    sockets_per_address: Count = 1000

    sections: dict[str, dict[str, Any]] = {}
    """Each game's own settings, by its name."""

    def __post_init__(self) -> None:
        if self.min_bet > self.max_bet:
            raise ValueError("min_bet is above max_bet")
        if self.max_payout is not None and self.max_payout <= self.max_bet:
            raise ValueError("max_payout must be above max_bet, or a large bet could only lose")
        if self.public_url and not self.public_url.startswith(("http://", "https://")):
            raise ValueError("public_url must start with http:// or https://")
        if not self.site_name.strip() or not self.site_name.isprintable():
            raise ValueError("site_name must be one line of text")
        if self.site_colour and not re.fullmatch(r"#([\da-fA-F]{3}){1,2}", self.site_colour):
            raise ValueError("site_colour must be a # and six hex digits, such as #1d4ed8")
        for origin in self.allowed_origins:
            if not _ORIGIN.fullmatch(origin.strip()):
                raise ValueError(
                    f"allowed_origins has {origin!r}, but an origin is a scheme, a whole host name "
                    "and perhaps a port, with no path, such as http://localhost:5173"
                )

    def offers(self, game: str) -> bool:
        """Whether new matches of the game of this name may be made."""
        return not self.only or game in self.only

    def of_game(self, game: Game[Any]) -> Any:
        """A game's section, as its `settings` type."""
        section = self.sections.get(game.name, {})
        known = getattr(game.settings, "__struct_encode_fields__", ())
        for name in section.keys() - known:
            raise InvalidSettings(f"There is no setting {name!r} under [{game.name}].")
        try:
            return game.settings and msgspec.convert(section, game.settings, strict=False)
        except msgspec.ValidationError as error:
            raise InvalidSettings(f"A setting under [{game.name}] will not do: {error}.") from None
