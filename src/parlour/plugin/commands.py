"""What a plugin's commands are written with. They are a Typer application."""

from parlour.cli.common import ConfigOption, DbOption, fail
from parlour.cli.hosting import settings_of, with_house
from parlour.cli.importing import (
    Entry,
    ImportReport,
    Refusal,
    Rows,
    Unfit,
    Unreadable,
    attempt,
    import_file,
)
from parlour.cli.text_cleanup import tidy, unescaped

__all__ = [
    "ConfigOption",
    "DbOption",
    "Entry",
    "ImportReport",
    "Refusal",
    "Rows",
    "Unfit",
    "Unreadable",
    "attempt",
    "fail",
    "import_file",
    "settings_of",
    "tidy",
    "unescaped",
    "with_house",
]
