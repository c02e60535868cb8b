"""Makes a picture upright, small enough for a phone, and free of metadata."""

import io
from collections.abc import Callable
from typing import Any

from PIL import ExifTags, Image, ImageOps

from parlour.engine import Text
from parlour.media.chunks import (
    UNNAMED,
    UnfitFile,
    bare_gif,
    bare_jpeg,
    bare_png,
    bare_webp,
    damaged,
)

MOST_PIXELS = 64_000_000
LONG_SIDE, SHORT_SIDE = 2048, 1024
"""A photo is scaled to the first, unless it is so narrow that it would fall below the second."""
_LIGHT_PNG = 1024 * 1024
"""A PNG of fewer bytes is a drawing, in which each pixel may matter. It is never scaled."""
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF")
_BARE: dict[str, Callable[[bytes], bytes]] = {
    "image/jpeg": bare_jpeg,
    "image/png": bare_png,
    "image/apng": bare_png,
    "image/gif": bare_gif,
    "image/webp": bare_webp,
}


def clean_picture(media_type: str, data: bytes, is_new: bool) -> bytes:
    """Cleans a picture. It is drawn again only to be turned or scaled, as that costs quality."""
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            return _cleaned(image, media_type, data, is_new)
    except UnfitFile as error:
        problem = error
    except Image.DecompressionBombError:
        problem = _too_many_pixels()
    except Exception:  # Each of Pillow's decoders has errors of its own.
        problem = damaged()
    if is_new or media_type not in _BARE:
        raise problem
    return _BARE[media_type](data)


def _cleaned(image: Image.Image, media_type: str, data: bytes, is_new: bool) -> bytes:
    is_jpeg = media_type == "image/jpeg"
    # Pillow counts the second photo inside a phone's JPEG as a frame.
    frames = 1 if is_jpeg else getattr(image, "n_frames", 1)
    is_a_drawing = image.format == "GIF" or (image.format == "PNG" and len(data) < _LIGHT_PNG)
    size = _for_phones(image.size) if is_new and frames == 1 and not is_a_drawing else image.size
    is_scaled = size != image.size
    if is_jpeg and not is_new:
        return bare_jpeg(data, _orientation_of(image))
    _check_pixels(image.width * image.height)
    image.draft(None, size)  # A JPEG is then decoded at a fraction of its size.
    image.load()
    is_turned = frames == 1 and _orientation_of(image)
    if not (is_scaled or is_turned):
        if media_type in _BARE:
            return _BARE[media_type](data)
        if not (image.info.get("exif") or image.info.get("xmp")):
            return data
    if frames > 1:
        _check_pixels(image.width * image.height * frames)
        return _saved(image, media_type, save_all=True)
    if is_scaled:
        if image.mode in ("1", "P") or "transparency" in image.info:
            image = image.convert("RGBA")  # Such pixels cannot be blended as they are.
        image.thumbnail(size, Image.Resampling.LANCZOS)
    ImageOps.exif_transpose(image, in_place=True)
    return _saved(image, media_type)


def _for_phones(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1, max(LONG_SIDE / max(size), SHORT_SIDE / min(size)))
    return round(size[0] * scale), round(size[1] * scale)


def _orientation_of(image: Image.Image) -> bytes:
    """Returns an EXIF block that says only which way is up, or nothing for an upright picture."""
    way = image.getexif().get(ExifTags.Base.Orientation)
    if way not in range(2, 9):
        return b""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = way
    return exif.tobytes()


def _saved(image: Image.Image, media_type: str, **options: Any) -> bytes:
    name = media_type.removeprefix("image/").replace("apng", "png")
    colours, buffer = image.info.get("icc_profile"), io.BytesIO()
    image.save(buffer, name, quality=85, speed=8, icc_profile=colours, exif=b"", xmp=b"", **options)
    return _BARE.get(media_type, bytes)(buffer.getvalue())


def _check_pixels(pixels: int) -> None:
    if pixels > MOST_PIXELS:
        raise _too_many_pixels()


def _too_many_pixels() -> UnfitFile:
    return UnfitFile(
        Text(
            "{name} has more than {most} million pixels. Save it at a smaller size.",
            name=UNNAMED,
            most=MOST_PIXELS // 10**6,
        )
    )
