"""`move_button` and `move_form`: the controls with which a board sends moves."""

import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from html.parser import HTMLParser
from typing import Any

import msgspec
from markupsafe import Markup, escape

from parlour.engine import Amounts, Subset, domains_in
from parlour.offers import OpenMove
from parlour.web.drawing.parts import escaped

_LONGEST_REMEMBERED = 200


class Controls:
    """`Controls` draws moves as ordinary forms, which work with or without the page's script."""

    def __init__(
        self, action: str, seq: int, legal: list[Any], choices: list[Any], name: str = "moves"
    ) -> None:
        self._legal, self._choices = legal, choices
        self._sending, self._written, self._id = _for_forms(action, name)
        self._seq = f'<input type="hidden" name="_seq" value="{escaped(seq)}">'

    def shared_form(self) -> str:
        return f'<form{self._written} id="{self._id}" hidden="">{self._seq}</form>'

    def button(
        self,
        move: Mapping[str, Any],
        label: object = "",
        *,
        enabled: bool | None = None,
        key: str | None = None,
        why: str | None = None,
        queue: bool = False,
        caller: Callable[[], str] | None = None,
        **attributes: object,
    ) -> Markup:
        text = msgspec.json.encode(move)
        if enabled is None:
            enabled = bool(self._legal) and self._is_legal(msgspec.json.decode(text))
        ours = {
            "form": self._id,
            "name": "_move",
            "value": text.decode(),
            # Not `disabled`, which would drop the keyboard's focus and hide the reason.
            "aria-disabled": None if enabled else "true",
            "data-why": None if enabled else why,
            "data-key": key,
            "data-queue": queue,
        }
        content = caller() if caller else label
        return Markup(f"<button{_attributes(ours | attributes)}>{escaped(content)}</button>")

    def _is_legal(self, move: dict[str, Any]) -> bool:
        """Whether some legal move has all of this one's values. This one may leave fields out."""
        if move in self._legal:
            return True
        alike = self._legal
        for name, value in move.items():
            alike = [each for each in alike if each.get(name) == value]
        return bool(alike)

    def form(
        self,
        move_type: str,
        *,
        queue: bool = False,
        hand_in: bool | None = None,
        caller: Callable[[], str] = str,
        **attributes: object,
    ) -> Markup:
        content, inputs = caller(), _hidden("type", move_type)
        for name in self._ticked(move_type, content) if self._choices else ():
            inputs += _hidden("_subset", name)
        if queue:
            attributes = {"data-queue": queue, **attributes}
        if hand_in is not None:
            attributes = {"data-hand-in": "yes" if hand_in else "no", **attributes}
        if attributes.keys().isdisjoint(self._sending):
            written = self._written + _attributes(attributes)
        else:
            written = _attributes(self._sending | attributes)
        return Markup(f"<form{written}>{self._seq}{inputs}{escaped(content)}</form>")

    def _ticked(self, move_type: str, content: str) -> list[str]:
        """Returns the move's subset fields, but for those that the form has a text box for."""
        subsets = {
            name
            for choice in self._choices
            if choice["type"] == move_type
            for name, domain in domains_in(choice).items()
            if isinstance(domain, Subset)
        }
        return sorted(subsets and subsets - _TextBoxes(content).names)


def question_in(move: OpenMove) -> dict[str, Any]:
    """Returns what a form for this move asks. While that stays the same, so do its answers.

    The limits of amounts are left out, since another seat's move may change them at any moment.
    """
    return move.described | {x.name: None for x, each in move.open if isinstance(each, Amounts)}


class _TextBoxes(HTMLParser):
    """This parser finds the names of the text boxes in some HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.names: set[str | None] = set()
        self.feed(str(html))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag in ("input", "textarea") and given.get("type", "text") == "text":
            self.names.add(given.get("name"))


@lru_cache(1024)
def _for_forms(action: str, name: str) -> tuple[dict[str, object], str, str]:
    """Gives every form's attributes, the same as HTML, and the id of the buttons' shared form."""
    sending: dict[str, object] = {"method": "post", "action": action or None, "data-send": "move"}
    return sending, _attributes(sending), f"{name}-{zlib.crc32(action.encode()):x}"


@lru_cache(1024)
def _hidden(name: str, value: str) -> str:
    return f'<input type="hidden" name="{name}" value="{escape(value)}">'


def _attributes(attributes: Mapping[str, object]) -> str:
    html = ""
    for name, value in attributes.items():
        if value is True:
            html += _remembered_attribute(name, "")
        elif type(value) is str and len(value) < _LONGEST_REMEMBERED:
            html += _remembered_attribute(name, value)
        elif value is not None and value is not False:
            html += _attribute(name, value)
    return html


def _attribute(name: str, value: object) -> str:
    return f' {escaped(name.rstrip("_").replace("_", "-"))}="{escaped(value)}"'


_remembered_attribute = lru_cache(4096)(_attribute)
