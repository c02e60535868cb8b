"""Checks the plain values that a piece is given."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from jinja2 import Undefined

from parlour.engine import Text

COLOURS = (
    *("red", "blue", "yellow", "green", "purple", "orange", "teal", "pink"),
    *("white", "black"),
)
"""The colours of pieces, in the order in which seats take them."""
_SPOKEN = (
    *(Text("red"), Text("blue"), Text("yellow"), Text("green"), Text("purple")),
    *(Text("orange"), Text("teal"), Text("pink"), Text("white"), Text("black")),
    *(Text("Red"), Text("Blue"), Text("Yellow"), Text("Green"), Text("Purple"), Text("Brown")),
    *(Text("Orange"), Text("Teal"), Text("Pink"), Text("White"), Text("Black")),
)
"""The colours of pieces and of pens are named here so that the site's catalogue has them."""


class PieceError(ValueError):
    """A board gave a piece something that it cannot draw."""


def refuse(message: str) -> NoReturn:
    raise PieceError(message)


def defined(value: Any) -> Any:
    """Raises Jinja's own error for a misspelt name, which must not pass for a hidden value."""
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value


def list_of(items: Any, what: str) -> list[Any]:
    if isinstance(defined(items), str | Mapping) or not isinstance(items, Iterable):
        refuse(f"{what} must be a list, not {items!r}.")
    return [*items]


def count_of(count: Any, what: str) -> int:
    if type(defined(count)) is not int or count < 0:
        refuse(f"{what} must be a whole number from 0 up, not {count!r}.")
    return int(count)


def pips_of(value: Any, sides: int) -> bool:
    """Whether a die shows this value as pips."""
    if defined(value) is not None and type(value) not in (int, str):
        refuse(f"A die shows a whole number, a short text or none, not {value!r}.")
    return sides == 6 and value in range(1, 7)


def colour_of(colour: Any) -> str:
    """Returns the name of a colour, given that name or a seat's number."""
    if type(defined(colour)) is int and colour >= 0:
        return COLOURS[colour % len(COLOURS)]
    if not isinstance(colour, str) or colour.lower() not in COLOURS:
        refuse(f"{colour!r} is not a colour. Give a seat's number, or one of {', '.join(COLOURS)}.")
    return colour.lower()


def colour_among(teams: Sequence[str], team: str) -> str:
    """Returns a team's colour: the one that it is named after, or else the next that is free."""
    if team.lower() in COLOURS:
        return team.lower()
    free = [each for each in COLOURS if each not in map(str.lower, teams)] or COLOURS
    others = [name for name in teams if name.lower() not in COLOURS]
    return free[others.index(team) % len(free)]
