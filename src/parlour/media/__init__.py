"""Checks the pictures, sounds and PDFs that people upload, and takes their metadata out.

Metadata can tell a player where a photo was taken, or give a title that is the answer.
"""

import filetype

from parlour.engine import Text
from parlour.media.chunks import UNNAMED, UnfitFile
from parlour.media.pdfs import clean_pdf
from parlour.media.sounds import clean_sound, without_tags

__all__ = ["UNNAMED", "UnfitFile", "clean", "type_of"]

_ADVICE = Text("Save it as PNG, JPEG, GIF, WebP, AVIF, MP3, M4A, WAV, FLAC or PDF.")

# None of these can run a script in a page, as SVG and HTML can.
_TYPES = {
    **{each: f"image/{each}" for each in ("png", "apng", "gif", "webp", "avif")},
    **{each: f"audio/{each}" for each in ("wav", "ogg", "flac")},
    "jpg": "image/jpeg",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "pdf": "application/pdf",
}


def type_of(name: str, data: bytes) -> str:
    """Returns a file's media type, going by its bytes. Raises `UnfitFile` for other kinds."""
    found = filetype.guess_extension(data) if data else None
    if found == "mp3" and without_tags(data).startswith(b"fLaC"):
        found = "flac"
    if found == "mp4" and name.lower().endswith(".m4a"):
        found = "m4a"  # Phones' recorders mark sound as they mark film.
    if found == "heic":
        raise UnfitFile(
            Text(
                "{name} is a HEIC photo, which most browsers cannot show. "
                "Export it as JPEG from Photos or Preview: renaming it is not enough.",
                name=UNNAMED,
            )
        )
    if not data:
        raise UnfitFile(Text("{name} is empty. {advice}", name=UNNAMED, advice=_ADVICE))
    if found not in _TYPES:
        raise UnfitFile(
            Text(
                "{name} is not a picture, a sound or a PDF that we can show. {advice}",
                name=UNNAMED,
                advice=_ADVICE,
            )
        )
    return _TYPES[found]


def clean(media_type: str, data: bytes, *, is_new: bool = True) -> bytes:
    """Returns a file without its metadata. This can take seconds. Raises `UnfitFile`.

    A new file must also suit phones: a large photo is scaled, and a sound that some cannot play is
    refused. A file that is stored already only loses its metadata.
    """
    if media_type == "application/pdf":
        return clean_pdf(data, is_new)
    if media_type.startswith("image/"):
        from parlour.media.pictures import clean_picture  # Pillow is large, and seldom needed.

        return clean_picture(media_type, data, is_new)
    return clean_sound(media_type, data, is_new)
