"""The server's half of a page that edits a draft. `static/drafts.js` is the other half."""

from collections.abc import Callable, Mapping
from typing import Any

from litestar import Response
from msgspec import Struct

from parlour.engine import Text, say
from parlour.hall.drafts.draft import Draft
from parlour.hall.drafts.file import LARGEST_UPLOAD, MB, File, file_key
from parlour.hall.drafts.revisions import Revision, digest_of
from parlour.hall.errors import Refused
from parlour.web.site.page_request import Form
from parlour.web.site.serving_plugins import Request

LARGEST_EDIT = LARGEST_UPLOAD + MB
"""The `request_max_body_size` for a route that calls `edit_draft`."""

Action = Callable[[Draft, str], str]


class Edit(Struct):
    """An `Edit` says what `edit_draft` did. Return its `answer` from your route."""

    action: str
    """The value of the button that was pressed, or "" if the page was only saving."""
    part: str
    """The part that the page should show next."""
    _request: Request
    _news: dict[str, Any]

    def answer(self, path: str) -> Response[Any]:
        """Returns the reply to the form. `path` is that of the page to show next."""
        if not self._request.wants_json:
            return self._request.go_to(path)
        return Response({**self._news, "location": self._request.root + path}, status_code=200)


async def edit_draft(
    request: Request,
    id: str,
    part: str,
    read: Callable[[Form, Draft], Mapping[str, Any]],
    *,
    add: Callable[[Draft], str] = lambda draft: draft.add_part({}),
    mention: Callable[[File], str] = lambda file: file.name,
    check_files: Callable[[Draft], object] | None = None,
    actions: Mapping[str, Action] | None = None,
) -> Edit:
    """Stores an [editor's](drafts.md) form and its files, and does what the pressed button says.

    Args:
        request: The POST that the editor's form made.
        id: The draft's id.
        part: The id of the part that the page shows.
        read: `read(form, draft)` returns the part's fields. With no script, the form has an
            `_added` for each file that came with it.
        add: `add(draft)` adds a new part, and returns its id.
        mention: `mention(file)` returns the text that stands for a new file in a field. By default
            it is the file's name.
        check_files: `check_files(draft)` may refuse a draft that has just gained a file.
        actions: What your own buttons do. For the value `VERB:NAME`, `actions[VERB](draft, NAME)`
            is called once however often it is sent, and returns the part to show next.
    """
    drafts, owner = request.server.drafts, (await request.player()).id
    form, uploads = await request.uploads()
    news: dict[str, Any] = {"mentions": [], "notes": []}
    refusal = None
    for name, data in uploads:
        try:
            file = await drafts.add_file(id, owner, name, data, check_files)
        except Refused as error:
            refusal = refusal or error  # What was typed is stored all the same.
            continue
        news["mentions"].append(mention(file))
        if file_key(file.name) != file_key(name):
            note = Text("That name was taken, so this one is {name}.", name=file.name)
            news["notes"].append(say(note))
    form += [("_added", each) for each in news["mentions"]]
    action, revision, following = form.get("do"), form.get("_revision"), part

    def save(draft: Draft) -> dict[str, Any]:
        sent, fields = Revision.read(revision), read(form, draft)
        draft.save(part, fields, revision)
        stored = draft.parts.get(part, fields) if part else draft.fields
        seen = {name: digest_of(value) for name, value in fields.items()}
        return {
            "revision": str(Revision(sent.page, sent.count, sent.seen | seen)),
            "is_behind": any(digest_of(stored.get(name)) != seen[name] for name in seen),
        }

    if revision or not uploads:  # The script sends each file by itself.
        news |= await drafts.change(id, owner, save)
    if action:
        # With no script, each page is used for one press, however often that is sent.
        key = form.get("_key") or f"{Revision.read(revision).page} {digest_of(action)}"
        own = actions or {}
        following = await drafts.change(id, owner, lambda d: _act(d, part, action, add, own), key)
    if refusal:
        raise refusal
    return Edit(action, following, request, news)


def _act(
    draft: Draft, part: str, action: str, add: Callable[[Draft], str], own: Mapping[str, Action]
) -> str:
    """Does what a button says, and gives the part to show next."""
    verb, _, name = action.partition(":")
    match verb:
        case _ if verb in own:
            part = own[verb](draft, name)
        case "go":
            part = name
        case "add":
            part = add(draft)
        case "up" | "down":
            draft.move_part(part, -1 if verb == "up" else 1)
        case "remove":
            draft.remove_part(part)
        case "remove-file":
            draft.remove_file(name)
        case "undo":
            part = draft.undo(name) or part
        case "use" | "discard":
            draft.settle(name, use=verb == "use")
    return part if part in draft.parts else ""
