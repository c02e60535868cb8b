"""Turns a file's bytes into text."""

import re
from typing import NamedTuple

from parlour.engine import Text

# With the other Latin code pages among these, a short file in Spanish is taken for Polish.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932"),
)
_PLAIN = re.compile(rb"[ -~\t\r\n]*")
_NOT_TEXT = Text("This is not a text file. Save it as plain text, in UTF-8.")


class Decoded(NamedTuple):
    """A file's text, and the name of the encoding in which it was read."""

    text: str
    encoding: str


def decode_text(data: bytes, encoding: str | None = None) -> Decoded:
    """Turns a file's bytes into text, and gives the text and the name of its encoding.

    The encoding is detected unless you name one. Every line of the text ends in a plain line feed.
    A file that is not text raises `ValueError`, with a message that you can show to a person.

    >>> text, encoding = decode_text("Zoë".encode("utf-16"))
    >>> text
    'Zoë'
    """
    encoding = encoding or _detected(data)
    if encoding is None:
        raise ValueError(_NOT_TEXT)
    try:
        text = _with_newlines(data.decode(encoding))
    except LookupError:
        problem = Text(
            "There is no encoding called {name}. Try utf-8, windows-1250 or mac-roman.",
            name=repr(encoding),
        )
        raise ValueError(problem) from None
    except UnicodeDecodeError as error:
        line = _with_newlines(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        problem = Text(
            "Line {line} is not readable as {encoding}. Mend that line, or save the file as UTF-8.",
            line=line,
            encoding=encoding,
        )
        raise ValueError(problem) from None
    if "\0" in text:
        raise ValueError(_NOT_TEXT)
    return Decoded(text.removeprefix("\ufeff"), encoding)


def read_text(data: bytes) -> str:
    """The text alone, in the encoding that is detected."""
    is_plain = _PLAIN.fullmatch(data)  # As most settings are, so a server need not load chardet.
    return decode_text(data, "ascii" if is_plain else None).text


def _detected(data: bytes) -> str | None:
    import chardet  # It is slow to import, and most commands read no file.

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"]


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
