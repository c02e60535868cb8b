"""The form that brings a file: chosen afresh, or sent back from its preview."""

import base64
import io
import re
from dataclasses import dataclass

from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException

from parlour.content.columns import IGNORE
from parlour.content.rows import Refusal, words_of
from parlour.content.upload import Upload
from parlour.engine import Text
from parlour.hall.errors import Refused
from parlour.hall.meter.visits import in_slices
from parlour.web.site.page_request import Form, PageRequest
from parlour.web.transport.bodies import malformed

LARGEST_UPLOAD = 5_000_000
LARGEST_FORM = 3 * LARGEST_UPLOAD
"""The `request_max_body_size` for a route that calls `sent_file` with its default limit.

It has room for one file in base64, and for another that takes its place.
"""


_PIECE = 2**18
_MOST_CHOICES = 20
_LONGEST_CHOICE = 1000
_ADVICE_OF_A_FLAG = re.compile(r"pass --[\w -]+(?=\.?$)", re.MULTILINE)
_USUAL_ADVICE = Text("say which in the form below")


@dataclass
class Sent:
    """A `Sent` is a file that a form brought, with what its sender has said about how to read it.

    The next page carries all of this, so that a server keeps nothing between two requests.
    """

    name: str
    """The file's name."""
    data: bytes
    """The file's bytes."""
    encoding: str
    """The encoding that the sender has named, or ""."""
    choices: dict[str, str]
    """The sender's answers so far, by the name of each choice."""
    form: Form
    """The form's text fields, your own among them."""
    is_confirmed: bool = False
    """Whether a button named `confirm` was pressed, whose value was this same `reading`."""

    def upload(self) -> Upload:
        """Returns the file as an `Upload`, for a reader."""
        return Upload(self.name, self.data, self.encoding or None, self.choices)

    @property
    def carried(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def reading(self) -> str:
        """How it is to be read. What is stored must have been previewed in this same way."""
        return " ".join([self.encoding, *map("=".join, sorted(self.choices.items()))])

    @staticmethod
    def worded(message: object, advice: str = _USUAL_ADVICE) -> str:
        """Returns a message for a page, with `advice` in place of any about a flag.

        The message may be an error or a `Refusal`. What was a `Text` stays one, for `_()` or `say`.
        """
        if isinstance(message, Exception):
            message = words_of(message)
        elif isinstance(message, Refusal):
            message = message.words
        if not isinstance(message, Text):
            return _ADVICE_OF_A_FLAG.sub(advice, str(message))
        values = dict(message.values)
        for name, value in message.values.items():
            if isinstance(value, str):
                is_a_flag = _ADVICE_OF_A_FLAG.fullmatch(value)
                values[name] = advice if is_a_flag else Sent.worded(value, advice)
        if message.many:
            return Text.plural(message.message, message.many, **values)
        return Text(message.message, **values)


async def sent_file(request: PageRequest, largest: int = LARGEST_UPLOAD) -> Sent:
    """Reads a multipart form that has a `file`, or that the macros of `content/asking.html` made.

    It returns a `Sent`, and refuses a form with no file or one of over `largest` bytes, by default
    5,000,000. The route must allow a body of three times that, as `LARGEST_FORM` does.
    """
    too_large = Refused(
        413, "too_large", Text("The limit here is {n:g} MB. Split it.", n=largest / 10**6)
    )
    try:
        parts = await request.form()
        form = Form((name, value) for name, value in parts.items() if isinstance(value, str))
        name, data = form.get("name"), await _decoded(form.get("carried"))
    except (HTTPException, ValueError) as error:
        is_large = isinstance(error, HTTPException) and error.status_code == 413
        raise (too_large if is_large else malformed("That form could not be read.")) from None
    file = parts.get("file")
    is_new = False
    if isinstance(file, UploadFile) and file.filename:
        name, data, is_new = file.filename, await file.read(), True
    if not name:
        raise malformed("Choose a file first.")
    if len(data) > largest:
        raise too_large
    choices = _choices(form, is_new=is_new)
    sent = Sent(name, data, form.get("encoding").strip()[:40], choices, form)
    sent.is_confirmed = not is_new and form.get("confirm", "\0") == sent.reading
    return sent


async def _decoded(carried: str) -> bytes:
    data = io.BytesIO()
    async for at in in_slices(range(0, len(carried), _PIECE)):
        data.write(base64.b64decode(carried[at : at + _PIECE], validate=True))
    return data.getvalue()


def _choices(form: Form, *, is_new: bool) -> dict[str, str]:
    """Gathers earlier answers, the form's own choices and the newest answer, in that order.

    What was answered about one file is not applied to another that takes its place.
    """

    def starting(prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): each for name, each in form if name.startswith(prefix)}

    choices = starting("choice-")
    if not is_new:
        choices = starting("kept-") | choices
        name, _, value = form.get("reading").partition("=")
        if name == "columns":
            picked = starting("column-").items()
            value = ",".join(f"{part or IGNORE}={number}" for number, part in picked)
        choices[name] = value
    chosen = {name: value for name, value in choices.items() if name and value}
    if len(chosen) > _MOST_CHOICES or any(len(each) > _LONGEST_CHOICE for each in chosen.values()):
        raise malformed("That form has too many choices.")
    return chosen
