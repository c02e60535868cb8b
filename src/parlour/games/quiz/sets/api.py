"""These routes let a program upload, list, read, download and delete its player's sets."""

import io
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec
from litestar import Response, Router, delete, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from parlour.games.quiz.sets.access import own_set
from parlour.games.quiz.sets.quiz_set import QuizSet
from parlour.games.quiz.sets.reading import LARGEST_ZIP
from parlour.games.quiz.sets.sheets import (
    ENCODING_ADVICE,
    add_set,
    admit_upload,
    as_downloaded,
    download,
)
from parlour.games.trivia import Question
from parlour.plugin import Refused, in_slices
from parlour.plugin.content import Ambiguous, Refusal, Unreadable
from parlour.plugin.web import PROBLEMS, TOKEN, Form, Request, Sent, as_problem, say

_NO_CHOICES = ("name", "key", "encoding")
_SPACED_NUMBERS = re.compile(r"(?<==)\d+( \d+)+(?=,|$)")


class SetSummary(Struct):
    id: str
    title: str
    count: int
    """How many questions it has, whether finished or not."""
    playable: bool
    changed_at: datetime


class SetReport(SetSummary):
    questions: list[Question]
    """The finished questions, in order."""
    to_do: list[str]
    refused: list[str]
    """The rows of its file that were left out, each with the reason."""
    notes: list[str]


class SetList(Struct):
    sets: list[SetSummary]
    used: int
    """The bytes that you keep on this server, in all games together."""
    allowance: int


@post("", security=TOKEN, responses=PROBLEMS, request_max_body_size=LARGEST_ZIP)
async def upload_set(
    request: Request,
    name: FromQuery[str] = "",
    key: FromQuery[str | None] = None,
    encoding: FromQuery[str] = "",
) -> Response[SetReport]:
    """Makes a quiz set, which is yours alone and is in no bank.

    The body is a question file, or a ZIP of one with its pictures. `name` is the file's name, and
    gives the set its title. Look at `refused` for rows that were left out. A file that can be read
    in several ways gets a 422 that names the query parameter to add, such as `answer_is`.
    """
    maker, query = await request.player(), request.query_params
    choices = {each: query[each][:1000] for each in query if each not in _NO_CHOICES}
    if "columns" in choices:  # A query turns the bare + of "options=2+3" into a space.
        choices["columns"] = _SPACED_NUMBERS.sub(
            lambda x: x[0].replace(" ", "+"), choices["columns"]
        )
    admit_upload(request)
    body = io.BytesIO()
    async for piece in request.stream():  # To join 50 MB at the end would hold everyone up.
        body.write(piece)
    sent = Sent(name, body.getvalue(), encoding[:40], choices, Form())
    try:
        made = await add_set(request, maker, sent, key, for_the_editor=False)
    except Ambiguous as doubt:
        return _asking(doubt)
    except Unreadable as problem:
        raise Refused(422, "bad_file", sent.worded(problem, ENCODING_ADVICE)) from None
    return Response(_report(made), status_code=201)


def _asking(doubt: Ambiguous) -> Response[Any]:
    """Gives a problem that also has the file's `readings`, or its `columns`."""
    ways = [f"{each.choice}={each.value} ({each.meaning})" for each in doubt.readings]
    more: dict[str, object] = {}
    if doubt.picker:
        ways = [f"columns, by heading or number, as in columns={doubt.picker.example}"]
        more["columns"] = [each.cells for each in doubt.picker.columns]
    else:
        more["readings"] = [
            each._asdict() | {"meaning": say(each.meaning), "rows": [*map(_row, each.rows)]}
            for each in doubt.readings
        ]
    detail = f"{doubt.cause} Send it again with the query parameter {', or '.join(ways)}."
    status, _, body = as_problem(Refused(422, "ambiguous_file", detail))
    problem = msgspec.json.decode(body) | more
    return Response(problem, status_code=status, media_type="application/problem+json")


def _row(row: Mapping[str, str] | Refusal) -> object:
    """A program reads the names of the parts, so those are never translated."""
    return say(row.words) if isinstance(row, Refusal) else {str(x): row[x] for x in row}


@get("", security=TOKEN, responses=PROBLEMS)
async def list_sets(request: Request) -> SetList:
    """Lists your sets. The last changed is first."""
    drafts, maker = request.server.drafts, await request.player()
    summaries = [_summary(QuizSet(each)) async for each in in_slices(await drafts.list(maker.id))]
    return SetList(summaries, *await drafts.usage(maker.id))


@get("/{id:str}", security=TOKEN, responses=PROBLEMS)
async def get_set(request: Request, id: FromPath[str]) -> SetReport:
    """Gives one of your sets, with its answers."""
    return _report(await own_set(request, id))


@get("/{id:str}/download", security=TOKEN, responses=PROBLEMS, media_type="application/zip")
async def download_set(request: Request, id: FromPath[str]) -> Response[bytes]:
    """Gives an `.xlsx` workbook, or a ZIP of one with its pictures. Either uploads unchanged."""
    return await download(request, await own_set(request, id))


@delete("/{id:str}", security=TOKEN, responses=PROBLEMS)
async def delete_set(request: Request, id: FromPath[str]) -> None:
    """Deletes a set. Tables that were opened with it play on, and `/quiz/sets` can restore it."""
    await own_set(request, id, even_deleted=True)
    await request.server.drafts.delete(id, await request.holder())


def _summary(quiz_set: QuizSet) -> SetSummary:
    count, changed_at = len(quiz_set.items), quiz_set.draft.changed_at
    return SetSummary(quiz_set.id, quiz_set.title, count, not quiz_set.obstacle, changed_at)


def _report(quiz_set: QuizSet) -> SetReport:
    return SetReport(
        **msgspec.structs.asdict(_summary(quiz_set)),
        questions=as_downloaded(quiz_set)[0],
        to_do=[say(task) for each in quiz_set.items for task in each.numbered_tasks],
        refused=[*map(say, quiz_set.told("refused"))],
        notes=[*map(say, quiz_set.told("notes"))],
    )


ROUTER = Router(
    "/api/quiz/sets",
    route_handlers=[upload_set, list_sets, get_set, download_set, delete_set],
    tags=["Quiz sets"],
)
