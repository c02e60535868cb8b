"""Works out which column holds what: from the headings, or from the host's choice `columns`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from parlour.content.readings import Ambiguous, Doubt, Reading
from parlour.content.rows import Refusal, Unreadable
from parlour.content.tables import HEADER_WITHIN, Cells, Grid, Row, column_name
from parlour.content.text_cleanup import tidy
from parlour.content.upload import Column, Picker, Upload
from parlour.engine import Text

Layout = Mapping[str, Sequence[int | None]]
"""A `Layout` has each part's columns, in order and counted from 0. `None` is a missing one."""

IGNORE = "ignore"
ROWS_IN_A_PICKER = 4

FIRST_ROW = Doubt(
    "first_row",
    Text("Its first row may be headings, or may be meant for play."),
    {"headings": Text("The first row is headings"), "data": Text("The first row is for play")},
)


class Scheme(NamedTuple):
    """A `Scheme` is what a game knows about the columns of its sheets."""

    parts: Mapping[str, str]
    """The label of each part that a column may hold, by the name that `--columns` has for it."""
    known: Callable[[tuple[str, ...]], Layout]
    """`known(header)` returns the `Layout` of those headings that the game knows."""
    fault: Callable[[Sequence[str], Layout], str]
    """`fault(header, layout)` says in a sentence why the layout is not enough, or returns ""."""
    example: str
    """A value of `--columns`, for messages."""
    is_data: Callable[[Sequence[Cells], Layout], bool | None] = lambda rows, layout: None
    """`is_data(rows, layout)` says whether the first row is for play, or returns `None` to ask."""
    rivals: Sequence[str] = ()
    """Parts of which a sheet has only one. Naming one of them puts the others out of use."""


class Sheet(NamedTuple):
    """A `Sheet` is a table whose columns are known."""

    header: Cells
    """Its headings, which are blank if the file has none."""
    layout: Layout
    """Which column is which."""
    rows: list[Row | Refusal]
    """A `Row` or a `Refusal` for each row."""


def read_sheets(upload: Upload, scheme: Scheme) -> list[Sheet]:
    """Returns a `Sheet` for a CSV file, or for each sheet of a workbook.

    It obeys the choice `columns`, and raises `Ambiguous` where the headings are not enough.
    """
    named = _named(upload, scheme)

    def score(cells: Cells) -> int:
        if not _has_headings(cells, named):
            return 0
        layout = scheme.known(tuple(cells))
        is_whole = bool(layout) and not scheme.fault(cells, layout)
        by_heading = any(not each.isdecimal() for columns in named.values() for each in columns)
        is_wide = is_whole and sum(map(bool, cells)) > 1  # A title may be a heading's word too.
        return 100 * is_whole + 50 * by_heading + is_wide + 2 * len(layout) * (len(layout) > 1)

    sheets: list[Sheet] = []
    faults: list[tuple[int, Grid, str, Picker | None]] = []
    for grid in upload.grids(score):
        if not any(any(row) for row in grid.rows[:HEADER_WITHIN] if row):
            faults.append((0, grid, Text("Its first {n} rows are empty.", n=HEADER_WITHIN), None))
            continue
        points, at = grid.header(score)
        at = at if points else grid.first_full_row()
        first = grid.cells(at, grid.width(at) if points else grid.widest())
        header = first if points else [""] * len(first)
        layout, fault = _layout(header, named, scheme)
        if not (points or named):
            fault = Text("No header was found that says which column is which.")
        picker = _picker(scheme, [each for each in grid.rows[at:] if each], len(header), layout)
        if fault:
            faults.append((points, grid, fault, picker))
            continue
        upload.picker = upload.picker or picker
        is_data = not points and _is_data(upload, scheme, grid.rows[at:], layout)
        if not (points or is_data):  # A row with more cells than its headings is a faulty one.
            header = header[: max(grid.width(at), _used(layout)[-1] + 1)]
        titles = [n for n, row in enumerate(grid.rows[:at]) if row and "".join(row)[:1] not in "#"]
        if is_data and titles:
            places = Text.joined(map(grid.place, titles), "; ")
            upload.notes.append(Text("Skipped as titles: {rows}.", rows=places))
        upload.facts.setdefault("Columns", described(header if is_data else first, layout))
        sheets += _sheets(grid, Sheet(header, layout, []), at + (not is_data), scheme, named)
    if not sheets:
        if not faults:
            raise Unreadable(Text("It is empty."))
        _, _, fault, upload.picker = max(faults, key=lambda each: each[0])
        raise Ambiguous(fault, picker=upload.picker) if upload.picker else Unreadable(fault)
    upload.notes += [
        Text('The sheet "{sheet}" was left out. {why}', sheet=grid.name, why=why)
        for _, grid, why, _ in faults
    ]
    return sheets


def layout_of(upload: Upload, scheme: Scheme, header: Cells, rows: Sequence[Cells]) -> Layout:
    """Returns the layout of a table that a reader has made itself, as from JSON's keys.

    Raises `Ambiguous` to ask for the columns, and shows the first of `rows` when it does.
    """
    layout, fault = _layout(header, _named(upload, scheme), scheme)
    upload.picker = _picker(scheme, [header, *rows], len(header), layout)
    if fault:
        raise Ambiguous(fault, picker=upload.picker)
    upload.facts[Text("Columns")] = described(header, layout)
    return layout


def described(header: Sequence[str], layout: Layout) -> str:
    """Says for the report which column was taken for what."""
    used = _used(layout)
    ignored = [at for at, cell in enumerate(header) if at not in used and tidy(cell)]
    named = {
        part: layout[part] for part in sorted(layout, key=lambda part: _used({"": layout[part]}))
    }

    def names(places: Sequence[int | None]) -> str:
        cells = [(at, tidy(header[at])[:60]) for at in places[:20] if at is not None]
        return ", ".join(f'"{cell}"' if cell else str(at + 1) for at, cell in cells)

    parts = {**named, "ignored": ignored}
    return "; ".join(f"{part} = {names(places)}" for part, places in parts.items() if places)


def _used(layout: Layout) -> list[int]:
    return sorted({at for places in layout.values() for at in places if at is not None})


def _named(upload: Upload, scheme: Scheme) -> dict[str, list[str]]:
    """Takes apart a choice such as `question=Pregunta,options=2+3+4`."""
    named: dict[str, list[str]] = {}
    # A heading may have a comma in it, so only a comma that comes before `name=` separates.
    for term in filter(None, re.split(r",(?=\s*\w+\s*=)", upload.choices.get("columns", ""))):
        part, _, columns = map(tidy, term.partition("="))
        if (part := part.lower()) not in (*scheme.parts, IGNORE) or not columns:
            raise Unreadable(
                f'"{term[:60]}" does not name a column. Write it as in {scheme.example}. '
                f"The parts are {', '.join(scheme.parts)} and {IGNORE}."
            )
        named.setdefault(part, []).extend(map(tidy, columns.split("+")))
    return named


def _places(header: Sequence[str], column: str) -> list[int]:
    """Finds a column by its number, or the columns that have a heading."""
    if column.isdecimal():
        return [int(column) - 1] if len(column) < 4 and 0 < int(column) <= len(header) else []
    for form in (tidy, column_name):
        if found := [at for at, cell in enumerate(header) if form(cell) == form(column) != ""]:
            return found
    return []


def _has_headings(cells: Cells, named: Mapping[str, list[str]]) -> bool:
    headings = (each for columns in named.values() for each in columns if not each.isdecimal())
    return all(_places(cells, each) for each in headings)


def _layout(header: Cells, named: Mapping[str, list[str]], scheme: Scheme) -> tuple[Layout, str]:
    """Returns the layout and its fault. Columns that the host did not name go by their headings."""
    chosen: dict[str, Sequence[int | None]] = {}
    for part, columns in named.items():
        found = {each: _places(header, each) for each in columns}
        if lost := [each for each, places in found.items() if not places]:
            return {}, Text('It has no column "{name}".', name=lost[0][:60])
        chosen[part] = [at for places in found.values() for at in places]
    taken = _used(chosen)
    if len(taken) < sum(map(len, chosen.values())):
        return {}, Text("One column is named twice.")
    if len(rivals := [part for part in scheme.rivals if part in chosen]) > 1:
        return chosen, Text("It cannot have columns of both {parts}.", parts=rivals)
    # Columns that are named from left to right keep the order that their headings give them.
    for part, places in scheme.known(tuple(header)).items():
        if chosen.get(part) == _used({part: places}):
            chosen[part] = places
    rest = scheme.known(tuple("" if at in taken else cell for at, cell in enumerate(header)))
    layout = {part: rest[part] for part in rest if not (rivals and part in scheme.rivals)} | chosen
    layout.pop(IGNORE, None)
    # Once the host has named the columns, the others are no longer unknown ones.
    unknown = [cell if not named or at in _used(layout) else "" for at, cell in enumerate(header)]
    return layout, scheme.fault(unknown, layout)


def _picker(scheme: Scheme, rows: Sequence[Cells], width: int, layout: Layout) -> Picker:
    parts = {at: part for part, places in layout.items() for at in places if part in scheme.parts}
    first = [row for row in rows[:HEADER_WITHIN] if any(row)][:ROWS_IN_A_PICKER]
    columns = [
        Column(parts.get(at, ""), [tidy("".join(row[at : at + 1])[:400])[:60] for row in first])
        for at in range(width)
    ]
    return Picker(scheme.parts, columns, scheme.example)


def _is_data(upload: Upload, scheme: Scheme, rows: Sequence[Cells | None], layout: Layout) -> bool:
    """Settles whether a sheet whose columns are given by number has headings."""
    if chosen := upload.choices.get(FIRST_ROW.choice):
        return chosen == "data"
    used = _used(layout)
    padded = [row + [""] * used[-1] for row in rows[:HEADER_WITHIN] if row and any(row)]
    if (is_data := scheme.is_data(padded, layout)) is not None:
        return is_data
    shown: list[Mapping[str, str] | Refusal] = [
        {
            part: ", ".join(tidy(row[at]) for at in places if at is not None)
            for part, places in layout.items()
        }
        for row in padded[:3]
    ]
    readings = [
        Reading(FIRST_ROW.choice, value, meaning, shown[value == "headings" :][:2])
        for value, meaning in FIRST_ROW.meanings.items()
    ]
    raise Ambiguous(FIRST_ROW.cause, readings)


def _sheets(
    grid: Grid, sheet: Sheet, start: int, scheme: Scheme, named: Mapping[str, list[str]]
) -> Iterator[Sheet]:
    """Reads the rows from `start` on. Where two sheets were joined, each has its own header."""
    headings = {cell.strip().casefold() for cell in sheet.header} - {""}
    for at, above in enumerate(grid.rows[: max(start - 1, 0)]):
        if above and sum(map(bool, above)) >= (2 if len(headings) == 2 else 3):
            sheet.rows.append(Refusal(grid.place(at), Text("it is above the header")))
    for at in range(start, len(grid.rows)):
        shared = headings.intersection(cell.strip().casefold() for cell in grid.rows[at] or ())
        if shared and len(shared) >= min(len(headings), 2):
            header = grid.cells(at, grid.width(at))
            layout, fault = _layout(header, named, scheme)
            if not fault and (not named or header == sheet.header or layout != sheet.layout):
                yield sheet
                sheet = Sheet(header, layout, [])
                continue
        if row := grid.row(at, sheet.header, _used(sheet.layout)):
            sheet.rows.append(row)
    yield sheet
