"""Reads text as editors and spreadsheets really save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(data: bytes) -> str:
    """Decodes UTF-8, UTF-16 or Windows-1252, and ends lines with `\\n`.

    Raises ValueError, with words for a person, if `data` is not text.
    """
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} is not readable text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise ValueError("This is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    # UTF-16 with no mark shows itself by the zero half of each ASCII character.
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > 4 * min(even, odd) + min(len(data), 400) // 16:
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
