"""What a game's `Content` is written with. It loads no web library."""

from parlour.content.declaring import Choice, Content, Likeness
from parlour.content.rows import Entry, Refusal, Rows, Unfit, Unreadable, attempt
from parlour.content.tables import Row, Table, Unread, column_name
from parlour.content.text_cleanup import is_respelling, tidy, unescaped
from parlour.content.upload import Upload

__all__ = [
    "Choice",
    "Content",
    "Entry",
    "Likeness",
    "Refusal",
    "Row",
    "Rows",
    "Table",
    "Unfit",
    "Unread",
    "Unreadable",
    "Upload",
    "attempt",
    "column_name",
    "is_respelling",
    "tidy",
    "unescaped",
]
