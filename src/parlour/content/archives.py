"""Opens a ZIP that someone has uploaded, within limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from parlour.content.rows import Unreadable, words_of
from parlour.engine import Text

_MB = 1024 * 1024
_LITTER = ("thumbs.db", "desktop.ini")
_UTF8_NAME = 0x800
_OF_AN_OFFICE = {"[Content_Types].xml", "mimetype"}
_MOST_ENTRIES_OF_A_DOCUMENT = 10_000


def is_archive(data: bytes) -> bool:
    """Returns whether a file is a ZIP of other files, and not a workbook or an office document."""
    if not data.startswith(b"PK\3\4"):
        return False
    if data.count(b"PK\1\2") <= _MOST_ENTRIES_OF_A_DOCUMENT:
        with (
            suppress(zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError),
            _opened(data) as archive,
        ):
            return _OF_AN_OFFICE.isdisjoint(archive.namelist())
    return True  # `unzipped` says what is wrong with it.


def unzipped(data: bytes, most_files: int, most_mb: int) -> Iterator[tuple[str, bytes]]:
    """Returns the name and the bytes of each file in a ZIP. Raises `Unreadable`.

    Folders are left out, and so is what systems and editors leave in them. The ZIP may hold one
    more megabyte than `most_mb`, for the text that goes with its files.
    """
    largest = (most_mb + 1) * _MB
    too_large = Unreadable(
        Text("A ZIP can hold up to {files} files, of {mb} MB in all.", files=most_files, mb=most_mb)
    )
    if len(data) > largest or data.count(b"PK\1\2") > 10 * most_files:
        raise too_large
    try:
        with _opened(data) as archive:
            entries = [each for each in archive.infolist() if not _is_litter(each.filename)]
            if sum(each.file_size for each in entries) > largest:
                raise too_large
            for entry in entries:
                # Python bounds what only these two unpack at a time.
                is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if not is_plain or entry.flag_bits & 1:
                    raise Unreadable(
                        Text("Make the ZIP again, with no password and ordinary compression.")
                    )
                with archive.open(entry) as opened:
                    yield _name_of(entry), opened.read(largest)
    except Unreadable:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Unreadable(Text("This ZIP is damaged: {why}.", why=words_of(error))) from None
    except (ValueError, OverflowError):
        raise Unreadable(Text("This ZIP is damaged.")) from None


def _opened(data: bytes) -> zipfile.ZipFile:
    """Opens a ZIP. It refuses one that is cut short, lest `zipfile` open a workbook inside it."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if all(each.header_offset for each in archive.infolist()):
        raise zipfile.BadZipFile(Text("its end is missing"))
    return archive


def _is_litter(path: str) -> bool:
    name = re.split(r"[/\\]", path)[-1].strip().casefold()
    return not name or name.startswith(".") or name in _LITTER


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Returns an entry's name. macOS writes names in UTF-8, without the flag that says so."""
    try:
        is_flagged = entry.flag_bits & _UTF8_NAME
        return entry.filename if is_flagged else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename
