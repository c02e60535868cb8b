"""The site's logo is the host's file, or else the initial of the host's name for the site."""

from pathlib import Path

from markupsafe import Markup

from parlour.hall.settings import InvalidSettings, Settings
from parlour.web.drawing.templating import STATIC
from parlour.web.site.identity.colours import palette_of

_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp")
_OUR_NAME = Settings().site_name
_INITIAL = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    '<rect width="32" height="32" rx="8" fill="{ground}"/>'
    '<text x="16" y="23" text-anchor="middle" font-family="Georgia, serif" font-size="20" '
    'font-weight="700" fill="{ink}">{letter}</text></svg>'
)


def logo_of(settings: Settings) -> Path | None:
    """Returns the logo's file. It is None for a site that has a name of its own but no logo."""
    if settings.site_logo:
        return Path(settings.site_logo)
    return STATIC / "mark.svg" if settings.site_name == _OUR_NAME else None


def initial_of(settings: Settings) -> str:
    """Draws the first letter of the site's name, as an SVG."""
    colours, letter = palette_of(settings.site_colour), settings.site_name.strip()[0]
    return str(_INITIAL.format(ground=colours["accent"], ink=colours["on-accent"], letter=letter))


def check_logo(settings: Settings) -> None:
    if (logo := logo_of(settings)) is None:
        return
    if logo.suffix.lower() not in _SUFFIXES:
        raise InvalidSettings(f"site_logo must be an SVG, PNG, JPEG or WebP file, not {logo}.")
    if not logo.is_file():
        raise InvalidSettings(f"site_logo names {logo}, and there is no such file.")
