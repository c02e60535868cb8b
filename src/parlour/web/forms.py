"""Reads a board's form as a move."""

from typing import Any

from parlour.engine.game import Game
from parlour.engine.messages import type_among
from parlour.fields import read_fields
from parlour.web import bodies
from parlour.web.page_request import Form


def move_in(form: Form, game: Game[Any] | None) -> dict[str, Any]:
    """A button sends its move as JSON in `_move`. A form sends a `type` and its fields.

    Each `_subset` names a field whose items are ticked one by one.
    """
    move: dict[str, Any] = bodies.decode(form.get("_move") or "{}", dict[str, Any])
    move.setdefault("type", form.get("type"))
    subsets = {value for name, value in form if name == "_subset"}
    return read_fields(type_among(game.moves, move) if game else None, form, subsets) | move
