"""The pages on which a host writes a scenario: the story on one, and each puzzle on its own."""

from contextlib import suppress
from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from markupsafe import Markup

from parlour.games.escape import drafts
from parlour.games.escape.bundles import LARGEST_BUNDLE, zipped
from parlour.games.escape.drafts import Values
from parlour.games.escape.files import SHRINKING, File, Files, file_key, read_files
from parlour.games.escape.markdown import names_in, read
from parlour.games.escape.web import draft_forms, wording
from parlour.games.escape.web.downloads import download, one_of
from parlour.games.escape.web.draft_store import Draft
from parlour.games.escape.web.events import events_of
from parlour.games.escape.web.texts import page_renderer
from parlour.plugin import Refused
from parlour.plugin.web import Form, Request
from parlour.puzzles import Fault, InvalidScenario

_MOST_NOTES = 12


async def _own(request: Request, id: str) -> Draft:
    return await events_of(request.server).drafts.get(id, await request.visitor())


def _puzzle_in(draft: Draft, puzzle_id: str) -> Values | None:
    """None stands for the story."""
    found = next((each for each in draft.values["puzzles"] if each["id"] == puzzle_id), None)
    if puzzle_id and found is None:
        raise Refused(404, "no_such_puzzle", "This scenario has no such puzzle any more.")
    return found


def _path(draft: Draft, puzzle_id: str = "") -> str:
    return f"/escape/drafts/{draft.id}" + (f"?puzzle={puzzle_id}" if puzzle_id else "")


@get("/{id:str}")
async def edit(request: Request, id: FromPath[str], puzzle: FromQuery[str] = "") -> Response[str]:
    context = await _context(request, await _own(request, id), puzzle)
    return await request.page("escape/editor.html", **context)


async def _context(request: Request, draft: Draft, puzzle_id: str) -> dict[str, Any]:
    events, puzzle = events_of(request.server), _puzzle_in(draft, puzzle_id)
    files = await events.files.files_of(draft.id)
    faults, warnings = await events.uploads.apart(lambda: drafts.judge(draft.values, files))
    base = request.root + _path(draft)
    notes = [drafts.explain(draft.values, each) for each in faults or warnings]
    if faults and puzzle:  # These need not wait until the rest can be played.
        place = f"$.puzzles[{draft.values['puzzles'].index(puzzle)}].body"
        doubts = read(puzzle.get("body", "")[:20_000]).doubts
        notes += [drafts.explain(draft.values, Fault(place, each)) for each in doubts]
    return {
        "draft": draft,
        "story": draft.values,
        "part": puzzle,
        "files": list(files.values()),
        "in_use": _in_use(draft.values, files),
        "shrinking": SHRINKING,
        "base": base,
        "is_playable": not faults,
        "notes": sorted(notes, key=lambda note: note[0] != puzzle_id)[:_MOST_NOTES],
        "troubled": {note[0] for note in notes},
        "preview": _preview(request, draft.values, puzzle, files, base),
        "say": wording,
    }


def _in_use(story: Values, files: Files) -> set[File]:
    bodies = (each.get("body", "") for each in story["puzzles"])
    texts = [story.get("intro", ""), story.get("ending", ""), *bodies]
    named = {file_key(name) for text in texts for name in names_in(text)}
    return {files[key] for key in named & files.keys()}


def _preview(
    request: Request, story: Values, puzzle: Values | None, files: Files, base: str
) -> Markup:
    """By the template of a team's own page, with every hint and near miss uncovered."""
    render, seen = page_renderer(files, base), None
    if puzzle is not None:
        seen = {
            "id": puzzle["id"],
            "title": puzzle["title"] or "Untitled",
            "body": puzzle.get("body", ""),
            "status": "open",
            "hints": [each["text"] for each in puzzle.get("hints", ())],
        }
    return request.server.render(
        "escape/preview.html",
        story=story,
        puzzle=seen,
        near_misses={puzzle["id"]: puzzle.get("partials", {})} if puzzle else {},
        markdown=lambda text: render(text[:20_000]),
        say=wording,
    )


@post("/{id:str}", request_max_body_size=LARGEST_BUNDLE)
async def save(request: Request, id: FromPath[str], puzzle: FromQuery[str] = "") -> Response[Any]:
    """Stores the form, and does what its button says. The script sends it as the author types."""
    events, form, problem = events_of(request.server), Form(), ""
    await _own(request, id)
    uploads = await events.uploads.read_form(request, form)
    if "title" not in dict(form):
        raise Refused(422, "bad_request", "That is not the editor's form.")
    added: list[File] = []
    note = ""
    try:
        if uploads:
            contents = await events.uploads.apart(lambda: read_files(uploads))
            added = await events.files.add(id, contents)
            renamed = [each.name for each in added if each not in contents]
            note = "".join(f"That name was taken, so this one is {each}. " for each in renamed)
    except (InvalidScenario, Refused) as error:  # What was typed is stored all the same.
        problem = error.detail if isinstance(error, Refused) else error.faults[0].message
    action, _, name = form.get("do").partition(":")
    if action == "remove-file":
        await events.files.remove(id, name)
    async with events.drafts.changing(id, await request.visitor()) as draft:
        part = _puzzle_in(draft, puzzle)
        if not request.wants_json:  # The script puts them at the caret instead.
            field = "body" if part else "intro"
            form.append((field, "\n\n".join([form.get(field), *map(wording.code_for, added)])))
        if part is None:
            draft_forms.read_story(draft.values, form)
        else:
            draft_forms.read_puzzle(part, form)
        following = _act(draft, part, action, name)
    if request.wants_json and following is None:
        context = await _context(request, draft, puzzle)
        html = request.render("escape/editor_live.html", **context)
        codes = [wording.code_for(each) for each in added]
        answer = {"html": html, "codes": codes, "problem": problem, "note": note}
        return Response(answer, status_code=200)
    if problem:
        raise Refused(422, "bad_file", problem)
    return request.go_to(following or _path(draft, puzzle))


def _act(draft: Draft, part: Values | None, action: str, name: str) -> str | None:
    """Does what a button says. Gives the page to go to, if it is another."""
    values = draft.values
    match action:
        case "go":
            return _path(draft, name if _puzzle_in(draft, name) else "")
        case "add":
            with suppress(InvalidScenario):  # Then the page has no such button.
                return _path(draft, drafts.add_puzzle(values))
        case "up" | "down" if part:
            drafts.move_puzzle(values, part, -1 if action == "up" else 1)
        case "remove" if part and len(values["puzzles"]) > 1:
            drafts.remove_puzzle(values, part)
            return _path(draft)
        case "host":
            return f"/escape?draft={draft.id}"
        case "json" | "zip":
            return f"/escape/drafts/{draft.id}/scenario.{action}"
    return None


@get("/{id:str}/files/{digest:str}")
async def file(request: Request, id: FromPath[str], digest: FromPath[str]) -> Response[Any]:
    files = await events_of(request.server).files.files_of((await _own(request, id)).id)
    return one_of(request, id, files.values(), digest)


@get("/{id:str}/scenario.json")
async def as_json(request: Request, id: FromPath[str]) -> Response[bytes]:
    values = (await _own(request, id)).values
    return download(f"{values['id']}.json", "application/json", drafts.as_file(values))


@get("/{id:str}/scenario.zip")
async def as_zip(request: Request, id: FromPath[str]) -> Response[bytes]:
    events, values = events_of(request.server), (await _own(request, id)).values
    contents = await events.contents_for(request.address, id)
    name, script = values["id"], drafts.as_file(values)
    archive = await events.uploads.apart(lambda: zipped(name, script, contents))
    return download(f"{name}.zip", "application/zip", archive)


@post("/{id:str}/delete")
async def delete(request: Request, id: FromPath[str]) -> Response[Any]:
    await events_of(request.server).drafts.delete(await _own(request, id))
    return request.go_to("/escape")


ROUTER = Router(
    "/escape/drafts",
    route_handlers=[edit, save, file, as_json, as_zip, delete],
    include_in_schema=False,
)
