"""The pictures, sounds and PDFs that go with a scenario."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping

import filetype
from msgspec import Struct
from msgspec.structs import replace

from parlour.puzzles import Fault, InvalidScenario

MB = 1024 * 1024
MOST_FILES, LARGEST_FILE, MOST_IN_ALL = 50, 10 * MB, 25 * MB
FORMATS = "PNG, JPEG, GIF, WebP, AVIF, MP3, M4A, WAV, Ogg, FLAC or PDF"
SUFFIXES = "png jpg jpeg jfif gif webp avif mp3 m4a wav ogg oga opus flac pdf"
SHRINKING = (
    "To shrink a photo, resize it to about 2,000 pixels wide in Photos, Paint or Preview, "
    "or take a screenshot of it. Save a sound as MP3."
)

# None of these can run a script in a page, as SVG and HTML can.
_SERVED_AS = {
    **{each: f"image/{each}" for each in ("png", "apng", "gif", "webp", "avif")},
    **{each: f"audio/{each}" for each in ("wav", "ogg", "flac")},
    "jpg": "image/jpeg",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "pdf": "application/pdf",
}


class File(Struct, frozen=True):
    name: str
    type: str
    """Its media type, which its bytes decide."""
    size: int
    digest: str
    """What its address holds in place of its name, which may be an answer."""

    @property
    def kind(self) -> str:
        return {"image": "picture", "audio": "sound"}.get(self.type.partition("/")[0], "PDF")


Files = Mapping[str, File]
"""By `file_key`."""
Contents = dict[File, bytes]


def file_key(name: str) -> str:
    """Is equal for names that a person would take for one file."""
    return _bare(name).casefold()


def by_key(files: Iterable[File]) -> dict[str, File]:
    return {file_key(each.name): each for each in files}


def named_apart(contents: Contents, held: Files) -> Contents:
    """Numbers each file whose name a different one has. Phones call every photo image.jpg."""
    taken, apart = dict(held), Contents()
    for file, data in contents.items():
        (stem, _, suffix), number = file.name.rpartition("."), 1
        while taken.get(file_key(file.name), file).digest != file.digest:
            number += 1
            file = replace(file, name=f"{stem[:96]}-{number}.{suffix}")
        taken[file_key(file.name)], apart[file] = file, data
    return apart


def _bare(name: str) -> str:
    return unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1].strip())


def read_files(given: Iterable[tuple[str, bytes]]) -> Contents:
    """Takes names and bytes. Raises `InvalidScenario` for the first that will not do."""
    contents: Contents = {}
    for name, data in given:
        file = _read_file(_bare(name), data)
        if by_key(contents).get(file_key(name), file).digest != file.digest:
            raise unfit(f"Two different files are called {file.name}. Rename one.")
        if file_key(name) not in by_key(contents):
            contents[file] = data
        check_amount(list(contents))
    return contents


def _read_file(name: str, data: bytes) -> File:
    if not re.fullmatch(r"[^\x00-\x1f<>]{1,100}\.[A-Za-z]\w{2,3}", name):
        rule = "up to 100 characters, no < or >, and an ending such as .png"
        raise unfit(f"Rename {name[:100]!r}. A file's name has {rule}.")
    if len(data) > LARGEST_FILE:
        limit = f"A file can be up to {LARGEST_FILE // MB} MB."
        raise unfit(f"{name} is too large. {limit} {SHRINKING}")
    found = filetype.guess_extension(data)
    if found == "mp4" and name.lower().endswith(".m4a"):
        found = "m4a"  # Phones' recorders mark sound as they mark film.
    if found == "heic":
        advice = "Export it as JPEG from Photos or Preview: renaming it is not enough."
        raise unfit(f"{name} is a HEIC photo, which most browsers cannot show. {advice}")
    if found not in _SERVED_AS:
        problem = "is not a picture, a sound or a PDF that we can show" if data else "is empty"
        raise unfit(f"{name} {problem}. Save it as {FORMATS}.")
    return File(name, _SERVED_AS[found], len(data), hashlib.sha256(data).hexdigest()[:32])


def check_amount(files: list[File]) -> None:
    if len(files) > MOST_FILES:
        raise unfit(f"A scenario can have up to {MOST_FILES} files.")
    if sum(each.size for each in files) > MOST_IN_ALL:
        raise unfit(f"A scenario's files can be up to {MOST_IN_ALL // MB} MB in all.")


def unfit(message: str) -> InvalidScenario:
    return InvalidScenario(Fault("$", message))
