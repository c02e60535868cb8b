"""Decides how each part of a view is shown, from its shape and its name."""

import re
from datetime import UTC, datetime
from math import isqrt
from typing import Any, Literal

from msgspec import Struct

from parlour.engine import READER
from parlour.vocabulary import FLAGS, one_seats
from parlour.wording import Wording, is_compound, is_drawing, item_name

_CARDS = re.compile(r"(\w+_)?(hand|cards|hole|board|community|trick|tiles|dice)")
_SQUARES = ("board", "cells", "grid", "squares")
_LONGEST_FIGURE = 24


class ViewPart(Struct):
    """A `ViewPart` is one value of a view, ready to draw."""

    kind: Literal[
        "text", "nothing", "countdown", "drawing", "cards", "items", "lines", "pairs", "table"
    ]
    content: Any = None
    """Text, a time, a drawing, a list of parts, a list of labels and parts, or rows of parts."""
    columns: list[str] = []
    rows: list[str] = []

    @property
    def is_brief(self) -> bool:
        is_short = self.kind == "text" and len(self.content) <= _LONGEST_FIGURE
        return is_short or self.kind in ("nothing", "countdown")


Labelled = list[tuple[str, ViewPart]]


class Overview(Struct):
    """An `Overview` is a whole view, sorted into the areas of a generated board."""

    figures: Labelled = []
    cards: Labelled = []
    sections: Labelled = []
    seats: dict[int, Labelled] = {}


class ViewLayout:
    """A `ViewLayout` turns a view into `ViewPart`s."""

    def __init__(self, wording: Wording, now: datetime) -> None:
        self._wording, self._now = wording, now

    def overview(self, view: Any) -> Overview:
        whole = Overview()
        for name, value in view.items() if isinstance(view, dict) else [("", view)]:
            if by_seat := self._by_seat(str(name), value):
                for seat, own in by_seat.items():
                    whole.seats.setdefault(seat, []).extend(self._pairs(own, ""))
                continue
            part, place = self.part(value, name), whole.sections
            if part.is_brief and name != "" and not self._wording.has_parts(value):
                place = whole.figures
            elif _CARDS.fullmatch(str(name)) and part.kind in ("cards", "nothing"):
                place = whole.cards  # An empty hand too, so that it keeps its place.
            place.append((self._wording.label(name), part))
        return whole

    def part(self, value: Any, name: object = "", under: object = None) -> ViewPart:
        """The value goes by `name`, and lies in the field `under`."""
        under = name if under is None else under
        if value is None or (isinstance(value, dict | list | tuple | str) and not value):
            return ViewPart("nothing")
        if isinstance(value, datetime):
            if value.tzinfo is None:
                reader = READER.get()
                said = reader.moment(value) if reader.translates else f"{value:%Y-%m-%d %H:%M}"
                return ViewPart("text", said)
            if value > self._now:
                return ViewPart("countdown", value)
            return ViewPart("text", f"{value.astimezone(UTC):%H:%M:%S} UTC")
        if is_drawing(value):
            return ViewPart("drawing", value)
        if not self._wording.has_parts(value):
            return ViewPart("text", self._wording.value(value, name, under))
        if isinstance(value, dict):
            table = self._table(
                [*value.values()], [self._wording.label(x, under) for x in value], under
            )
            return table or ViewPart("pairs", self._pairs(value, under))
        return self._list([*value], str(name), under)

    def drawings_in(self, value: Any) -> list[ViewPart]:
        """Finds the drawings of an event, which its sentence can only mention."""
        if is_drawing(value):
            return [ViewPart("drawing", value)]
        inner = value.values() if isinstance(value, dict) else value if is_compound(value) else ()
        return [part for each in inner for part in self.drawings_in(each)]

    def _pairs(self, fields: dict[Any, Any], under: object) -> Labelled:
        label, declared_as = self._wording.label, self._wording.declared_as
        return [
            (label(name, under), self.part(value, name, declared_as(name, under)))
            for name, value in fields.items()
        ]

    def _list(self, items: list[Any], name: str, under: object) -> ViewPart:
        wording = self._wording
        items = [wording.value(x) if wording.name_of(x) and not is_drawing(x) else x for x in items]
        side = isqrt(len(items))
        if name in _SQUARES and side > 2 and side * side == len(items) and _are_plain(items):
            items = [items[start : start + side] for start in range(0, len(items), side)]
        if all(isinstance(row, list | tuple) and _are_plain(row) for row in items) and (
            len(items) > 1 and len({*map(len, items)}) == 1 and len(items[0]) > 1
        ):
            return ViewPart("table", [[self.part(x, "", under) for x in row] for row in items])
        if not _CARDS.fullmatch(name) and (table := self._table(items, [], under)):
            return table
        parts = [self.part(item, item_name(name), under) for item in items]
        if not all(part.is_brief or part.kind in ("pairs", "drawing") for part in parts):
            return ViewPart("lines", parts)
        return ViewPart("cards" if _CARDS.fullmatch(name) else "items", parts)

    def _table(self, records: list[Any], rows: list[str], under: object) -> ViewPart | None:
        """Returns a table if the records are dicts with the same few keys, and plain values."""
        first = records[0]
        if len(records) < 2 or not isinstance(first, dict) or not 0 < len(first) <= 6:
            return None
        if not self._wording.has_parts(first):
            return None
        for each in records:
            is_alike = isinstance(each, dict) and each.keys() == first.keys()
            if not is_alike or not _are_plain(each.values()):
                return None
        cells = [
            [part for _, part in self._pairs({x: each[x] for x in first}, under)]
            for each in records
        ]
        if len(first) + bool(rows) > 2 and not all(x.is_brief for row in cells for x in row):
            return None  # On a phone, a column of sentences would be a word wide.
        return ViewPart("table", cells, [self._wording.label(x, under) for x in first], rows)

    def _by_seat(self, name: str, value: Any) -> dict[int, dict[Any, Any]]:
        """Returns each seat's share of a value, or nothing unless it plainly has one for each seat.

        Its length alone cannot say so: with two players, a hand of two cards has that length.
        """
        seats = sorted(self._wording.names)
        one = one_seats(name)
        if isinstance(value, dict):
            is_plain = one is not None or (len(seats) > 1 and value.keys() == {*seats})
            shares = value if is_plain and all(type(key) is int for key in value) else {}
        elif isinstance(value, list | tuple) and one is not None and len(value) == len(seats):
            shares = dict(enumerate(value))
        else:
            return {}
        if name in FLAGS and not all(type(share) is bool for share in shares.values()):
            return {}  # It lists the seats of which this is true.
        if not shares.keys() <= {*seats}:
            return {}
        if one != "":
            return {seat: {one or name: share} for seat, share in shares.items()}
        if not all(isinstance(share, dict) for share in shares.values()):
            return {}
        return {
            seat: {key: each for key, each in share.items() if (key, each) != ("seat", seat)}
            for seat, share in shares.items()
        }


def _are_plain(values: Any) -> bool:
    return not any(map(is_compound, values))
