"""How phrases are read from a host's file, shown, and known again when they are corrected."""

from collections.abc import Hashable

from parlour import Text
from parlour.games.hangman.bank import Phrase
from parlour.games.hangman.importing.files import read
from parlour.games.hangman.importing.lines import write
from parlour.plugin.content import Content, Likeness, is_respelling


def clues(phrase: Phrase) -> list[Hashable]:
    """Returns the phrase's two ends, since a slip at one end leaves the other as it was."""
    text = phrase.text.casefold()
    return [(end, part) for size in (12, 3) for end, part in enumerate((text[:size], text[-size:]))]


def likeness(new: Phrase, old: Phrase) -> Likeness:
    if new.text.casefold() == old.text.casefold():
        return Likeness.NONE  # The board shows capitals either way.
    is_alike = new.key == old.key or is_respelling(new.text, old.text)
    return Likeness.LIKELY if is_alike else Likeness.NONE


content = Content(
    kind=Phrase,
    read=read,
    cells=lambda entry: {"tier": entry.collection, "phrase": entry.item.text},
    write=write,
    clues=clues,
    likeness=likeness,
    headline="phrase",
    noun=Text("phrases"),
    hint=Text(
        'A text file with a phrase on each line, or a CSV or .xlsx sheet with a "phrase" column.'
    ),
    notice=Text("Anyone here can meet these phrases in a game."),
)
