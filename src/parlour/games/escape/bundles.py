"""A scenario together with its files: as several uploads, or as one ZIP."""

import io
import zipfile
from collections.abc import Iterator, Sequence

from msgspec import Struct

from parlour import Text, decode_text
from parlour.games.escape.files import MB, MOST_FILES, MOST_IN_ALL, Contents, read_files, unfit
from parlour.plugin import file_key
from parlour.plugin.content import Unreadable, is_archive, unzipped
from parlour.puzzles import Fault, Scenario

LARGEST_BUNDLE = MOST_IN_ALL + MB
_SCHEMA = "scenario.schema.json"
_WHAT_WILL_DO = Text(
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
        given = _unzipped(given[0][1])
    scripts = [each for each in given if each[0].lower().endswith(".json")]
    scripts = scripts or [each for each in given if each[0].lower().endswith(".txt")]
    if len(given) == 1:
        if not may_be_a_scenario(*given[0]):
            name = given[0][0][:100]
            raise unfit(Text("{name} is not a scenario. {advice}", name=name, advice=_WHAT_WILL_DO))
        scripts = list(given)
    if len(scripts) != 1:
        found = [name for name, _ in scripts[:2]] or Text("none")
        raise unfit(
            Text(
                "One of the files must be the scenario, ending in .json. Here: {found}.",
                found=found,
            )
        )
    scenario = Scenario.from_json(scripts[0][1])
    contents = read_files(each for each in given if each is not scripts[0])
    return Bundle(scenario, contents, tuple(_doubts(scripts[0][1])))


def _doubts(script: bytes) -> Iterator[Fault]:
    """A code page can only be guessed, and a wrong guess would change an answer."""
    text, encoding = decode_text(script)
    if encoding.startswith("cp"):
        words = ", ".join([word[:30] for word in text.split() if not word.isascii()][:3])
        doubt = Text(
            "The file was read as {encoding}, which gives: {words}. "
            "If that is garbled, save it as UTF-8.",
            encoding=encoding,
            words=words,
        )
        yield Fault("$", doubt)


def _unzipped(data: bytes) -> list[Named]:
    if not is_archive(data):
        raise unfit(Text("This is a word processor's file. {advice}", advice=_WHAT_WILL_DO))
    try:
        files = unzipped(data, MOST_FILES, MOST_IN_ALL // MB)
        return [each for each in files if file_key(each[0]) != _SCHEMA]
    except Unreadable as problem:
        raise unfit(problem.args[0]) from None


def zipped(name: str, script: bytes, contents: Contents) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(f"{name}.json", script)
        for file, data in contents.items():
            archive.writestr(file.name, data)
    return buffer.getvalue()
