"""Puts a game's moves, events and values into words, for boards and for the terminal."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, TypeGuard

import msgspec

from parlour.engine import HOST, READER, Drawing, Event, Game, Text, as_plain_data, look_up, say
from parlour.engine.tools import fields_of_amounts
from parlour.playing_cards import CardReader, is_a_suits_sign, reader_for
from parlour.vocabulary import NAME, Vocabulary, vocabulary_of

BARE_ANSWERS = ("yes", "answer", "value", "ok")
"""Names of a `bool` field that add nothing to its yes or no."""

_DOERS = ("seat", "player", "who")
_SEAT = re.compile(
    r"(\w+_)?(seat|player|winner|loser|victim|dealer|owner|leader)|who|current|to_(act|move|play)"
)
_SEATS = re.compile(r"(\w+_)?(seats|winners|losers|victims)")
_PREPOSITIONS = ("to", "from", "for", "with", "by", "at", "on", "in", "into", "of")
_PAST_TENSE = re.compile(
    r"\w\w+ed|bet|bid|bought|broke|built|caught|chose|cut|dealt|drew|found|gave|got|held|hid|hit"
    r"|kept|laid|led|left|lost|made|paid|put|ran|said|sat|saw|sent|set|shot|sold|spent|split"
    r"|stole|stood|threw|took|went|won|wrote"
)
_NO_NAMES = Vocabulary()
_DURATION = re.compile(r"-?P(?=.)(\d{1,8}D)?(T\d{1,9}(\.\d+)?S)?")


def words(name: str) -> str:
    """`take_two` as "Take two"."""
    return str(name).replace("_", " ").capitalize()


def translated(label: str) -> str:
    """Looks a label up in the game's catalogue. Never give it a user's words."""
    return say(label) if type(label) is Text else READER.get().games_own(label) or label


def bot_title(name: str) -> str:
    """`easy` as "Easy bot"."""
    said = re.sub("[-_]+", " ", name)
    return f"{said[:1].upper()}{said[1:]}{'' if said.lower().endswith('bot') else ' bot'}"


def label(key: object) -> str:
    """A dict's key in words. One that is data, as "ThroneRoom" and "e4" are, stays as it is."""
    return words(key) if isinstance(key, str) and NAME.fullmatch(key) else str(key)


def item_name(field: object) -> str:
    """The name that the items of a list go by: "seat" in a list of seats, and otherwise none."""
    return "seat" if _SEATS.fullmatch(str(field)) else ""


def duration(length: timedelta | float | str) -> str:
    """A timedelta, its ISO 8601 text or a number of seconds, as 5:06 or 1:05:06."""
    if isinstance(length, str):
        length = msgspec.convert(length, timedelta)
    total = round(length.total_seconds() if isinstance(length, timedelta) else length)
    minutes, seconds = divmod(abs(total), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    clock = f"{hours}:{minutes:02}:{seconds:02}" if days or hours else f"{minutes}:{seconds:02}"
    whole = say(Text("{days} d {clock}", days=days, clock=clock)) if days else clock
    return ("−" if total < 0 else "") + whole


def names_in(match: Mapping[str, Any]) -> dict[int, str]:
    """The name of each seat in a picture of a match, former seats included.

    The hall gives each person one name of their own, which they keep if they leave and come back.
    Only seats that a plugin has named can still be namesakes, and those get a number here.
    """
    names = {each["seat"]: each["name"] for each in match.get("former", ())}
    seated = {each["seat"]: each["name"] for each in match["players"]}
    if len(set(seated.values())) == len(seated):
        return names | seated
    bearers, so_far = Counter(seated.values()), Counter[str]()
    for player in match["players"]:
        name = player["name"]
        so_far[name] += 1
        names[player["seat"]] = f"{name} {so_far[name]}" if bearers[name] > 1 else name
    return names


class Names(dict[int, str]):
    """Players' names by seat, with words for a seat whose name is not known."""

    def __missing__(self, seat: int) -> str:
        if type(seat) is not int:
            raise KeyError(seat)
        return look_up("The host") if seat == HOST else say(Text("Seat {n}", n=seat))


class Wording:
    """Words for the plain data of one match. A field's name says whether a number is a seat."""

    def __init__(self, names: Mapping[int, str], game: Game[Any] | None = None) -> None:
        """The `game` is needed to read cards whose ranks or suits are its own enums."""
        self.names = Names(names)
        self.cards = CardReader() if game is None else reader_for(game)
        self._counts = frozenset[str]() if game is None else fields_of_amounts(game)
        self._game = game

    def _vocabulary(self) -> Vocabulary:
        is_needed = self._game is not None and READER.get().translates
        return vocabulary_of(self._game) if is_needed else _NO_NAMES

    def term(self, key: object, under: object = "") -> str | None:
        """The translation of a key of the dict in the field `under`, if the game declares it."""
        is_declared = self._vocabulary().has_name(key, under)
        return READER.get().games_own(words(str(key))) if is_declared else None

    def label(self, key: object, under: object = "") -> str:
        return self.term(key, under) or label(key)

    def declared_as(self, key: object, under: object) -> object:
        """The field whose type says what lies at this key of the dict in the field `under`."""
        known = self._vocabulary()
        return key if key in known.names and known.has_name(key, under) else under

    def team(self, name: str) -> str:
        """A team's name or a role's, which is translated if the game declares it."""
        teams = self._game.teams if self._game else None
        return look_up(name) if teams and name in (*teams.names, *teams.roles) else name

    def name_of(self, value: Any) -> str | None:
        """The name by which a record or a pair is known, if that says all there is to it."""
        if is_drawing(value):
            return look_up("a drawing" if value["strokes"] else "a blank sheet")
        if isinstance(value, dict):
            named = self._with_its_name(value)
            name = named.get("name")
            return name if len(named) == 1 and isinstance(name, str) and name else None
        # ("diamonds", 3) may be a count of gems, so a pair is a card only by its suit's sign.
        is_a_card = isinstance(value, list | tuple) and any(map(is_a_suits_sign, value))
        face = self.cards.read(value) if is_a_card else None
        return face.short_name if face else None

    def _with_its_name(self, fields: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """Puts a playing card's name, such as "Q♦", in the place of its rank and its suit."""
        face = None if "name" in fields else self.cards.read(fields)
        if face is None:
            return fields
        spent = ("suit", "rank" if "rank" in fields else "value")
        return dict(
            ("name", face.short_name) if field in spent else (field, each)
            for field, each in fields.items()
        )

    def value(self, value: Any, field: object = "", under: object = None) -> str:
        """Any value on one line. It goes by the name `field`, and lies in the field `under`."""
        under = field if under is None else under
        if name := self.name_of(value):
            value, under = name, "name" if isinstance(value, dict) else ""
        if isinstance(value, dict):
            given = self._without_zeros(value, field)
            return self.details(given, named=True, under=under) or look_up("none")
        if isinstance(value, list | tuple):
            parts = ((self.value(x, item_name(field), under), self.has_parts(x)) for x in value)
            said = ", ".join(f"({text})" if nested else text for text, nested in parts)
            return said or look_up("none")
        if value is None or isinstance(value, bool):
            return look_up("none" if value is None else "yes" if value else "no")
        if self.is_seat(value, field):
            return self.names[value]
        if isinstance(value, int):
            # Four digits may be a year or a code.
            return READER.get().number(value, "," if abs(value) >= 10_000 else "")
        if isinstance(value, float):
            return READER.get().number(value, ".10g")
        return duration(value) if _is_duration(value) else self._choice(value, under)

    def _choice(self, value: object, under: object) -> str:
        is_declared = isinstance(value, str) and self._vocabulary().has_choice(value, under)
        return (is_declared and READER.get().games_own(words(str(value)))) or str(value)

    def _without_zeros(self, value: Any, field: object) -> Any:
        """Leaves out what there is none of, in `amounts`. In a record, a 0 may well matter."""
        if field not in self._counts or not isinstance(value, dict):
            return value
        return {key: count for key, count in value.items() if count != 0}

    def item(self, item: Any, field: object) -> str:
        """One item of the list that goes by the name `field`."""
        return self.value(item, item_name(field), field)

    def details(self, fields: Mapping[Any, Any], *, named: bool = False, under: object = "") -> str:
        """Several fields on one line. Those that would mean nothing alone keep their names."""
        fields = self._with_its_name(fields)
        given = {name: each for name, each in fields.items() if each is not None and each != ""}
        said = ""
        for field, value in given.items():
            name, term = str(field).replace("_", " ").strip(), self.term(field, under)
            text = self.value(value, field, self.declared_as(field, under))
            speaks = isinstance(value, str) or self.is_seat(value, field) or self.name_of(value)
            if name in _PREPOSITIONS:
                said += f", {term} {text}" if term else f" {name} {text}"
            elif isinstance(value, bool) and (named or name not in BARE_ANSWERS):
                denial = f"{term}: {text}" if term else f"not {name}"
                said += f", {term or name}" if value else f", {denial}"
            elif (speaks and (not named or name in ("name", "type"))) or (
                len(given) == 1 and not named
            ):
                said += f", {text}"
            else:
                is_a_record = isinstance(value, dict) and self.has_parts(value)
                is_a_record = is_a_record and text != look_up("none")
                said += f", {term or name} " + (f"({text})" if is_a_record else text)
        return said.removeprefix(",").strip()

    def move(self, move: Mapping[str, Any]) -> str:
        """A move or an event as its type and details, such as "Buy: Silver" or "Raise to 40"."""
        said = self.details(_fields_of(move))
        joint = " " if said.partition(" ")[0] in move.keys() & _PREPOSITIONS else ": "
        if said and (reader := READER.get()).is_right_to_left:
            said = reader.isolated(said)  # Or the last card of "A♠, 7♥" would lose its suit.
        return translated(words(move["type"])) + (joint + said if said else "")

    def bare_move(self, move: Mapping[str, Any]) -> str:
        """A move as its bare values, such as "Take two: red". It is the filter `move_words`."""
        fields = self._with_its_name(_fields_of(move))
        parts = (self._spelt(each, name, name) for name, each in fields.items())
        said = "; ".join(part for part in parts if part)
        return translated(words(move["type"])) + (f": {said}" if said else "")

    def _spelt(self, value: Any, field: object, under: object) -> str:
        if name := self.name_of(value):
            return name
        if isinstance(value, dict):
            given = self._without_zeros(value, field)
            parts = {x: self._spelt(y, x, self.declared_as(x, under)) for x, y in given.items()}
            return ", ".join(f"{self.term(x, under) or x} {y}" for x, y in parts.items() if y)
        if isinstance(value, list | tuple):
            return ", ".join(self._spelt(each, "", under) for each in value)
        return "" if value is None else self._choice(value, under)

    def event(self, event: Mapping[str, Any]) -> str:
        """An event that has no sentence of its own, as one where it has a doer and a verb."""
        fields, kind = _fields_of(event), str(event["type"]).replace("_", " ")
        doer = next((name for name in _DOERS if self.is_seat(fields.get(name), name)), None)
        if self.term(event["type"]):
            return self.move(event)  # Only English makes a sentence of a name, a verb and the rest.
        if doer and isinstance(fields.get("verb"), str):
            verb = fields.pop("verb")
        elif doer and _PAST_TENSE.fullmatch(kind.partition(" ")[0]):
            verb = kind
        else:
            return self.move(event)
        name = self.names[fields.pop(doer)]
        return f"{name} {verb} {self.details(fields)}".strip()

    def sentence(self, event: Event, *, strict: bool = False) -> str:
        """What the event's own `sentence` method says, or else the general wording.

        If `strict`, no name is made up for a number that is no seat's.
        """
        if not has_sentence(type(event)):
            return self.event(as_plain_data(event))
        names = {HOST: self.names[HOST], **self.names} if strict else self.names
        said = event.sentence(names)  # type: ignore[attr-defined]
        if not isinstance(said, str):
            kind = type(event).__name__
            raise TypeError(f"{kind}.sentence must return text, not {type(said).__name__}.")
        if type(said) is Text:
            return READER.get().sentence(said)
        return str(said)  # Even Markup becomes text, since users' names are in it.

    def has_parts(self, value: object) -> bool:
        """Whether a value is shown part by part, having no name that says it all."""
        return is_compound(value) and self.name_of(value) is None

    def is_seat(self, value: object, field: object) -> TypeGuard[int]:
        return type(value) is int and value in self.names and bool(_SEAT.fullmatch(str(field)))


def has_sentence(kind: type) -> bool:
    """A field that is called `sentence` does not count."""
    return issubclass(kind, Event) and callable(getattr(kind, "sentence", None))


def _fields_of(message: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in message.items() if name != "type"}


def is_drawing(value: Any) -> bool:
    """Whether a value is the JSON form of a `Drawing`."""
    if not isinstance(value, dict) or value.keys() != {"strokes"}:
        return False
    try:
        msgspec.convert(value, Drawing)
    except msgspec.ValidationError:
        return False
    return True


def is_compound(value: object) -> bool:
    return isinstance(value, dict | list | tuple)


def _is_duration(value: object) -> bool:
    return isinstance(value, str) and bool(_DURATION.fullmatch(value))
