"""`File`: a picture, a sound or a PDF that has been checked, and how files are named."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from parlour import media
from parlour.engine import Text
from parlour.hall.errors import Invalid

MB = 1024 * 1024
LARGEST_FILE = 10 * MB
LARGEST_UPLOAD = 25 * MB
"""A photo may arrive this large, since it is scaled down."""


class File(Struct, frozen=True):
    """A `File` describes a stored picture, sound or PDF. `Files.read` returns its bytes."""

    name: str
    """The author's name for the file. It may give an answer away, so show it to nobody else."""
    type: str
    """The media type, which the file's bytes decide."""
    size: int
    """Its length in bytes."""
    digest: str
    """A hash that is equal for files with the same bytes."""
    id: str
    """An id that cannot be guessed, so it may stand in the file's address."""

    @property
    def kind(self) -> str:
        """The word for it: "picture", "sound" or "PDF"."""
        return {"image": "picture", "audio": "sound"}.get(self.type.partition("/")[0], "PDF")


def file_key(name: str) -> str:
    """Returns a key that is equal for names that differ only in their folder or their capitals."""
    return _bare(name).casefold()


def _bare(name: str) -> str:
    return unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1].strip())


def clean_file(name: str, data: bytes, *, is_new: bool = True) -> tuple[File, bytes]:
    """Returns an upload's `File` and its bytes, with no metadata and a large photo scaled down.

    This can take seconds, so call it in a thread. It refuses a file with the code `bad_file`. Pass
    `is_new=False` for a file that you stored in some other way before. Such a file is not scaled,
    and is kept as it is if it cannot be read.
    """
    name = _bare(name)
    if not re.fullmatch(r"[^\x00-\x1f<>\ud800-\udfff]{1,100}\.[A-Za-z]\w{2,3}", name) and is_new:
        detail = Text(
            "Rename {name}. A file's name has up to 100 characters, no < or >, "
            "and an ending such as .png.",
            name=repr(name[:100]),
        )
        raise Invalid("bad_file", detail)
    try:
        media_type = media.type_of(name, data)
        if is_new:
            _check_size(data, LARGEST_UPLOAD if media_type.startswith("image/") else LARGEST_FILE)
            data = media.clean(media_type, data)
            _check_size(data, LARGEST_FILE)
        else:
            with suppress(media.UnfitFile):
                data = media.clean(media_type, data, is_new=False)
    except media.UnfitFile as error:
        raise Invalid("bad_file", error.about(name)) from None
    digest = hashlib.sha256(data).hexdigest()[:32]
    return File(name, media_type, len(data), digest, secrets.token_hex(16)), data


def _check_size(data: bytes, most: int) -> None:
    if len(data) > most:
        raise media.UnfitFile(
            Text(
                "{name} is too large. A file can be up to {most} MB, or a photo {photo} MB. "
                "Save a long sound as MP3.",
                name=media.UNNAMED,
                most=LARGEST_FILE // MB,
                photo=LARGEST_UPLOAD // MB,
            )
        )


def named_apart(file: File, held: Iterable[File]) -> File:
    """The file as it is held already, or else under a name that no other has.

    Phones call every photo image.jpg, so the second one becomes image-2.jpg.
    """
    taken = {file_key(each.name): each for each in held}
    (stem, _, suffix), number = file.name.rpartition("."), 1
    while (found := taken.get(file_key(file.name), file)).digest != file.digest:
        number += 1
        file = replace(file, name=f"{stem[:96]}-{number}.{suffix}")
    return found
