"""CSV for a spreadsheet, in which what people typed stays text."""

import csv
import io
import re
from collections.abc import Iterable

# After a semicolon too, since in much of the world a spreadsheet starts a new cell there.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])")


def spreadsheet(rows: Iterable[Iterable[object]]) -> bytes:
    """Returns the bytes of a CSV file that Excel opens.

    Text that would be run as a formula gets an apostrophe.
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _inert(cell: object) -> object:
    return _FORMULA.sub(r"\1'", " ".join(cell.split())) if isinstance(cell, str) else cell
