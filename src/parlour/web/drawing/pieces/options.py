"""The arguments that every piece takes: its move, its size and its attributes."""

import re
from collections.abc import Mapping
from typing import Any

from jinja2 import Undefined
from jinja2.runtime import Macro
from markupsafe import Markup, escape

from parlour.engine import look_up
from parlour.web.drawing.pieces.blanks import filled, tells
from parlour.web.drawing.pieces.scene import scene
from parlour.web.drawing.pieces.values import list_of, refuse
from parlour.wording import translated, words

_OF_A_MOVE = ("move", "selected", "enabled", "why", "queue", "key")
_ATTRIBUTE = re.compile(r"id|class|title|(data|aria)_\w+", re.ASCII)
_SIZES = ("small", "medium", "large")


class Piece:
    """A `Piece` holds the common arguments of one macro's call. With `moves` it can be a button."""

    def __init__(self, kind: str, given: Mapping[str, Any], *, moves: bool = True) -> None:
        # `move={...} if asked` is undefined the rest of the time.
        options = {name: each for name, each in given.items() if not isinstance(each, Undefined)}
        self._kind = kind
        self._button = {x: options.pop(x) for x in _OF_A_MOVE if moves and x in options}
        self._move = self._button.pop("move", None)
        self._selected = self._button.pop("selected", None)
        size = options.pop("size", None)
        if size is not None and size not in _SIZES:
            refuse(f"A piece's size is one of {', '.join(_SIZES)}, not {size!r}.")
        if self._move is not None:
            _check_move(self._move)
        for name in options:
            # A misspelt `face_down` must not become an attribute, and leave the card face up.
            if not _ATTRIBUTE.fullmatch(name):
                refuse(f"{kind}() takes no argument {name!r}.")
        self._attributes = options | {"data_parlour_size": size}

    def attributes(self, **ours: object) -> Markup:
        every = ours | self._attributes
        style = self._kind.replace("_", "-")
        every["class"] = f"parlour-piece parlour-{style} {every.get('class', '')}".strip()
        return _written(every)

    @property
    def selected(self) -> list[Any]:
        return _chosen(self._selected)

    @property
    def why(self) -> str | None:
        return self._button.get("why")

    def legal_buttons(self, moves: Mapping[str, Any], item: Any) -> list[Markup]:
        """Draws a button for each move that is legal with this `ITEM`. `moves` go by their text."""
        if "key" in self._button:
            refuse(f"{self._kind}() has many buttons, so it takes no key.")
        if not isinstance(moves, Mapping):
            refuse(f"moves must be a dict from each button's text to its move, not {moves!r}.")
        board, buttons = scene(), []
        own = {} if self._move is None else {translated(words(self._move["type"])): self._move}
        is_enabled = self._button.get("enabled")
        for text, blank in () if board.seat is None else {**own, **moves}.items():
            _check_move(blank)
            move = filled(blank, {"ITEM": item})
            if board.allows(move) if is_enabled is None else is_enabled:
                options = {"enabled": True, "queue": self._button.get("queue", False)}
                options["class"] = "button primary"
                buttons.append(Markup(board.context["move_button"](move, text, **options)))
        return buttons

    def turned_down(self, cards: list[Any]) -> list[None]:
        """Returns a back for each card. It refuses a move that would name one of them."""
        if tells(self._move, cards):
            refuse("A face-down card's move would give it away. Name it by its place, or INDEX.")
        return [None] * len(cards)

    def back(self, card: Any) -> Markup:
        """Draws one card face down, without any attribute that might give the card away."""
        if card is not None:
            self.turned_down([card])
            self._attributes = {"data_parlour_size": self._attributes["data_parlour_size"]}
        attributes = self.attributes(
            role="img", aria_label=look_up("Face down"), data_parlour_back=True
        )
        return self.alone(Markup("<span{}></span>").format(attributes))

    def alone(self, drawn: Markup) -> Markup:
        """Draws a single piece, inside a button if it has a move."""
        if self._move is None and not self._selected:
            return drawn
        return self._holder("parlour-holder", drawn, {}, bool(self._selected), {})

    def member(
        self, drawn: Markup, item: Any, index: int, place: tuple[int, int] | None = None
    ) -> Markup:
        """Draws one of several pieces, inside its button. A grid's cell has a `place`."""
        if "key" in self._button:
            refuse(f"{self._kind}() has many buttons, so it takes no key.")
        blanks, chosen = {"ITEM": item, "INDEX": index}, _chosen(self._selected)
        if place is None:
            # A number is always a place, though a die's item is a number too.
            itself = [*item] if isinstance(item, tuple) else item
            is_named = not isinstance(item, int | None) and itself in chosen
            return self._holder("parlour-holder", drawn, blanks, index in chosen or is_named, {})
        blanks |= {"ROW": place[0], "COLUMN": place[1]}
        is_selected = index in chosen or [*place] in chosen
        # Tab passes over a board's worth of dead cells. The arrow keys reach them.
        return self._holder("parlour-spot", drawn, blanks, is_selected, {"tabindex": -1})

    @staticmethod
    def block(caller: Macro, *values: object) -> Markup:
        """Draws a `{% call %}` block, passing it as many of the values as it asks for."""
        return Markup(caller(*values[: len(caller.arguments)]))

    def _holder(
        self,
        style: str,
        drawn: Markup,
        blanks: Mapping[str, Any],
        is_selected: bool,
        if_disabled: Mapping[str, object],
    ) -> Markup:
        ours = {"class": style, "data_parlour_selected": is_selected}
        if is_selected:
            drawn += Markup('<span class="visually-hidden">, {}</span>').format(look_up("selected"))
        board = scene()
        if self._move is None or board.seat is None:
            return Markup("<span{}>{}</span>").format(_written(ours), drawn)
        move, options = filled(self._move, blanks), dict(self._button)
        is_allowed = board.allows(move)
        if options.get("enabled") is None:
            options["enabled"] = is_allowed
        if not options["enabled"]:
            options |= if_disabled
            # Out of turn, the page gives the reason.
            if board.context["asked"] and not options.get("why"):
                options["why"] = look_up("You cannot choose that now.")
        return Markup(board.context["move_button"](move, drawn, **options, **ours))


def _check_move(move: Any) -> None:
    if not (isinstance(move, dict) and "type" in move):
        refuse(f'A move is written as {{"type": "play", ...}}, not {move!r}.')


def _chosen(selected: Any) -> list[Any]:
    """Returns the selected places and items, given a list, one alone, or a flag for each piece."""
    if selected is None:
        return []
    chosen = (
        [selected] if isinstance(selected, int | str | Mapping) else list_of(selected, "selected")
    )
    if all(type(each) is bool for each in chosen):
        return [index for index, flag in enumerate(chosen) if flag]
    return [[*each] if isinstance(each, tuple) else each for each in chosen]


def _written(attributes: Mapping[str, object]) -> Markup:
    return Markup(
        "".join(
            f' {name.replace("_", "-")}="{"" if value is True else escape(value)}"'
            for name, value in attributes.items()
            if value is not None and value is not False and not isinstance(value, Undefined)
        )
    )
