"""Reads a question file of any kind."""

from parlour.games.trivia.importing.columns import SCHEME
from parlour.games.trivia.importing.from_aiken import is_aiken, read_aiken
from parlour.games.trivia.importing.from_json import read_json
from parlour.games.trivia.importing.from_tables import read_tables
from parlour.games.trivia.importing.questions import Found, questions_of
from parlour.plugin.content import Ambiguous, Refusal, Upload, read_sheets


def read_file(upload: Upload) -> list[Found | Refusal]:
    """Raises `Ambiguous` if it can be read in several ways, and `Unreadable` if in none."""
    if upload.is_json:
        return questions_of(read_json(upload), upload)
    try:
        sheets = read_sheets(upload, SCHEME)
    except Ambiguous:
        if upload.is_workbook or "columns" in upload.choices or not is_aiken(upload.text):
            raise
        upload.picker = None
        return questions_of(read_aiken(upload), upload)
    return questions_of(read_tables(upload, sheets), upload)
