"""A program that reads a PDF from its input, and writes it out again without its metadata."""

import io
import sys
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.errors import FileNotDecryptedError
from pypdf.generic import ArrayObject, DictionaryObject, StreamObject

from parlour.media.chunks import bare_jpeg
from parlour.media.pdfs import MOST_PAGES, REFUSED

# Any object may have these. TeX records the name and the title of each file that it includes.
_METADATA = ("/Metadata", "/PieceInfo", "/LastModified", "/PTEX.FileName", "/PTEX.InfoDict")
_OF_A_COMMENT = ("/T", "/M", "/CreationDate")
"""The entries that say who wrote a comment, and when."""


class _TooManyPages(Exception):
    pass


def rewritten(data: bytes, is_new: bool) -> bytes:
    reader = PdfReader(io.BytesIO(data))
    if is_new and len(reader.pages) > MOST_PAGES:
        raise _TooManyPages
    _strip(reader.root_object)
    # Only what the pages still refer to is copied, so the file's earlier versions go too.
    writer, buffer = PdfWriter(), io.BytesIO()
    writer.clone_reader_document_root(reader)
    writer.pdf_header, writer.metadata = reader.pdf_header, None
    writer.compress_identical_objects()
    writer.write(buffer)
    return buffer.getvalue()


def _strip(root: DictionaryObject) -> None:
    waiting: list[Any] = [root]
    seen = set()
    while waiting:
        item = waiting.pop().get_object()
        if not isinstance(item, ArrayObject | DictionaryObject) or id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, ArrayObject):
            waiting += item
            continue
        is_a_comment = "/Rect" in item and item.get("/Subtype") != "/Widget"
        for name in (*_METADATA, *(_OF_A_COMMENT if is_a_comment else ())):
            item.pop(name, None)
        if isinstance(item, StreamObject) and _holds_a_jpeg(item):
            photo = bare_jpeg(item.get_data())
            item.pop("/DecodeParms", None)
            item.update({key: _last(item[key]) for key in item if key == "/Filter"})
            StreamObject.set_data(item, photo)  # Its own `set_data` would try to encode it.
        waiting += item.values()


def _holds_a_jpeg(stream: StreamObject) -> bool:
    """Whether a stream is a JPEG. A photo in a document keeps all that its camera wrote."""
    return "/Filter" in stream and _last(stream["/Filter"]) == "/DCTDecode"


def _last(filters: Any) -> Any:
    return filters[-1] if isinstance(filters, list) and filters else filters


def main() -> int:
    try:
        sys.stdout.buffer.write(rewritten(sys.stdin.buffer.read(), sys.argv[1] == "new"))
    except FileNotDecryptedError:
        reason = b"password"
    except _TooManyPages:
        reason = b"pages"
    except Exception:  # A damaged file can make pypdf raise nearly anything.
        reason = b""
    else:
        return 0
    sys.stdout.buffer.write(reason)
    return REFUSED


if __name__ == "__main__":
    sys.exit(main())
