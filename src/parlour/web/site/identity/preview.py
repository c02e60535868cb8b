"""Draws the picture that a chat shows beside a link. It is a PNG, since chats do not show SVG."""

import io
import textwrap

from parlour.hall.errors import log
from parlour.hall.settings import Settings
from parlour.web.site.identity.colours import palette_of
from parlour.web.site.identity.logo import logo_of

_WIDTH, _HEIGHT = 1200, 630
_MIDDLE = _WIDTH // 2
_LOGO = 170


def draw_preview(settings: Settings, title: str) -> bytes:
    """Draws a table with the site's logo, the title, and the site's name if that is another."""
    from PIL import Image, ImageDraw, ImageFont, ImageOps

    colours = palette_of(settings.site_colour)
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), colours["wood"])
    pen = ImageDraw.Draw(picture)
    table = (28, 28, _WIDTH - 28, _HEIGHT - 28)
    pen.rounded_rectangle(table, 48, colours["felt"], colours["brass"], 4)

    def write(text: str, top: int, size: int, colour: str) -> None:
        font = ImageFont.load_default(size)
        if (width := pen.textlength(text, font)) > _WIDTH - 160:
            font = ImageFont.load_default(size * (_WIDTH - 160) / width)
        if text.isascii():  # Pillow's own font has few other letters. The link's text has them all.
            pen.text((_MIDDLE, top), text, colours[colour], font, anchor="mm")

    logo, top = logo_of(settings), 290
    if logo and logo.suffix.lower() != ".svg":
        try:
            with Image.open(logo) as file:
                small = ImageOps.contain(file.convert("RGBA"), (3 * _LOGO, _LOGO))
            picture.paste(small, (_MIDDLE - small.width // 2, 185 - small.height // 2), small)
            top = 380
        except OSError as error:
            log.warning("The site's logo cannot be read as a picture: %s", error)
    write(textwrap.shorten(title, 60, placeholder="..."), top, 116, "on-felt")
    pen.line((_MIDDLE - 90, top + 88, _MIDDLE + 90, top + 88), colours["brass"], 4)
    if title != settings.site_name:
        write(settings.site_name, top + 140, 48, "brass")
    picture.save(written := io.BytesIO(), "PNG")
    return written.getvalue()
