"""These names read a host's files into a game's [content](content.md). They load no web library."""

from parlour.content.archives import is_archive, unzipped
from parlour.content.columns import Layout, Scheme, Sheet, layout_of, read_sheets
from parlour.content.declaring import Choice, Content, Likeness
from parlour.content.readings import Ambiguous, Doubt, Reading, one_reading
from parlour.content.rows import Entry, Refusal, Rows, Unfit, Unreadable, attempt, words_of
from parlour.content.tables import Row, RunOn, Table, Unread, column_name
from parlour.content.text_cleanup import is_respelling, tidy, unescaped
from parlour.content.upload import Upload
from parlour.content.writing import workbook

__all__ = [
    "Ambiguous",
    "Choice",
    "Content",
    "Doubt",
    "Entry",
    "Layout",
    "Likeness",
    "Reading",
    "Refusal",
    "Row",
    "Rows",
    "RunOn",
    "Scheme",
    "Sheet",
    "Table",
    "Unfit",
    "Unread",
    "Unreadable",
    "Upload",
    "attempt",
    "column_name",
    "is_archive",
    "is_respelling",
    "layout_of",
    "one_reading",
    "read_sheets",
    "tidy",
    "unescaped",
    "unzipped",
    "words_of",
    "workbook",
]
