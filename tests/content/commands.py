"""A host at the command line, with a database of their own."""

import csv
import io

from parlour.cli import content
from parlour.games.hangman import commands as hangman
from parlour.games.trivia import commands as trivia
from tests.games.trivia.banks import run

HEADER = "difficulty,question,correct,wrong1,wrong2,wrong3"


class Host:
    def __init__(self, folder, db=None):
        self.folder, self.db = folder, db or folder / "parlour.db"

    def load(self, data, *flags, name="quiz.csv", game="trivia"):
        (file := self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        app = {"trivia": trivia, "hangman": hangman}[game].app
        return run(app, "import", file, "--db", self.db, *flags)

    def sheet(self, *rows, name="quiz.csv", flags=()):
        return self.load("\n".join([HEADER, *rows]), *flags, name=name).output

    def content(self, command, *arguments, game="trivia"):
        return run(content.app, command, game, *arguments, "--db", self.db)

    def questions(self):
        """Each as a row under `HEADER`."""
        _, *rows = csv.reader(io.StringIO(self.content("export").stdout))
        return sorted(",".join([row[0], *row[2:7]]).rstrip(",") for row in rows)

    def phrases(self):
        lines = self.content("list", game="hangman").stdout.splitlines()[:-1]
        return sorted(line.partition(" | ")[2] for line in lines)


def workbook(**sheets):
    """A cell may be a value and its number format."""
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for down, row in enumerate(rows, 1):
            for across, cell in enumerate(row, 1):
                value, form = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(down, across, value).number_format = form
    book.save(file)
    return file.getvalue()
