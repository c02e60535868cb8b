"""Takes the tags out of a sound file: its title, its artist, its cover and where it was made.

The sound itself is copied as it is.
"""

import zlib
from collections.abc import Iterator

import filetype

from parlour.engine import Text
from parlour.media.chunks import UNNAMED, UnfitFile, bare_riff, damaged, number, steps

_EMPTY_TAG = b"ID3\x03\0\0\0\0\0\x0a" + bytes(10)
_FLAC_BLOCKS = (0, 3)
"""The blocks that are kept: the stream's description, and its table for seeking."""
_MP4_PARENTS = (b"moov", b"trak", b"mdia", b"moof", b"traf")
_MP4_METADATA = (b"udta", b"meta", b"uuid", b"free", b"skip", b"ID32")
_MP4_DATED = (b"mvhd", b"tkhd", b"mdhd")
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def clean_sound(media_type: str, data: bytes, is_new: bool) -> bytes:
    match media_type:
        case "audio/ogg" if is_new:
            raise UnfitFile(
                Text(
                    "{name} is an Ogg file, which many iPhones cannot play. Save it as MP3 or M4A.",
                    name=UNNAMED,
                )
            )
        case "audio/ogg":
            return _bare_ogg(data)
        case "audio/wav":
            return bare_riff(data, (b"fmt ", b"fact", b"data"))
        case "audio/flac":
            return _bare_flac(without_tags(data))
        case "audio/mp4":
            return _bare_mp4(data, is_new)
    if len(bare := without_tags(data)) < 4:
        raise damaged()
    # If its first frame is of a rarer kind, only a tag shows that the file is an MP3.
    return bare if filetype.guess_extension(bare) == "mp3" else _EMPTY_TAG + bare


def without_tags(data: bytes) -> bytes:
    """Takes ID3, APE and Lyrics3 tags off both ends of a file."""
    start, end = 0, len(data)
    for _ in steps():
        if start >= end:
            break
        if data.startswith(b"ID3", start):
            has_footer = number(data, start + 5, 1) & 0x10
            start += _id3_size(data, start + 6) + (20 if has_footer else 10)
        elif size := _last_tag_size(data, end):
            end = max(end - size, 0)
        else:
            break
    return data[start:end]


def _last_tag_size(data: bytes, end: int) -> int:
    def has(mark: bytes, back: int) -> bool:
        return end >= back and data.startswith(mark, end - back)

    if has(b"APETAGEX", 32):
        has_header = number(data, end - 9, 1) & 0x80
        return number(data, end - 20, 4, "little") + (32 if has_header else 0)
    if has(b"3DI", 10):
        return _id3_size(data, end - 4) + 20
    if has(b"LYRICS200", 9) and data[end - 15 : end - 9].isdigit():
        return int(data[end - 15 : end - 9]) + 15
    if has(b"TAG", 128):
        return 128 + (227 if has(b"TAG+", 355) else 0)
    return 0


def _id3_size(data: bytes, at: int) -> int:
    """Reads the size of an ID3 tag, which uses seven bits of each byte."""
    return sum((number(data, at + n, 1) & 0x7F) << 7 * (3 - n) for n in range(4))


def _bare_flac(data: bytes) -> bytes:
    blocks, at = [], 4
    for _ in steps():
        head, end = number(data, at, 1), at + 4 + number(data, at + 1, 3)
        if head & 0x7F in _FLAC_BLOCKS:
            blocks.append(bytearray([head & 0x7F]) + data[at + 1 : end])
        at = end
        if head & 0x80:  # This bit marks the last block.
            break
    if not blocks:
        raise damaged()
    blocks[-1][0] |= 0x80
    return b"".join([b"fLaC", *blocks, data[at:]])


def _bare_mp4(data: bytes, is_new: bool) -> bytes:
    """Overwrites metadata where it lies, because the file points at its sound by position."""
    bare, spans, budget = bytearray(data), [(0, len(data))], steps()
    while spans:
        for name, start, body, end in _boxes(data, *spans.pop(), budget):
            if name in _MP4_PARENTS:
                spans.append((body, end))
            elif name in _MP4_METADATA:
                bare[start + 4 : start + 8], bare[body:end] = b"free", bytes(end - body)
            elif name in _MP4_DATED:
                dates_end = min(body + (20 if number(data, body, 1) else 12), end)
                bare[body + 4 : dates_end] = bytes(max(dates_end - body - 4, 0))
            elif name == b"hdlr":
                if is_new and data[body + 8 : body + 12] != b"soun":
                    raise UnfitFile(
                        Text(
                            "{name} holds film or chapters besides its sound. Save it as MP3.",
                            name=UNNAMED,
                        )
                    )
                bare[body + 24 : end] = bytes(max(end - body - 24, 0))  # The track's name.
    return bytes(bare)


def _boxes(
    data: bytes, at: int, end: int, budget: Iterator[int]
) -> Iterator[tuple[bytes, int, int, int]]:
    """Yields each box's name, and where it starts, where its body starts and where it ends."""
    while at + 8 <= end:
        next(budget)
        size, body = number(data, at, 4) or end - at, at + 8
        if size == 1:
            size, body = number(data, body, 8), body + 8
        if not body <= min(at + size, end):
            raise damaged()
        yield data[at + 4 : at + 8], at, body, min(at + size, end)
        at += size


def _bare_ogg(data: bytes) -> bytes:
    """Blanks the second packet of each stream, which holds its comments. Its length stays."""
    pages, at = [], 0
    packets: dict[int, int] = {}
    blanks: dict[int, bytes] = {}
    for _ in steps():
        if not data.startswith(b"OggS", at) or at + 27 > len(data):
            break
        stream, sizes = number(data, at + 14, 4), data[at + 27 : at + 27 + data[at + 26]]
        place = 27 + len(sizes)
        page = bytearray(data[at : at + place + sum(sizes)])
        at += len(page)
        if page[5] & 2:  # A stream begins.
            packets[stream], blanks[stream] = 0, b""
        if packets.setdefault(stream, 2) < 2:
            for size in sizes:
                if packets[stream] == 1:
                    blank = blanks[stream] or _no_comments(bytes(page[place : place + 8]))
                    page[place : place + size] = blank[:size].ljust(size, b"\0")
                    blanks[stream] = b"\0"  # The rest of the packet is padding.
                packets[stream] += size < 255
                place += size
            page[22:26] = bytes(4)
            page[22:26] = _ogg_checksum(bytes(page))
        pages.append(page)
    if not pages:
        raise damaged()
    return b"".join(pages)


def _no_comments(start: bytes) -> bytes:
    if start.startswith(b"\x03vorbis"):
        return b"\x03vorbis" + bytes(8) + b"\x01"
    if start == b"OpusTags":
        return start
    is_flac = start.startswith((b"\x04", b"\x84"))
    return start[:4] if is_flac else b"\0"


def _ogg_checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and with nothing inverted."""
    crc = zlib.crc32(page.translate(_BITS_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4).translate(_BITS_REVERSED)
