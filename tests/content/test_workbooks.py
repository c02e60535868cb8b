"""What a workbook holds beside its cells' values, and workbooks that would be too much work."""

import asyncio
import io
import re
import tempfile
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as Picture

from parlour.content.writing import workbook_in_slices
from parlour.games.trivia import read_questions
from parlour.plugin.content import Unreadable, Upload
from tests.content.commands import Host, workbook

HEADER = ["question", "correct", "wrong"]
KEPT = ["Kept?", "Yes", "No"]


def edited(edit, *rows):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Quiz=[HEADER, KEPT, *rows])))
    edit(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def patched(data, pattern, replacement):
    """The same workbook with its XML changed, as another program would have written it."""
    count = 0
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part, found = re.subn(pattern.encode(), replacement.encode(), old.read(name))
            new.writestr(name, part)
            count += found
    assert count == 1
    return file.getvalue()


def read(data):
    questions, refused = read_questions(upload := Upload("quiz.xlsx", data))
    return [(each.text, *each.answers) for each in questions], [*map(str, refused), *upload.notes]


def test_a_line_break_that_is_spelt_out_is_a_space():
    data = workbook(Quiz=[HEADER, ["One_x000D_\ntwo_x000D_three?", "Yes", "No"]])
    assert read(data) == ([("One two three?", "Yes", "No")], [])


@pytest.mark.parametrize("form", [31, 32, 57, 58])
def test_a_date_in_a_countrys_own_format_is_refused(form):
    data = workbook(Quiz=[HEADER, KEPT, ["When?", (25404, "0.00"), "Never"]])
    questions, (refusal,) = read(patched(data, 'numFmtId="2"', f'numFmtId="{form}"'))
    assert questions == [(*KEPT,)] and refusal.startswith("Row 3: cell B3 has a format that")


@pytest.mark.parametrize(
    ("saved", "asks_to_recalculate", "is_read"),
    [("0", True, False), ("0", False, True), ("42", True, True), ("", False, False)],
)
def test_a_formula_is_read_only_if_its_value_was_worked_out(saved, asks_to_recalculate, is_read):
    data = workbook(Quiz=[HEADER, KEPT, ["Sum?", "=6*7", 41]])
    data = patched(data, r"</f><v ?/>|</f><v></v>", f"</f><v>{saved}</v>")
    data = patched(data, 'fullCalcOnLoad="1"', f'fullCalcOnLoad="{asks_to_recalculate:d}"')
    questions, refused = read(data)
    assert questions[1:] == [("Sum?", saved, "41")] * is_read
    assert ["cell B3 has a formula" in each for each in refused] == [True] * (not is_read)


def test_a_row_that_is_hidden_or_struck_out_is_skipped_and_reported():
    def edit(sheet):
        sheet.row_dimensions[3].hidden = True
        for cell in (*sheet[4], sheet["B5"]):
            cell.font = Font(strike=True)

    data = edited(edit, ["Hidden?", "a", "b"], ["Struck?", "a", "b"], ["Partly?", "a", "b"])
    assert read(data) == (
        [(*KEPT,)],
        [
            "Row 5: cell B5 has words that are struck out; delete them.",
            "Skipped for being hidden: 1. Row 3.",
            "Skipped for being struck out: 1. Row 4.",
        ],
    )


def test_a_row_on_which_a_picture_lies_is_refused():
    def edit(sheet):
        for place in ("E1", "D3"):  # The first is a logo.
            Picture.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
            sheet.add_image(Image(png), place)
        sheet.add_chart(BarChart(), "D4")

    rows = [["Knot?", "a", "b"], ["Chart?", "a", "b"], ["In a cell?", "a", "b", "#VALUE!"]]
    questions, refused = read(patched(edited(edit, *rows), 'r="D5"', 'r="D5" vm="1"'))
    assert questions == [(*KEPT,)]
    assert [each[:25] for each in refused] == [f"Row {n}: a picture lies on " for n in (3, 4, 5)]


@pytest.mark.parametrize(
    "vast",
    [
        '<mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>',
        '<hyperlinks><hyperlink ref="A:Z" location="A1"/></hyperlinks>',
    ],
)
def test_a_vast_range_is_refused_before_it_is_built(vast):
    data = patched(workbook(Quiz=[HEADER, KEPT]), "</sheetData>", f"</sheetData>{vast}")
    with pytest.raises(Unreadable, match="over 200,000 cells"):
        read(data)


@pytest.mark.parametrize(
    ("game", "data", "texts"),
    [
        (
            "trivia",
            "difficulty,question,correct,wrong1,wrong2\neasy,=1+1,007,1/2,1E5",
            {"=1+1", "007", "1/2", "1E5"},
        ),
        ("hangman", "00700700\n=SUM(A1:A9)", {"00700700", "=SUM(A1:A9)"}),
    ],
)
def test_an_export_as_a_workbook_has_text_cells_and_imports_the_same(
    host, tmp_path, game, data, texts
):
    host.load(data, game=game)
    file = tmp_path / "out.xlsx"
    assert host.content("export", "--xlsx", file, game=game).exit_code == 0
    cells = [cell for row in openpyxl.load_workbook(file).active for cell in row if cell.value]
    assert texts <= {cell.value for cell in cells}
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    other = Host(tmp_path, tmp_path / "other.db")
    other.load(file.read_bytes(), game=game)
    assert other.content("export", game=game).stdout == host.content("export", game=game).stdout
    assert "File exists" in host.content("export", "--xlsx", file, game=game).output


async def test_a_workbook_whose_caller_has_gone_leaves_no_file_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    writing = asyncio.create_task(workbook_in_slices({"Long": [KEPT] * 5000}))
    while not [*tmp_path.iterdir()]:
        await asyncio.sleep(0)
    writing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await writing
    assert not [*tmp_path.iterdir()]
