"""Shows a seat its moves in `parlour play`, and reads the one that it types."""

import re
from collections import Counter
from typing import Any

import msgspec
from rich.console import Console

from parlour.engine import Amounts, Domain, IllegalMove, Match, Subset, handlers_of
from parlour.fields import Field, read_fields
from parlour.offers import Json, MoveForm, OpenMove, offers_of
from parlour.wording import Wording

_MOST_SHOWN = 40
_YES_OR_NO = ("yes", "y", "true", "on", "1", "no", "n", "false", "off", "0")


class MoveReader:
    """A `MoveReader` shows one seat its moves, and turns what it types into one of them."""

    def __init__(self, match: Match[Any], seat: int, wording: Wording, console: Console) -> None:
        self._wording, self._console = wording, console
        requests, legal = match.turn(seat)
        kinds = [kind for request in requests for kind in request.moves]
        kinds += [kind for each in handlers_of(match.game, seat) for kind in each.moves]
        offers = offers_of(kinds, legal, match.choices(seat))
        self._offers = sorted(offers, key=lambda offer: kinds.index(offer.kind))
        self._opened = [each for offer in offers for each in offer.open]
        self._whole = [move for offer in offers for move in offer.whole]
        # A bare field is quicker than a menu, and a number in it must not be taken for the menu's.
        is_bare = not self._opened and len(offers) <= 2 and len(self._offers[0].fields) == 1
        self._is_one_choice = len(self._opened) == len(offers) == 1 and not self._whole
        self._menu: list[Json | OpenMove] = []
        if not (is_bare or self._is_one_choice):
            self._menu = [*self._whole[:_MOST_SHOWN], *self._opened]

    @property
    def numbers(self) -> set[int] | None:
        """The whole numbers in the listed moves of one field. None if no move takes a number."""
        if not any(f.kind in ("integer", "json") for x in self._offers for f in x.fields):
            return None
        singles = (move for move in self._whole if len(move) == 2)
        return {each for move in singles for each in move.values() if type(each) is int}

    def show(self) -> None:
        say, first = self._console.print, self._offers[0]
        if self._is_one_choice:
            return self._show_field(*self._opened[0].open[0])
        for number, move in enumerate(self._menu, start=1):
            say(f"  {number:>2}. {self._in_words(move)}")
        if not self._menu and first.whole:
            field = first.fields[0]
            values = (move.get(field.name, field.default) for move in first.whole)
            say("Legal: " + "  ".join(map(_as_typed, values)), style="dim")
        forms = (" ".join([x.tag, *(f.name.upper() for f in x.fields)]) for x in self._offers)
        return say("Moves: " + " | ".join(forms), style="dim")

    def read(self, typed: str) -> Any:
        """Returns the typed move's JSON form. It asks for whatever an open move still lacks."""
        if typed in map(str, range(1, len(self._menu) + 1)):
            picked = self._menu[int(typed) - 1]
            return self._filled(picked, None) if isinstance(picked, OpenMove) else picked
        if typed.startswith("{"):
            try:
                return msgspec.json.decode(typed)
            except msgspec.DecodeError as error:
                raise IllegalMove("unknown_move", f"{error}.") from None
        first, _, rest = typed.partition(" ")
        named = [offer for offer in self._offers if offer.tag == first.lower()]
        offer, rest = (named[0], rest) if named else (self._offers[0], typed)
        if self._is_one_choice:
            return self._filled(self._opened[0], rest)
        if self._opened and not named:
            raise IllegalMove("unknown_move", "Type a move's number, or its name.")
        if len(offer.open) == 1 and len(offer.open[0].given) == 1:
            return self._filled(offer.open[0], rest or None)
        return _from_fields(offer, rest)

    def _in_words(self, move: Json | OpenMove) -> str:
        if not isinstance(move, OpenMove):
            return self._wording.move(move)
        terms = "; ".join(f"{field.label.lower()}: {each.in_words}" for field, each in move.open)
        return f"{self._wording.move(move.given)} ({terms})"

    def _show_field(self, field: Field, domain: Domain) -> None:
        say = self._console.print
        if isinstance(domain, Amounts):
            say("  " + ", ".join(f"{name} (up to {n})" for name, n in domain.by_name.items()))
            how = f"Type each with its amount, as in 1 {next(iter(domain.by_name), 'wood')}"
            how += "; Enter alone for none" * (not domain.least)
            return say(f"{field.label}: choose {domain.in_words}. {how}.", style="dim")
        if not isinstance(domain, Subset):
            return say(f"{field.label}: type a number from {domain.in_words}.", style="dim")
        if _are_numbers(domain):
            say("  " + "  ".join(map(str, domain.items)))
        else:
            for number, item in enumerate(domain.items, start=1):
                say(f"  {number:>2}. {self._wording.item(item, field.name)}")
        how = "Type their numbers, with spaces between" + "; Enter alone for none" * (
            not domain.least
        )
        return say(f"{field.label}: choose {domain.in_words}. {how}.", style="dim")

    def _filled(self, move: OpenMove, typed: str | None) -> Json:
        """Asks for each open field of a move. If `typed` is given, it answers the first."""
        filled = dict(move.given)
        for field, domain in move.open:
            if typed is None:
                self._show_field(field, domain)
                typed = self._console.input(f"{field.label}> ").strip()
            filled[field.name], typed = _value_in(domain, typed), None
        return filled


def _as_typed(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ",".join(map(_as_typed, value))
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _from_fields(offer: MoveForm, typed: str) -> Json:
    answers = [*zip(offer.fields, typed.split(maxsplit=len(offer.fields) - 1), strict=False)]
    if any(_is_neither(field, text) for field, text in answers):
        raise IllegalMove("unknown_move", "Type yes or no.")
    texts = [(field.name, text) for field, text in answers]
    return {"type": offer.tag, **read_fields(offer.kind, texts)}


def _is_neither(field: Field, text: str) -> bool:
    """Whether a flag's answer is neither yes nor no. A slip of the finger must not count as no."""
    return field.kind == "flag" and not field.many and text.lower() not in _YES_OR_NO


def _value_in(domain: Domain, typed: str) -> Any:
    if isinstance(domain, Amounts):
        return _amounts(domain, typed)
    return _items(domain, typed) if isinstance(domain, Subset) else _number(domain, typed)


def _amounts(domain: Amounts, typed: str) -> dict[str, int]:
    """Reads `2 wood, 1 ore`. The commas may be left out, and so may an amount of 1."""
    names = {name.lower(): name for name in domain.by_name}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    item = re.compile(rf"(?:(\d{{1,18}}) +)?({longest_first})(?:[ ,]+|$)")
    picked, rest = Counter[str](), typed.lower()
    while rest:
        if not names or not (found := item.match(rest)):
            raise IllegalMove("unknown_move", "Type each amount and then its name, as in 2 wood.")
        picked[names[found[2]]] += int(found[1] or 1)
        rest = rest[found.end() :]
    return dict(picked)


def _number(domain: Domain, typed: str) -> int:
    try:
        return int(typed.replace(",", ""))
    except ValueError:
        raise IllegalMove("unknown_move", f"Type a number from {domain.in_words}.") from None


def _are_numbers(domain: Subset) -> bool:
    """Whether a subset's items are numbers, which are typed as themselves and not by place."""
    return all(type(item) in (int, float) for item in domain.items)


def _items(domain: Subset, typed: str) -> list[Any]:
    """Returns the items that were typed, each by its number in the list or as itself."""
    left, picked = dict(enumerate(domain.items, start=1)), []
    for word in typed.replace(",", " ").split():
        places = [place for place, item in left.items() if str(item).lower() == word.lower()]
        if word.isdecimal() and not _are_numbers(domain):
            places = [place for place in left if str(place) == word]
        if not places:
            raise IllegalMove("not_allowed", f"{word} is not on offer, or is chosen twice.")
        picked.append(left.pop(places[0]))
    return picked
