"""The pages on which a host writes a scenario: the story on one, and each puzzle on its own."""

import asyncio
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from markupsafe import Markup

from parlour.games.escape import drafts
from parlour.games.escape.bundles import zipped
from parlour.games.escape.drafts import Values
from parlour.games.escape.explaining import PLACES, explain
from parlour.games.escape.files import Files, by_key, check_amount
from parlour.games.escape.markdown import read
from parlour.games.escape.web import draft_forms, wording
from parlour.games.escape.web.downloads import download, one_of
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.texts import html_of
from parlour.games.escape.web.uploads import check_length
from parlour.plugin import Draft, Refused
from parlour.plugin.web import LARGEST_EDIT, Form, Request, edit_draft, look_up
from parlour.puzzles import Fault

_MOST_NOTES = 12
_LONGEST_TEXT = 20_000


async def _own(request: Request, id: str) -> Draft:
    return await events_of(request.server).draft(id, await request.holder())


def _path(id: str, puzzle_id: str = "") -> str:
    return f"/escape/drafts/{id}" + (f"?puzzle={puzzle_id}" if puzzle_id else "")


@get("/{id:str}")
async def edit(request: Request, id: FromPath[str], puzzle: FromQuery[str] = "") -> Response[str]:
    draft = await _own(request, id)
    if puzzle and puzzle not in draft.parts:
        raise Refused(404, "no_such_puzzle", "This scenario has no such puzzle any more.")
    story, files, base = drafts.put_together(draft), by_key(draft.files), request.root + _path(id)
    part = next((each for each in story["puzzles"] if each["id"] == puzzle), None)
    uploads = events_of(request.server).uploads
    is_playable, notes = await uploads.judge(request.address, lambda: _verdict(story, part, files))
    return await request.page(
        "escape/editor.html",
        draft=draft,
        story=story,
        part=part,
        labels=PLACES,
        base=base,
        is_playable=is_playable,
        notes=sorted(notes, key=lambda note: note[0] != puzzle)[:_MOST_NOTES],
        troubled={note[0] for note in notes},
        preview=await _preview(request, story, part, files, base),
        say=wording,
    )


def _verdict(
    story: Values, part: Values | None, files: Files
) -> tuple[bool, list[tuple[str, str]]]:
    """Returns whether the draft can be played, and each note with the id of its puzzle."""
    faults, warnings = drafts.judge(story, files)
    noted = [*(faults or warnings)]
    if faults and part:  # These need not wait until the rest can be played.
        place = f"$.puzzles[{story['puzzles'].index(part)}].body"
        noted += [Fault(place, each) for each in read(part.get("body", "")[:_LONGEST_TEXT]).doubts]
    return not faults, [explain(story, each) for each in noted]


async def _preview(
    request: Request, story: Values, puzzle: Values | None, files: Files, base: str
) -> Markup:
    """By the template of a team's own page, with every hint and near miss uncovered."""
    seen, texts = None, [story.get("intro", ""), story.get("ending", "")]
    if puzzle is not None:
        texts = [puzzle.get("body", "")]
        seen = {
            "id": puzzle["id"],
            "title": puzzle["title"] or look_up("Untitled"),
            "body": puzzle.get("body", ""),
            "status": "open",
            "hints": [each["text"] for each in puzzle.get("hints", ())],
        }
    html = await asyncio.to_thread(html_of, [each[:_LONGEST_TEXT] for each in texts], files, base)
    return await request.server.render_in_slices(
        "escape/preview.html",
        story=story,
        puzzle=seen,
        near_misses={puzzle["id"]: puzzle.get("partials", {})} if puzzle else {},
        markdown=lambda text: html[text[:_LONGEST_TEXT]],
        say=wording,
    )


@post("/{id:str}", request_max_body_size=LARGEST_EDIT)
async def save(request: Request, id: FromPath[str], puzzle: FromQuery[str] = "") -> Response[Any]:
    """Stores the form, and does what its button says. The script sends it as the author types."""

    def read_form(form: Form, draft: Draft) -> Values:
        check_length(form)
        if puzzle:
            return draft_forms.read_puzzle(form, draft.parts.get(puzzle, {}))
        return draft_forms.read_story(form)

    await events_of(request.server).upgrade.move(id)
    edit = await edit_draft(
        request,
        id,
        puzzle,
        read_form,
        add=drafts.add_puzzle,
        mention=wording.code_for,
        check_files=lambda draft: check_amount(draft.files),
    )
    match edit.action:
        case "host":
            return edit.answer(f"/escape?draft={id}")
        case "json" | "zip":
            return edit.answer(f"{_path(id)}/scenario.{edit.action}")
        case "delete":
            await request.server.drafts.delete(id, await request.holder())
            return edit.answer(f"/escape?deleted={id}")
    return edit.answer(_path(id, edit.part))


@get("/{id:str}/files/{digest:str}")
async def file(request: Request, id: FromPath[str], digest: FromPath[str]) -> Response[Any]:
    return one_of(request, (await _own(request, id)).files, digest)


@get("/{id:str}/scenario.json")
async def as_json(request: Request, id: FromPath[str]) -> Response[bytes]:
    values = drafts.put_together(await _own(request, id))
    script = await asyncio.to_thread(drafts.as_file, values)
    return download(f"{values['id']}.json", "application/json", script)


@get("/{id:str}/scenario.zip")
async def as_zip(request: Request, id: FromPath[str]) -> Response[bytes]:
    server, draft = request.server, await _own(request, id)
    server.count_bytes(request.address, sum(each.size for each in draft.files))
    contents = {each: await server.files.read(each) for each in draft.files}
    values = drafts.put_together(draft)
    name, script = values["id"], await asyncio.to_thread(drafts.as_file, values)
    uploads = events_of(server).uploads
    archive = await uploads.apart(request.address, lambda: zipped(name, script, contents))
    return download(f"{name}.zip", "application/zip", archive)


@post("/{id:str}/delete")
async def delete(request: Request, id: FromPath[str]) -> Response[Any]:
    for_good = bool((await request.fields()).get("for_good"))
    await events_of(request.server).upgrade.move(id)
    await request.server.drafts.delete(id, await request.holder(), for_good=for_good)
    return request.go_to("/escape" if for_good else f"/escape?deleted={id}")


@post("/{id:str}/restore")
async def restore(request: Request, id: FromPath[str]) -> Response[Any]:
    await request.server.drafts.restore(id, await request.holder())
    return request.go_to(_path(id))


ROUTER = Router(
    "/escape/drafts",
    route_handlers=[edit, save, file, as_json, as_zip, delete, restore],
    include_in_schema=False,
)
