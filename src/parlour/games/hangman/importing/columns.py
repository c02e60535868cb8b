"""Which column of a sheet, or key of a JSON object, holds the phrases."""

import re
from collections.abc import Sequence

from parlour.games.hangman.bank import SHORTEST
from parlour.plugin.content import Layout, Scheme, column_name, tidy

PLAIN_HEADING = re.compile("(hangman|secret|hidden)?(phrases?|words?)|wordorphrase|phrasetext")
LOOSE_HEADING = re.compile(
    "(text|puzzle|answer|solution|idiom|saying|proverb|sentence|quote|term)s?"
)
"""The headings that count only if no column has a plain one."""
BESIDE = re.compile(
    "categor(y|ies)|(topic|theme|hint|clue|meaning|level|tier|source|id)s?|difficulty|no"
)
"""The headings of columns that often stand beside the phrases."""


def known(header: Sequence[str]) -> Layout:
    names = [*map(column_name, header)]
    for form in (PLAIN_HEADING, LOOSE_HEADING):
        if places := [at for at, name in enumerate(names) if form.fullmatch(name)]:
            # Beside "Phrase", a column "Words" only counts them.
            phrases = [at for at in places if "phrase" in names[at]]
            return {"phrase": phrases or places}
    return {}


def fault(header: Sequence[str], layout: Layout) -> str:
    if "phrase" not in layout:
        return 'It has no column that is headed "phrase".'
    if len(layout["phrase"]) > 1:
        return "It has two columns that may hold the phrases."
    # "Break a leg,Idiom" may well be a phrase and its category.
    if any(len(cell.split()) > 2 for cell in header[: layout["phrase"][0]]):
        return "Its first row may be headings, or a phrase and its category."
    return ""


def _is_data(rows: Sequence[list[str]], layout: Layout) -> bool | None:
    """Whether the first row is a phrase and not a heading, or None if that is in doubt."""
    first = tidy(rows[0][layout["phrase"][0] or 0])
    return True if len(first.split()) > 2 or len(first) < SHORTEST else None


SCHEME = Scheme({"phrase": "The phrase"}, known, fault, "phrase=1", _is_data)
