"""Lays a phrase out as words of tiles, in its own direction."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Literal

from parlour import Rng
from parlour.games.hangman.scripts import is_sign, is_syllable, jamo_of

Tile = tuple[Literal["hidden", "turned", "unfound", "mark"], str]

_DIRECTIONS = {"R": "r", "AL": "r", "L": "l", "EN": "n", "AN": "n"}
# What runs against the phrase, in a string of each tile's direction.
_AGAINST = {"rtl": re.compile(r"l(?:[^r]*[ln])?|n+(?:-n+)*"), "ltr": re.compile(r"r(?:[^ln]*r)?")}


def direction_of(phrase: str) -> Literal["ltr", "rtl"]:
    """Returns the direction in which the phrase's first letter is written."""
    first = next((each for each in map(_direction, phrase) if each in "rl"), "l")
    return "rtl" if first == "r" else "ltr"


def words_of(
    phrase: str, keys_at: Sequence[str], unturned: Sequence[int], tried: Collection[str], over: bool
) -> list[list[Tile]]:
    """Returns each word's tiles. What runs against the phrase, such as a number, is reversed."""
    hidden = set(unturned)
    tiles: list[Tile] = []
    directions = ""
    for place, (char, keys) in enumerate(zip(phrase, keys_at, strict=True)):
        if place and phrase[place - 1] != " " and is_sign(char):
            kind, text = tiles[-1]
            tiles[-1] = kind, text if kind == "hidden" else text + char
            continue
        directions += _direction(char)
        if place not in hidden:
            tiles.append(("turned" if keys else "mark", char))
        else:
            tiles.append(("unfound", char) if over else ("hidden", _found(keys, tried)))
    for run in _AGAINST[direction_of(phrase)].finditer(directions):
        tiles[run.start() : run.end()] = reversed(tiles[run.start() : run.end()])
    words: list[list[Tile]] = [[]]
    for tile in tiles:
        if tile == ("mark", " "):
            words.append([])
        else:
            words[-1].append(tile)
    return words


def lookalike(char: str, tried: Collection[str], untried: Sequence[str], rng: Rng) -> str:
    """Returns a random character whose hidden tile would look as this one's does."""
    if is_sign(char):
        return char
    if is_syllable(char) and (found := _found(jamo_of(char), tried)):
        while True:  # It ends, since `char` is one of these.
            other = chr(rng.randint(ord("가"), ord("힣")))
            keys = jamo_of(other)
            if other not in tried and _found(keys, tried) == found != keys:
                return other
    return rng.choice(untried)


def _found(keys: str, tried: Collection[str]) -> str:
    """Returns the letters of a Korean syllable that have been guessed so far."""
    return "".join(key for key in keys if key in tried)


def _direction(char: str) -> str:
    return " " if char == " " else _DIRECTIONS.get(unicodedata.bidirectional(char), "-")
