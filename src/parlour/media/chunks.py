"""Copies a picture or a WAV file chunk by chunk, and leaves out all that is not needed to show it.

No pixel is decoded, so nothing loses quality. Whatever follows the end of the picture goes too:
phones put a second photo or a film there.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal

from parlour.engine import Text

_MOST_CHUNKS = 300_000

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_COLOURS = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_PNG_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT acTL fcTL fdAT"
_WEBP_CHUNKS = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_HAS_METADATA = 0b1100

UNNAMED = "The file"
"""What reads a file has only its bytes, so this stands for its name."""


class UnfitFile(Exception):
    """A file cannot be used. The reason is a `Text` whose `name` is `UNNAMED`."""

    def about(self, name: str) -> Text:
        """Gives the reason, with the file's name in it."""
        reason: Text = self.args[0]
        return Text(reason.message, **{**reason.values, "name": name})


def damaged() -> UnfitFile:
    return UnfitFile(
        Text("{name} is damaged, or was cut short. Open it, and save it again.", name=UNNAMED)
    )


def steps() -> Iterator[int]:
    """Bounds a loop over a file's chunks."""
    yield from range(_MOST_CHUNKS)
    raise damaged()


def number(data: bytes, at: int, size: int, order: Literal["big", "little"] = "big") -> int:
    if at < 0 or at + size > len(data):
        raise damaged()
    return int.from_bytes(data[at : at + size], order)


def bare_jpeg(data: bytes, exif: bytes = b"") -> bytes:
    """Returns a JPEG without its metadata, and with `exif` in place of the file's own."""
    kept, at = [b"\xff\xd8"], 2
    if exif:
        kept.append(b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif)
    for _ in steps():
        found = _JPEG_MARKER.search(data, at)
        if found is None or found[0] == b"\xff\xd9":
            break
        start, marker = found.start(), found[0][1]
        at = start + 2 + number(data, start + 2, 2)
        if marker == 0xDA:  # The pixels follow, up to the next marker.
            following = _JPEG_MARKER.search(data, at)
            at = following.start() if following else len(data)
        if marker == 0xE0 and data.startswith(b"JFIF\0", start + 4):
            kept.append(b"\xff\xe0\0\x10" + data[start + 4 : start + 16] + b"\0\0")  # No thumbnail.
        elif marker < 0xE0 or (
            marker in _JPEG_COLOURS and data.startswith(_JPEG_COLOURS[marker], start + 4)
        ):
            kept.append(data[start:at])
    return b"".join([*kept, b"\xff\xd9"])


def bare_png(data: bytes) -> bytes:
    kept, at, wanted = [data[:8]], 8, _PNG_CHUNKS.split()
    for _ in steps():
        name, end = data[at + 4 : at + 8], at + 12 + number(data, at, 4)
        if name in wanted:
            kept.append(data[at:end])
        if name == b"IEND" or end >= len(data):
            break
        at = end
    return b"".join(kept)


def bare_gif(data: bytes) -> bytes:
    def after_palette(flags_at: int, end: int) -> int:
        flags = number(data, flags_at, 1)
        return end + (3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0)

    at = after_palette(10, 13)
    kept, budget = [data[:at]], steps()
    while data[at : at + 1] in (b",", b"!"):
        start, is_frame = at, data.startswith(b",", at)
        at = after_palette(at + 9, at + 10) + 1 if is_frame else at + 2
        for _ in budget:
            size = number(data, at, 1)
            at += 1 + size
            if not size:
                break
        # The two extensions say how long a frame shows, and how often the animation repeats.
        if is_frame or data.startswith((b"!\xf9", b"!\xff\x0bNETSCAPE2.0"), start):
            kept.append(data[start:at])
    return b"".join([*kept, b";"])


def bare_webp(data: bytes) -> bytes:
    bare = bytearray(bare_riff(data, _WEBP_CHUNKS))
    if bare[12:16] == b"VP8X" and len(bare) > 20:
        bare[20] &= ~_WEBP_HAS_METADATA
    return bytes(bare)


def bare_riff(data: bytes, wanted: Collection[bytes]) -> bytes:
    """Returns a RIFF file, which is a WebP or a WAV, with only the chunks that are `wanted`."""
    kept, at = [data[8:12]], 12
    for _ in steps():
        if at + 8 > len(data):
            break
        name, size = data[at : at + 4], number(data, at + 4, 4, "little")
        if name == b"data" and not size:  # A recorder that streams never goes back to say.
            size = len(data)
        if name in wanted:
            body = data[at + 8 : at + 8 + size]
            kept += [name, len(body).to_bytes(4, "little"), body, bytes(len(body) % 2)]
        at += 8 + size + size % 2
    whole = b"".join(kept)
    return b"RIFF" + len(whole).to_bytes(4, "little") + whole
