"""Lists the words that Parlour makes from a game's names, which no file has as they are shown."""

import re
from collections.abc import Iterator
from typing import Any

from parlour.engine import HOST, Event, Game, handlers_of, tag_of
from parlour.engine.tools import registry_of
from parlour.fields import fields_of
from parlour.vocabulary import Vocabulary, vocabulary_of
from parlour.wording import bot_title, has_sentence, words

_NAMES_MOVES = re.compile(r"\bpicker\(|\.map\(|\|\s*(move_)?words\b")
_HAS_A_WORD = re.compile(r"[^\W\d_]{2}")


def labels_of(game: Game[Any]) -> list[str]:
    return sorted({text for text in _labels(game) if _HAS_A_WORD.search(text)})


def _labels(game: Game[Any]) -> Iterator[str]:
    yield from (game.title, game.blurb or "", *map(bot_title, game.bots))
    yield from (*game.teams.names, *game.teams.roles) if game.teams else ()
    moves = _moves_that_are_named(game)
    for kind in (game.options if game.listed else None, *moves):
        for field in fields_of(kind):
            yield from (field.label, field.hint, *map(words, field.choices))
            if kind and kind in moves and field.kind == "integer":
                yield field.label_in(tag_of(kind))
    if _has_a_generated_board(game):
        vocabulary = vocabulary_of(game)
    else:
        classes = registry_of(game).classes.values()
        events = [x for x in classes if issubclass(x, Event) and not has_sentence(x)]
        vocabulary = Vocabulary([*moves, *(events if "sentence(" in _templates(game) else ())])
    yield from map(words, vocabulary.names.union(*vocabulary.choices.values()))


def _has_a_generated_board(game: Game[Any]) -> bool:
    """A game that is not listed is played on its plugin's pages."""
    return game.board is None and game.listed


def _moves_that_are_named(game: Game[Any]) -> list[Any]:
    """A board of the game's own has its own words, unless it leaves some to Parlour."""
    if _has_a_generated_board(game) or _NAMES_MOVES.search(_templates(game)):
        return [*game.moves]
    if game.board and game.hosted and not game.board.with_name("host.html").is_file():
        return [kind for handler in handlers_of(game, HOST) for kind in handler.moves]
    return []


def _templates(game: Game[Any]) -> str:
    paths = game.board.parent.glob("*.html") if game.board else ()
    return "".join(path.read_text("utf-8") for path in paths)
