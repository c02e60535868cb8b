"""Reads an uploaded question file, or a ZIP of one with its pictures, as a new set."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from parlour import Text
from parlour.games.quiz.sets.quiz_set import MOST_PICTURES_MB, MOST_QUESTIONS
from parlour.games.trivia import Question, read_questions
from parlour.plugin import File, Refused, clean_file, file_key
from parlour.plugin.content import Unreadable, Upload, is_archive, unzipped

_MB = 1024 * 1024
LARGEST_SHEET = 5_000_000
LARGEST_ZIP = (MOST_PICTURES_MB + 1) * _MB
SHEET_ENDINGS = (".xlsx", ".csv", ".tsv", ".json", ".txt")
_MOST_SECONDS = 60
_NAMED = 10


@dataclass
class Read:
    """This is all that a file gave."""

    questions: list[Question]
    pictures: dict[File, bytes] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)
    """Each row that was left out, with its place and the reason."""
    notes: list[str] = field(default_factory=list)


def check_pictures(files: Collection[File]) -> None:
    """Refuses files that a set cannot hold. So whatever it holds fits in a ZIP that is read."""
    for each in files:
        if each.kind != "picture":
            raise Refused(422, "bad_file", _no_picture(each))
    if sum(each.size for each in files) > MOST_PICTURES_MB * _MB:
        detail = Text("A set's pictures can be up to {n} MB in all.", n=MOST_PICTURES_MB)
        raise Refused(422, "bad_file", detail)


def _no_picture(file: File) -> Text:
    if file.kind == "sound":
        return Text("{name} is a sound, and not a picture.", name=file.name)
    return Text("{name} is a PDF, and not a picture.", name=file.name)


def read_set(
    name: str, data: bytes, encoding: str, choices: Mapping[str, str], *, for_the_editor: bool
) -> Read:
    """Reads a file. This can take seconds, so call it in a thread. Raises `Unreadable`.

    A row may name a picture that did not come with it. Such a row is refused, unless the set is
    read `for_the_editor`, where its author can add the picture.
    """
    files: dict[str, tuple[str, bytes]] = {}
    if is_archive(data) and not name.lower().endswith(".xlsx"):
        files = _files_in(data)
        name, data = files.pop(_sheet_among(files))
    if len(data) > LARGEST_SHEET:
        detail = Text("A question file can be up to {n} MB. Split it.", n=LARGEST_SHEET // 10**6)
        raise Refused(413, "too_large", detail)
    upload = Upload(name, data, encoding or None, choices)
    questions, refused = read_questions(upload, None if for_the_editor else _Names(files))
    if len(questions) > MOST_QUESTIONS:
        counts = {"n": len(questions), "most": MOST_QUESTIONS}
        raise Unreadable(
            Text("It has {n:,} questions, and a set can have up to {most}. Split it.", **counts)
        )
    if len(refused) > MOST_QUESTIONS:
        cause = Text("{n:,} of its rows cannot be used. These are the first.", n=len(refused))
        raise Unreadable(Text.joined([cause, *(each.words for each in refused[:_NAMED])], "\n"))
    read = Read(questions, refused=[each.words for each in refused], notes=upload.notes)
    _add_pictures(read, files)
    return read


class _Names(dict[str, tuple[str, bytes]]):
    """This holds a file's name whatever folder or capitals a row gives it."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(file_key(str(name)))


def _files_in(archive: bytes) -> dict[str, tuple[str, bytes]]:
    """Gives each file's name and bytes, by its key."""
    files: dict[str, tuple[str, bytes]] = {}
    for name, data in unzipped(archive, MOST_QUESTIONS, MOST_PICTURES_MB):
        first, kept = files.setdefault(file_key(name), (name, data))
        if kept != data:
            raise Unreadable(
                Text(
                    "{first} and {second} are different files of one name. Rename one.",
                    first=first,
                    second=name,
                )
            )
    return files


def _sheet_among(files: Mapping[str, tuple[str, bytes]]) -> str:
    sheets = [key for key in files if key.endswith(SHEET_ENDINGS) and not key.startswith("~$")]
    if len(sheets) != 1:
        found = ", ".join(files[key][0] for key in sheets[:_NAMED])
        rule = Text("A ZIP must hold one question file ({kinds}).", kinds=", ".join(SHEET_ENDINGS))
        fact = Text("This has: {names}.", names=found) if found else Text("This has: none.")
        raise Unreadable(Text.joined([rule, fact]))
    return sheets[0]


def _add_pictures(read: Read, files: Mapping[str, tuple[str, bytes]]) -> None:
    """Cleans the pictures that the questions name, and has each question use its file's name."""
    found: dict[str, File] = {}
    deadline = time.monotonic() + _MOST_SECONDS
    for at, question in enumerate(read.questions):
        if (key := file_key(question.picture)) not in files:
            continue
        if time.monotonic() > deadline:
            raise Unreadable(
                Text("Its pictures take too long to read. Add some later, in the editor.")
            )
        if key not in found:
            found[key], data = clean_file(*files[key])
            read.pictures[found[key]] = data
            check_pictures(read.pictures)
        read.questions[at] = replace(question, picture=found[key].name)
    if unused := [name for key, (name, _) in files.items() if key not in found]:
        names = ", ".join(each[:100] for each in unused[:_NAMED]) + "…" * bool(unused[_NAMED:])
        read.notes.append(
            Text(
                "Left out, files that no question names: {n:,}. {names}", n=len(unused), names=names
            )
        )
