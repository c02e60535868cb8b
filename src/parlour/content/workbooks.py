"""Reads the sheets of an `.xlsx` workbook, with each cell as the sheet shows it."""

import re
import warnings
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from io import BytesIO
from zipfile import ZipFile

import openpyxl

from parlour.content.rows import Unreadable

LARGEST_UNPACKED = 50_000_000
MOST_COLUMNS = 60
MOST_SHEETS = 100

_NOT_A_WORKBOOK = "It is not an .xlsx workbook that can be read. Save it as CSV or plain text."
_DIGITS = re.compile(r"[#0][#0,]*(?:\.([0#]+))?")
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')


def sheets_in(data: bytes, most_rows: int) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise Unreadable(f"It unpacks to over {LARGEST_UNPACKED // 10**6} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):  # Of styles and the like, which we skip.
            return _read(data, most_rows)
    except Unreadable:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise Unreadable(_NOT_A_WORKBOOK) from None


def _read(data: bytes, most_rows: int) -> dict[str, list[list[str]]]:
    book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > MOST_SHEETS:
        raise Unreadable(f"It has over {MOST_SHEETS} sheets. Split it.")
    sheets: dict[str, list[list[str]]] = {}
    left = most_rows
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = sheets[sheet.title] = []
        # Both ends are given, since the size that a sheet claims is often wrong.
        for row in sheet.iter_rows(max_row=left + 1, max_col=MOST_COLUMNS):
            cells = ["" if c.value is None else shown(c.value, c.number_format) for c in row]
            rows.append(cells if any(cells) else [])
        while rows and not rows[-1]:
            rows.pop()
        if (left := left - len(rows)) < 0:
            raise Unreadable(f"It has over {most_rows:,} rows. Split it.")
    return sheets


def shown(value: object, form: str | None) -> str:
    """A workbook holds 50% as 0.5, and a date as a moment. An answer is what the host saw."""
    forms = (form or "General").split(";")
    if isinstance(value, date | time):
        return _moment(value, _FORMAT_PART.sub("", forms[0]).lower())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in forms[0])
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    return _number(Decimal(f"{value:.15g}"), forms[0])


def _number(number: Decimal, form: str) -> str:
    sign, number = "-" * (number < 0), abs(number)
    # Blanked, so that a digit or a % inside quoted words is not taken for the number's.
    bare = _FORMAT_PART.sub(lambda part: " " * len(part[0]), form)
    if over := re.search(r"\?/(\?+|\d+)", bare):
        largest = int(over[1]) if over[1].isdigit() else 10 ** len(over[1]) - 1
        whole, part = divmod(Fraction(number).limit_denominator(largest), 1)
        return sign + (" ".join(str(each) for each in (whole, part) if each) or "0")
    digits = _DIGITS.search(bare)
    if digits is None or "E" in bare:
        return f"{sign}{number:f}"
    places = digits[1] or ""
    number *= 100 if "%" in bare else 1
    step = Decimal(10) ** -len(places)
    rounded = (number / step).to_integral_value(ROUND_HALF_UP) * step
    text = f"{rounded:{',' * (',' in digits[0])}.{len(places)}f}"
    if places.endswith("#"):
        text = text.rstrip("0").rstrip(".")
    text = text if places else text.zfill(digits[0].count("0"))
    return sign + _words(form[: digits.start()]) + text + _words(form[digits.end() :])


def _words(form: str) -> str:
    return _FORMAT_PART.sub(lambda part: part[1] or part[2] or part[3] or "", form)


def _moment(value: date | time, form: str) -> str:
    """The month is named, since a sheet's order of day and month depends on who opens it."""
    parts = []
    if isinstance(value, date) and re.search("[dy]|mmm", form):
        parts += [str(value.day)] * bool(re.search("(?<!d)dd?(?!d)", form))
        parts += [f"{value:%B}"] * ("m" in form) + [str(value.year)] * ("y" in form)
    if isinstance(value, datetime | time) and re.search("[hs]", form):
        afternoon = f" {value:%p}" * ("am/pm" in form)
        clock = [str(value.hour % 12 or 12 if afternoon else value.hour)] * ("h" in form)
        clock += [f"{value:%M}"] + [f"{value:%S}"] * ("s" in form)
        parts.append(":".join(clock) + afternoon)
    return " ".join(parts) or value.isoformat()
