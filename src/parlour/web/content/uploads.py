"""The form that brings a file: chosen afresh, or sent back from its preview."""

import base64
from dataclasses import dataclass

from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException

from parlour.content.declaring import Content
from parlour.hall.errors import Refused
from parlour.web.bodies import malformed
from parlour.web.page_request import Form, PageRequest

LARGEST_UPLOAD = 5_000_000
LARGEST_FORM = 3 * LARGEST_UPLOAD
"""Room for one file in base64, and another that takes its place."""


@dataclass
class Sent:
    """The preview carries the file, so that a server keeps nothing between the two requests."""

    name: str
    data: bytes
    encoding: str
    choices: dict[str, str]
    is_confirmed: bool = False

    @property
    def carried(self) -> str:
        return base64.b64encode(self.data).decode()

    @property
    def reading(self) -> str:
        """How it is to be read. What is stored must have been previewed in this same way."""
        return " ".join([self.encoding, *self.choices.values()])


async def sent_file(request: PageRequest, content: Content) -> Sent:
    too_large = Refused(
        413,
        "too_large",
        f"The limit here is {LARGEST_UPLOAD // 10**6} MB. Split the file, or use the command.",
    )
    try:
        parts = await request.form()
        form = Form((name, value) for name, value in parts.items() if isinstance(value, str))
        name, data = form.get("name"), base64.b64decode(form.get("carried"), validate=True)
    except (HTTPException, ValueError) as error:
        is_large = isinstance(error, HTTPException) and error.status_code == 413
        raise (too_large if is_large else malformed("That form could not be read.")) from None
    file = parts.get("file")
    is_new = False
    if isinstance(file, UploadFile) and file.filename:
        name, data, is_new = file.filename, await file.read(), True
    if not name:
        raise malformed("Choose a file first.")
    if len(data) > LARGEST_UPLOAD:
        raise too_large
    choices = {
        key: value if (value := form.get(f"choice-{key}")) in choice.values else ""
        for key, choice in content.choices.items()
    }
    sent = Sent(name, data, form.get("encoding").strip()[:40], choices)
    sent.is_confirmed = not is_new and form.get("confirm", "\0") == sent.reading
    return sent
