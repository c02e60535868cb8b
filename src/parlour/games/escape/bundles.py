"""A scenario together with its files: as several uploads, or as one ZIP."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence

from msgspec import Struct

from parlour.games.escape.files import MB, MOST_FILES, MOST_IN_ALL, Contents, read_files, unfit
from parlour.plugin import file_key
from parlour.puzzles import Fault, InvalidScenario, Scenario
from parlour.textfiles import decode

LARGEST_BUNDLE = MOST_IN_ALL + MB
_MOST_ENTRIES = 10 * MOST_FILES
_LITTER = ("thumbs.db", "desktop.ini", "scenario.schema.json")
_UTF8_NAME = 0x800
_WHAT_WILL_DO = (
    "A scenario is a .json file of plain text, or a ZIP that holds one. "
    "To make one from your notes, choose “Write a new scenario” and paste them in."
)

Named = tuple[str, bytes]


class Bundle(Struct, frozen=True):
    scenario: Scenario
    contents: Contents = {}
    doubts: tuple[Fault, ...] = ()
    """Of how the file was read."""


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def may_be_a_scenario(name: str, data: bytes) -> bool:
    return not name or name.lower().endswith((".json", ".txt")) or b"{" in data[:16]


def read_bundle(given: Sequence[Named]) -> Bundle:
    """Raises `InvalidScenario`."""
    if len(given) == 1 and is_zip(given[0][1]):
        given = list(_unzipped(given[0][1]))
    scripts = [each for each in given if each[0].lower().endswith(".json")]
    scripts = scripts or [each for each in given if each[0].lower().endswith(".txt")]
    if len(given) == 1:
        if not may_be_a_scenario(*given[0]):
            raise unfit(f"{given[0][0][:100]} is not a scenario. {_WHAT_WILL_DO}")
        scripts = list(given)
    if len(scripts) != 1:
        found = " and ".join(name for name, _ in scripts[:2]) or "none"
        raise unfit(f"One of the files must be the scenario, ending in .json. Here: {found}.")
    scenario = Scenario.from_json(scripts[0][1])
    contents = read_files(each for each in given if each is not scripts[0])
    return Bundle(scenario, contents, tuple(_doubts(scripts[0][1])))


def _doubts(script: bytes) -> Iterator[Fault]:
    """A code page can only be guessed, and a wrong guess would change an answer."""
    text, encoding = decode(script)
    if encoding.startswith("cp"):
        words = ", ".join([word[:30] for word in text.split() if not word.isascii()][:3])
        advice = "If that is garbled, save it as UTF-8."
        yield Fault("$", f"The file was read as {encoding}, which gives: {words}. {advice}")


def _unzipped(data: bytes) -> Iterator[Named]:
    if len(data) > LARGEST_BUNDLE or data.count(b"PK\x01\x02") > _MOST_ENTRIES:
        raise unfit(f"A ZIP can hold up to {MOST_FILES} files, of {MOST_IN_ALL // MB} MB in all.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if {"[Content_Types].xml", "mimetype"} & {*archive.namelist()}:
                raise unfit(f"This is a word processor's file. {_WHAT_WILL_DO}")
            entries = [each for each in archive.infolist() if not _is_litter(each.filename)]
            if sum(each.file_size for each in entries) > LARGEST_BUNDLE:
                raise unfit(f"A scenario's files can be up to {MOST_IN_ALL // MB} MB in all.")
            for entry in entries:
                # Python bounds what only these two unpack at a time.
                is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if not is_plain or entry.flag_bits & 1:
                    raise unfit("Make the ZIP again, with no password and ordinary compression.")
                with archive.open(entry) as opened:
                    yield _name_of(entry), opened.read(LARGEST_BUNDLE)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise unfit(f"This ZIP is damaged: {error}.") from None
    except InvalidScenario:
        raise
    except (ValueError, OverflowError):
        raise unfit("This ZIP is damaged.") from None


def _is_litter(path: str) -> bool:
    """Folders, and what systems and editors leave in them."""
    name = file_key(path)
    return not name or name.startswith(".") or name in _LITTER


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag that says so."""
    try:
        is_flagged = entry.flag_bits & _UTF8_NAME
        return entry.filename if is_flagged else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def zipped(name: str, script: bytes, contents: Contents) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(f"{name}.json", script)
        for file, data in contents.items():
            archive.writestr(file.name, data)
    return buffer.getvalue()
