"""The site's logo is the host's file, or else our own mark."""

from pathlib import Path

from parlour.hall.settings import InvalidSettings, Settings
from parlour.web.drawing.templating import STATIC

_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp")


def logo_of(settings: Settings) -> Path:
    return Path(settings.site_logo) if settings.site_logo else STATIC / "mark.svg"


def check_logo(settings: Settings) -> None:
    logo = logo_of(settings)
    if logo.suffix.lower() not in _SUFFIXES:
        raise InvalidSettings(f"site_logo must be an SVG, PNG, JPEG or WebP file, not {logo}.")
    if not logo.is_file():
        raise InvalidSettings(f"site_logo names {logo}, and there is no such file.")
