"""Reads what a game is declared and dealt with: its counts of seats, its options and its house."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from parlour.engine.play.display import for_display
from parlour.engine.rules.errors import IllegalMove, InvalidSetup
from parlour.engine.rules.text import Text, as_text


def why_not_seats(title: str, allowed: range, given: object) -> Text:
    least, most = allowed[0], allowed[-1]
    values = {"game": as_text(title), "given": f"{given}"}
    if least == most:
        return Text.plural(
            "{game} is for {n} player, not {given}.",
            "{game} is for {n} players, not {given}.",
            most,
            **values,
        )
    return Text(
        "{game} is for {least} to {most} players, not {given}.", least=least, most=most, **values
    )


def seat_counts(seats: int | range | tuple[int, int]) -> range:
    if isinstance(seats, int):
        seats = (seats, seats)
    counts = seats if isinstance(seats, range) else range(seats[0], seats[-1] + 1)
    if not counts or counts[0] < 0:
        raise ValueError("`seats` is a number, or the least and the most, as in (2, 4).")
    return counts


def read_as(kind: type | None, given: object, what: str) -> Any:
    if kind is None:
        if given:
            raise InvalidSetup(f"bad_{what}", f"This game takes no {what}.")
        return None
    if isinstance(given, Mapping) and issubclass(kind, msgspec.Struct):
        for name in given.keys() - set(kind.__struct_encode_fields__):
            raise InvalidSetup(f"bad_{what}", f"There is no {name!r} among this game's {what}.")
    try:
        given = {} if given is None else given
        plain = msgspec.to_builtins(given, enc_hook=for_display, str_keys=True)
        return msgspec.convert(plain, kind, str_keys=True)
    except IllegalMove as refusal:
        raise InvalidSetup(refusal.code, refusal.message) from None
    except (msgspec.ValidationError, TypeError) as error:
        field = re.search(r"`\$\.(\w+)|required field `(\w+)", str(error))
        name = (field[1] or field[2]) if field else what
        problem = str(error).partition(" - at ")[0]
        if what == "house" and not problem.startswith(("Expected", "Object missing")):
            problem = "it is not among the allowed values"  # The message would quote a secret.
        raise InvalidSetup(
            f"bad_{name}", Text("The {option} will not do: {why}.", option=name, why=problem)
        ) from None
