"""A drawing as data: its limits, its form in a save, and a way to make one up."""

from functools import cached_property
from random import Random
from string import ascii_lowercase, digits
from typing import Annotated, final

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

SIDE, COLOURS, WIDTHS = 1000, 8, 3
MOST_STROKES, MOST_POINTS = 200, 2000

_LETTERS = digits + ascii_lowercase
_PAIRS = {n: _LETTERS[n // 36] + _LETTERS[n % 36] for n in range(SIDE)}
_NUMBERS = {pair: n for n, pair in _PAIRS.items()}


@final
class Stroke(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Stroke` is one line of a `Drawing`. A stroke of one point is a dot."""

    points: tuple[Annotated[int, Meta(ge=0, le=SIDE - 1)], ...]
    """The points as x, y, x, y and so on. Each is from 0 to 999, counted from the top left."""
    colour: Annotated[int, Meta(ge=0, le=COLOURS - 1)] = 0
    """Its place among the pad's colours, from 0 to 7."""
    width: Annotated[int, Meta(ge=0, le=WIDTHS - 1)] = 1
    """Its place among the pad's widths, from 0 to 2."""

    def __post_init__(self) -> None:
        force_setattr(self, "points", points := tuple(self.points))
        if not points or len(points) % 2:
            raise ValueError("A stroke has one or more points, each an x and a y")
        if {*map(type, points)} != {int} or min(points) < 0 or max(points) >= SIDE:
            raise ValueError(f"A stroke's points are whole numbers from 0 to {SIDE - 1}")
        for name, value, count in ("colour", self.colour, COLOURS), ("width", self.width, WIDTHS):
            if type(value) is not int or not 0 <= value < count:
                raise ValueError(f"A stroke's {name} is a whole number from 0 to {count - 1}")


@final
class Drawing(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A `Drawing` is strokes on a square, as a field of a move, a state, an event or a view.

    It has at most 200 strokes, and 2,000 points in all.

    >>> import msgspec
    >>> msgspec.json.encode(Drawing((Stroke((0, 0, 999, 999), colour=2),)))
    b'{"strokes":[{"points":[0,0,999,999],"colour":2,"width":1}]}'
    """

    strokes: tuple[Stroke, ...] = ()
    """The strokes, in the order in which they were drawn. A blank drawing has none."""

    def __post_init__(self) -> None:
        force_setattr(self, "strokes", strokes := tuple(self.strokes))
        if not all(type(each) is Stroke for each in strokes):
            raise ValueError("A drawing is made of Strokes")
        if len(strokes) > MOST_STROKES:
            raise ValueError(f"A drawing has at most {MOST_STROKES} strokes")
        if sum(len(each.points) for each in strokes) > 2 * MOST_POINTS:
            raise ValueError(f"A drawing has at most {MOST_POINTS:,} points")

    @cached_property
    def _packed(self) -> str:
        pair_for = _PAIRS.__getitem__
        rows = ((each.colour, each.width, *each.points) for each in self.strokes)
        return " ".join("".join(map(pair_for, row)) for row in rows)


def packed(drawing: Drawing) -> str:
    """Gives a drawing as a save holds it: a word for each stroke, with two letters to a number.

    It is worked out once, since a match is saved at every move.
    """
    return drawing._packed


def unpacked(text: str) -> Drawing:
    """Reads what `packed` gave."""
    rows = ([_NUMBERS[word[at : at + 2]] for at in range(0, len(word), 2)] for word in text.split())
    return Drawing(tuple(Stroke(tuple(points), colour, width) for colour, width, *points in rows))


def doodle(dice: Random) -> Drawing:
    """Makes up a drawing of a few wandering lines, for a bot or a test."""

    def line() -> Stroke:
        points = [dice.randrange(SIDE // 5, SIDE - SIDE // 5) for _ in "xy"]
        for _ in range(2 * dice.randint(2, 8)):
            points.append(min(max(points[-2] + dice.randint(-150, 150), 0), SIDE - 1))
        return Stroke(tuple(points), dice.randrange(COLOURS), dice.randrange(WIDTHS))

    return Drawing(tuple(line() for _ in range(dice.randint(2, 5))))
