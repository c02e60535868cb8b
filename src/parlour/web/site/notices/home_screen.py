"""What a phone needs to put the site on its home screen, and the worker that shows a push."""

import asyncio
import io
from functools import partial
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.params import FromQuery

from parlour.hall.errors import log
from parlour.hall.settings import Settings
from parlour.web.site.assets import send_file
from parlour.web.site.identity.colours import palette_of
from parlour.web.site.identity.logo import logo_of
from parlour.web.site.page_request import PageRequest

_SIZES = (192, 512)
_FOR_A_MINUTE = {"cache-control": "max-age=60"}


@get("/manifest.webmanifest")
async def manifest(request: PageRequest) -> Response[Any]:
    settings, root = request.site.settings, request.root
    colours = palette_of(settings.site_colour)
    icons = [
        {"src": f"{root}/icon.png?size={size}", "sizes": f"{size}x{size}", "type": "image/png"}
        | {"purpose": "any maskable"}
        for size in _SIZES
    ]
    described = {
        **dict.fromkeys(["name", "short_name"], settings.site_name),
        **dict.fromkeys(["id", "start_url", "scope"], f"{root}/"),
        **dict.fromkeys(["background_color", "theme_color"], colours["felt"]),
        "display": "standalone",  # An iPhone allows no push without it.
        "icons": icons,
    }
    return Response(described, media_type="application/manifest+json", headers=_FOR_A_MINUTE)


@get("/icon.png")
async def icon(request: PageRequest, size: FromQuery[int] = 0) -> Response[bytes]:
    """Each size is drawn once, however many ask for it together."""
    size, drawn = size if size in _SIZES else _SIZES[0], request.site.parts.setdefault("icons", {})
    if size not in drawn:
        draw = partial(_draw_icon, request.site.settings, size)
        drawn[size] = asyncio.get_running_loop().run_in_executor(None, draw)
    picture = await asyncio.shield(drawn[size])
    return Response(picture, media_type="image/png", headers=_FOR_A_MINUTE)


def _draw_icon(settings: Settings, size: int) -> bytes:
    """Draws the logo within the part that no phone crops. For an SVG it draws an initial."""
    from PIL import Image, ImageDraw, ImageFont, ImageOps

    colours, logo, inner = palette_of(settings.site_colour), logo_of(settings), size * 9 // 16
    picture, small = Image.new("RGB", (size, size), colours["felt"]), None
    if logo and logo.suffix.lower() != ".svg":
        try:
            with Image.open(logo) as file:
                small = ImageOps.contain(file.convert("RGBA"), (inner, inner))
        except OSError as error:
            log.warning("The site's logo cannot be read as a picture: %s", error)
    if small:
        picture.paste(small, ((size - small.width) // 2, (size - small.height) // 2), small)
    else:
        pen, middle, initial = (
            ImageDraw.Draw(picture),
            (size / 2, size / 2),
            settings.site_name.strip()[0],
        )
        pen.circle(middle, size * 0.36, colours["accent"], colours["brass"], size // 48)
        if initial.isascii():  # Pillow's own font has few other letters.
            font = ImageFont.load_default(size * 0.42)
            pen.text(middle, initial, colours["on-accent"], font, anchor="mm")
    picture.save(written := io.BytesIO(), "PNG")
    return written.getvalue()


@get("/service-worker.js")
async def worker(request: PageRequest) -> Response[Any]:
    """A worker's scope is the folder that it is served from, and this one's is the whole site."""
    return send_file(request, Path(__file__).parent / "static" / "worker.js")


HANDLERS = [manifest, icon, worker]
