"""What the routes that answer in pages share."""

import re
from typing import Annotated

from litestar.params import QueryParameter

from parlour.hall.table.updates import Update
from parlour.store.matches import PageCursor
from parlour.web.transport import bodies

Limit = Annotated[int, QueryParameter(ge=1, le=100)]


def cursor_after(update: Update) -> str:
    return f"{update.table.created_at}-{update.table.id}"


def read_cursor(text: str) -> PageCursor | None:
    if not text:
        return None
    found = re.fullmatch(r"(\d{1,18})-([\w-]{1,64})", text, re.ASCII)
    if not found:
        raise bodies.malformed("A cursor is the `next` of the page before.")
    return int(found[1]), found[2]
