"""What a client may send on a match's socket."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from parlour.web.api.schemas import Seq
from parlour.web.site.page_request import MOST_FIELDS
from parlour.web.transport import bodies


class Hello(Struct, tag_field="type", tag="hello", forbid_unknown_fields=True):
    token: str | None = None
    after: Seq | None = None
    html: bool = False
    chat: bool = False


class MoveMessage(Struct, tag_field="type", tag="move", forbid_unknown_fields=True):
    move: dict[str, Any]
    key: str | None = None
    seq: Seq | None = None


class FormMessage(Struct, tag_field="type", tag="form", forbid_unknown_fields=True):
    """A move as a page's form would post it. It saves the server a request."""

    key: str
    """The form's retry key, by which a refusal says which form it answers."""
    fields: Annotated[list[tuple[str, str]], Meta(max_length=MOST_FIELDS)]


read_message: Callable[[str | bytes], Hello | MoveMessage] = bodies.reader(Hello | MoveMessage)
read_from_page = bodies.reader(Hello | MoveMessage | FormMessage)


class _Keyed(Struct):
    key: str | None = None


def key_in(data: str | bytes) -> str | None:
    """Finds the key of a malformed message, so that the client can tell which one it was."""
    try:
        return msgspec.json.decode(data[: bodies.LARGEST_BODY], type=_Keyed).key
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
