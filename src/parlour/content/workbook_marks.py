"""Reads from a workbook's XML the few things that openpyxl's public interface does not tell.

It also measures the workbook first, since openpyxl builds a cell for every place in a range.
"""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from parlour.content.rows import Unreadable
from parlour.engine import Text

LARGEST_UNPACKED = 50_000_000
MOST_SHEETS = 100

_LAST_COLUMN, _LAST_ROW = 16_384, 1_048_576
_TALLEST_PICTURE = 100
"""The most rows on which one picture is taken to lie."""
_RANGES = ("mergeCell", "hyperlink", "comment")


@dataclass
class Marks:
    """`Marks` says what is special on one sheet. A cell is a row and a column, counted from 1."""

    filled: list[tuple[int, int]] = field(default_factory=list)
    unsaved: set[tuple[int, int]] = field(default_factory=set)
    """The cells with a formula whose value was never worked out."""
    local: set[tuple[int, int]] = field(default_factory=set)
    """The cells whose built-in format depends on the reader's country, as some dates' do."""
    pictured: set[int] = field(default_factory=set)
    """The rows on which a picture or a chart lies."""


def marks_in(archive: ZipFile, most_cells: int) -> dict[str, Marks]:
    """Returns each sheet's marks by its name. Raises `Unreadable` if the workbook is too large."""
    if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
        raise Unreadable(Text("It unpacks to over {n} MB. Split it.", n=LARGEST_UNPACKED // 10**6))
    count = _measure(archive, most_cells)
    path = next(iter(_related(archive, "", "officeDocument").values()))
    book, parts = fromstring(archive.read(path)), _related(archive, path, "sheet")
    sheets = {each.attrib["name"]: parts[_id_of(each)] for each in book.iterfind("*/{*}sheet")}
    if len({*sheets.values()}) != count:
        raise ValueError("Two sheets share a part, so that it would be loaded twice.")
    asks = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    local = {*_local_styles(archive, path)}
    return {name: _marks(archive, part, local, asks) for name, part in sheets.items()}


def _measure(archive: ZipFile, most_cells: int) -> int:
    """Counts the sheets, and refuses too many of them or of cells. Every part is looked at."""
    cells = sheets = elements = 0
    for part in archive.infolist():
        try:
            for name, element in _elements(archive, part.filename):
                elements += 1
                sheets += name == "sheet"
                cells += _area(element.get("ref", "A1")) if name in _RANGES else name == "c"
                element.clear()
                if cells > most_cells or elements > 5 * most_cells:
                    raise Unreadable(Text("It has over {n:,} cells. Split it.", n=most_cells))
        except ParseError:
            continue  # It is a picture, or the like. If it is a broken sheet, openpyxl says so.
    if sheets > MOST_SHEETS:
        raise Unreadable(Text("It has over {n} sheets. Split it.", n=MOST_SHEETS))
    return sheets


def _area(cells: str) -> int:
    left, top, right, bottom = range_boundaries(cells)
    across, down = (right or _LAST_COLUMN) - (left or 1), (bottom or _LAST_ROW) - (top or 1)
    return (abs(across) + 1) * (abs(down) + 1)


def _elements(archive: ZipFile, part: str) -> Iterator[tuple[str, Element]]:
    with archive.open(part) as source:
        for _, element in iterparse(source):
            yield element.tag.rpartition("}")[2], element


def _id_of(element: Element) -> str:
    return next(value for name, value in element.attrib.items() if name.endswith("}id"))


def _related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """Returns the paths of the parts of one kind to which a part refers, by their ids."""
    folder, name = posixpath.split(part)
    if (path := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return {}
    return {
        each.attrib["Id"]: posixpath.normpath(posixpath.join("/", folder, each.attrib["Target"]))[
            1:
        ]
        for each in fromstring(archive.read(path))
        if each.attrib["Type"].endswith(kind)
    }


def _local_styles(archive: ZipFile, book: str) -> Iterator[str]:
    for part in _related(archive, book, "styles").values():
        styles = fromstring(archive.read(part))
        spelt_out = {each.get("numFmtId") for each in styles.iterfind("{*}numFmts/*")}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            form = style.get("numFmtId", "0")
            if form not in spelt_out and int(form) not in BUILTIN_FORMATS:
                yield str(number)


def _marks(archive: ZipFile, part: str, local: set[str], asks_to_recalculate: bool) -> Marks:
    marks, row = Marks(), 0
    for name, element in _elements(archive, part):
        if name != "row":
            continue
        row = int(float(element.get("r", row + 1)))
        place = row, 0
        for cell in element:
            place = coordinate_to_tuple(at) if (at := cell.get("r")) else (row, place[1] + 1)
            if not len(cell):
                continue
            marks.filled.append(place)
            if cell.get("s", "0") in local:
                marks.local.add(place)
            formula, value = cell.findtext("{*}f"), cell.findtext("{*}v")
            if cell.get("vm") or "IMAGE(" in (formula or "").upper():
                marks.pictured.add(row)
            # A program that cannot calculate saves 0, and asks the spreadsheet to do it later.
            is_stand_in = asks_to_recalculate and value in ("0", "", None)
            if formula is not None and (is_stand_in or not (value or cell.get("t") == "str")):
                marks.unsaved.add(place)
        element.clear()
    for drawing in _related(archive, part, "/drawing").values():
        for anchor in fromstring(archive.read(drawing)).iterfind(".//{*}from/.."):
            if any(anchor.find(f".//{{*}}{kind}") is not None for kind in ("pic", "graphicFrame")):
                marks.pictured.update(_rows_under(anchor))
    return marks


def _rows_under(anchor: Element) -> range:
    top = int(anchor.findtext("{*}from/{*}row", "0")) + 1
    # A picture that ends exactly on a row's top edge does not lie on that row.
    reaches_in = int(anchor.findtext("{*}to/{*}rowOff", "0")) > 0
    bottom = int(anchor.findtext("{*}to/{*}row", "0")) + reaches_in
    return range(top, min(max(top, bottom), top + _TALLEST_PICTURE) + 1)
