"""`Sheets` makes sets from uploads and downloads from sets, for the pages and the API alike."""

import asyncio
import hashlib
import io
import re
import secrets
import zipfile
from collections.abc import Callable, Mapping
from typing import TypeVar, cast
from urllib.parse import quote

from litestar import Response
from msgspec.structs import replace

from parlour import Text
from parlour.games.quiz.sets.quiz_set import FORMAT, QuizSet
from parlour.games.quiz.sets.reading import LARGEST_ZIP, SHEET_ENDINGS, read_set
from parlour.games.quiz.sets.written import Written
from parlour.games.trivia import Question, write_questions
from parlour.games.trivia.limits import LONGEST_ANSWER
from parlour.plugin import File, Player, Refused, SharedLock, check_key, in_slices
from parlour.plugin.content import tidy
from parlour.plugin.web import Request, Sent, Server

T = TypeVar("T")

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PLAIN_NAME = re.compile(r"[^.].*\.(a?png|jpe?g|gif|webp|avif)", re.IGNORECASE)
ENCODING_ADVICE = Text("name its encoding as you upload it again")


class Sheets:
    """This is the plugin's state. It does one slow piece of work at a time, off the event loop."""

    def __init__(self, server: Server) -> None:
        self._limit = server.limit(60, "question files for one address")
        self._one_at_a_time = SharedLock()

    async def apart(self, address: str, work: Callable[[], T]) -> T:
        self._limit.spend(address)
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)


def _sheets(request: Request) -> Sheets:
    return cast(Sheets, request.server.state)


def new_id(request: Request, maker: Player, key: str | None, *request_parts: str) -> str:
    """Gives a new set's id. It is the same for a request that is repeated under one key."""
    check_key(key)
    asked = hashlib.sha256(repr((key or secrets.token_hex(), request_parts)).encode()).hexdigest()
    return request.server.secret_id("quiz", "set", maker.id, asked)


def admit_upload(request: Request) -> None:
    """Counts an upload before it is read, so that one which is refused takes no memory."""
    is_streamed = "transfer-encoding" in request.headers
    size = LARGEST_ZIP if is_streamed else min(request.content_length or 0, LARGEST_ZIP)
    request.server.count_bytes(request.address, size)


async def add_set(
    request: Request, maker: Player, sent: Sent, key: str | None, *, for_the_editor: bool
) -> QuizSet:
    """Reads a file, and stores it as a set of the maker's. Raises `Unreadable`.

    The set keeps the rows that were refused, so that its page can show them.
    """
    digest = await asyncio.to_thread(hashlib.sha256, sent.data)
    id = new_id(request, maker, key, sent.name, sent.reading, digest.hexdigest())
    given = (sent.name, sent.data, sent.encoding, sent.choices)
    read = await _sheets(request).apart(
        request.address, lambda: read_set(*given, for_the_editor=for_the_editor)
    )
    fields = {
        "format": FORMAT,
        "title": _title_from(sent.name),
        "refused": [_to_keep(each) for each in read.refused],
        "notes": [_to_keep(each) for each in read.notes],
    }
    numbered = in_slices(enumerate(read.questions, 1))
    parts = {f"q{at}": Written.of(each).fields async for at, each in numbered}
    drafts = request.server.drafts
    return QuizSet(await drafts.create(maker.id, fields, parts, read.pictures, id=id))


def _to_keep(message: str) -> object:
    """A message is stored untranslated, and is worded for whoever reads it later."""
    worded = Sent.worded(message, ENCODING_ADVICE)
    return worded.as_data() if isinstance(worded, Text) else worded


def _title_from(file_name: str) -> str:
    name = tidy(re.split(r"[/\\]", file_name)[-1])
    is_known = name.lower().endswith((*SHEET_ENDINGS, ".zip"))
    return (name.rpartition(".")[0] if is_known else name)[:LONGEST_ANSWER].strip()


def as_downloaded(quiz_set: QuizSet) -> tuple[list[Question], dict[str, File]]:
    """Gives the finished questions as a download has them, and their pictures by name."""
    questions: list[Question] = []
    pictures: dict[str, File] = {}
    for item in quiz_set.items:
        if not item.to_do:
            name = _name_in_a_zip(item.picture) if item.picture else ""
            questions.append(replace(item.written.as_question(), picture=name))
            pictures |= {name: item.picture} if item.picture else {}
    return questions, pictures


def _name_in_a_zip(picture: File) -> str:
    """A picture keeps its name, unless a sheet would change that or a ZIP would mistake it."""
    is_plain = picture.name == tidy(picture.name) and _PLAIN_NAME.fullmatch(picture.name)
    return picture.name if is_plain else f"{picture.digest}.{picture.type.partition('/')[2]}"


async def download(request: Request, quiz_set: QuizSet) -> Response[bytes]:
    """Answers with a workbook, or with a ZIP of one and its pictures.

    A sheet has no way to hold an unfinished question, so a set that has one is refused.
    """
    if quiz_set.obstacle:
        raise Refused(409, "unfinished_set", quiz_set.obstacle)
    server, (questions, pictures) = request.server, as_downloaded(quiz_set)
    server.count_bytes(request.address, sum(each.size for each in pictures.values()))
    contents = {name: await server.files.read(each) for name, each in pictures.items()}
    body = await _sheets(request).apart(request.address, lambda: _packed(questions, contents))
    ending, media_type = (".zip", "application/zip") if pictures else (".xlsx", _WORKBOOK)
    name = quote(re.sub(r"[/\\]", "-", quiz_set.title) + ending, safe="")
    disposition = f"attachment; filename=\"quiz{ending}\"; filename*=UTF-8''{name}"
    return Response(body, media_type=media_type, headers={"content-disposition": disposition})


def _packed(questions: list[Question], pictures: Mapping[str, bytes]) -> bytes:
    workbook = write_questions(questions)
    if not pictures:
        return workbook
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in {"questions.xlsx": workbook, **pictures}.items():
            archive.writestr(name, data)
    return buffer.getvalue()
