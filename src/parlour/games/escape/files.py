"""The pictures, sounds and PDFs that go with a scenario, and how many it may have."""

import time
from collections.abc import Collection, Iterable, Mapping

from parlour import Text
from parlour.plugin import File, Refused, clean_file, file_key
from parlour.puzzles import Fault, InvalidScenario

MB = 1024 * 1024
MOST_FILES, MOST_IN_ALL = 50, 25 * MB
SUFFIXES = "png jpg jpeg jfif gif webp avif mp3 m4a wav ogg oga opus flac pdf"
_MOST_SECONDS = 60

Files = Mapping[str, File]
"""A scenario's files, by `file_key`."""
Contents = dict[File, bytes]


def by_key(files: Iterable[File]) -> dict[str, File]:
    return {file_key(each.name): each for each in files}


def read_files(given: Iterable[tuple[str, bytes]]) -> Contents:
    """Cleans files, given as names and bytes. The first that will not do is `InvalidScenario`."""
    contents: Contents = {}
    deadline = time.monotonic() + _MOST_SECONDS
    try:
        for name, data in given:
            if time.monotonic() > deadline:
                raise unfit(
                    Text("These files take too long to read. Add some later, in the editor.")
                )
            file, data = clean_file(name, data)
            if (namesake := by_key(contents).get(file_key(name))) is None:
                contents[file] = data
            elif namesake.digest != file.digest:
                raise unfit(
                    Text("Two different files are called {name}. Rename one.", name=file.name)
                )
            check_amount(contents)
    except Refused as refusal:
        raise unfit(refusal.detail) from None
    return contents


def check_amount(files: Collection[File]) -> None:
    if len(files) > MOST_FILES:
        raise Refused(
            422, "bad_file", Text("A scenario can have up to {most} files.", most=MOST_FILES)
        )
    if sum(each.size for each in files) > MOST_IN_ALL:
        detail = Text("A scenario's files can be up to {most} MB in all.", most=MOST_IN_ALL // MB)
        raise Refused(422, "bad_file", detail)


def unfit(message: str) -> InvalidScenario:
    return InvalidScenario(Fault("$", message))
