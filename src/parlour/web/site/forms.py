"""Reads a board's form as a move, and the set-up form as a table's options."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import fields

from parlour.engine import Game, Text, type_among
from parlour.fields import Field, fields_of, read_fields
from parlour.hall.errors import Refused
from parlour.web.site.page_request import Form
from parlour.web.transport import bodies

T = TypeVar("T", bound=msgspec.Struct)
_AMOUNT = Field("amount", Text("Each amount"), "integer", least=0)


def move_in(form: Form, game: Game[Any] | None) -> dict[str, Any]:
    """A button sends its move as JSON in `_move`. A form sends a `type` and its fields.

    Each `_subset` names a field whose items are ticked one by one. Each `_amounts` names a dict
    whose numbers come one by one, as `give.wood`.
    """
    move: dict[str, Any] = bodies.decode(form.get("_move") or "{}", dict[str, Any])
    move.setdefault("type", form.get("type"))
    subsets = {value for name, value in form if name == "_subset"}
    kind = type_among(game.moves, move) if game else None
    typed = read_fields(kind, form, subsets)
    for field in fields_of(kind):
        if complaint := field.complaint(typed.get(field.name)):
            raise Refused(409, "unknown_move", complaint)
    amounts = {value for name, value in form if name == "_amounts"}
    counted = {x.name: _amounts_in(form, x.name) for x in fields_of(kind) if x.name in amounts}
    return typed | counted | move


def _amounts_in(form: Form, field: str) -> dict[str, Any]:
    """A box that was left blank counts as 0."""
    amounts = {}
    for name, text in form:
        if name.startswith(f"{field}."):
            key = name.removeprefix(f"{field}.")
            amounts[key] = _AMOUNT.read([text.strip() or "0"])
            if complaint := _AMOUNT.complaint(amounts[key]):
                raise Refused(409, "unknown_move", complaint)
    return amounts


def options_in(form: Form, game: Game[Any]) -> dict[str, Any]:
    """Where chips are staked, a number that was left blank does not stand for its default."""
    options = read_fields(game.options, form)
    for field in fields_of(game.options):
        is_blank = game.stake and not form.get(field.name, "unsent").strip()
        if complaint := field.complaint(options.get(field.name, "" if is_blank else None)):
            raise Refused(422, f"bad_{field.name}", complaint)
    return options


def fields_in(form: Form, kind: type[T]) -> T:
    """Reads a struct of plain fields. A page's own fields have an underscore before their names."""
    given: dict[str, object] = {}
    for field in fields(kind):
        if text := form.get(field.name) or form.get(f"_{field.name}"):
            given[field.name] = text == "yes" if field.type is bool else text
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise bodies.malformed(f"That form will not do: {error}.") from None
