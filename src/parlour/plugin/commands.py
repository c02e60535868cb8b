"""A [plugin's](plugins.md) commands are a Typer application, written with these names."""

from parlour.cli.common import ConfigOption, DbOption, fail
from parlour.cli.hosting import settings_of, with_house
from parlour.cli.importing import (
    ColumnsOption,
    DryRunOption,
    EncodingOption,
    FirstRowOption,
    import_content,
    import_file,
)
from parlour.content.report import ImportReport
from parlour.content.rows import Entry, Refusal, Rows, Unfit, Unreadable, attempt
from parlour.content.text_cleanup import tidy, unescaped

__all__ = [
    "ColumnsOption",
    "ConfigOption",
    "DbOption",
    "DryRunOption",
    "EncodingOption",
    "Entry",
    "FirstRowOption",
    "ImportReport",
    "Refusal",
    "Rows",
    "Unfit",
    "Unreadable",
    "attempt",
    "fail",
    "import_content",
    "import_file",
    "settings_of",
    "tidy",
    "unescaped",
    "with_house",
]
