"""`move_button` and `move_form`: the controls with which a board sends moves."""

import zlib
from collections.abc import Callable, Mapping
from html.parser import HTMLParser
from typing import Any

import msgspec
from markupsafe import Markup

from parlour.offers import open_fields_of

_HIDDEN = Markup('<input type="hidden" name="{}" value="{}">')


class Controls:
    """Moves as ordinary forms, which work with or without the page's script."""

    def __init__(self, action: str, seq: int, legal: list[Any], choices: list[Any]) -> None:
        self._action, self._seq, self._legal, self._choices = action, seq, legal, choices
        self._id = f"moves-{zlib.crc32(action.encode()):x}"

    def shared_form(self) -> Markup:
        return self._form({"id": self._id, "hidden": True}, Markup())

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
            given = msgspec.json.decode(text).items()
            enabled = any(all(each.get(k) == v for k, v in given) for each in self._legal)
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
        return Markup("<button{}>{}</button>").format(_attributes(ours | attributes), content)

    def form(
        self,
        move_type: str,
        *,
        queue: bool = False,
        caller: Callable[[], str],
        **attributes: object,
    ) -> Markup:
        content = caller()
        hidden = [("type", move_type), *(("_subset", x) for x in self._ticked(move_type, content))]
        inputs = Markup("").join(_HIDDEN.format(*each) for each in hidden)
        return self._form({"data-queue": queue, **attributes}, inputs + content)

    def _ticked(self, move_type: str, content: str) -> list[str]:
        """The type's subsets, but for any that the form has a person type, with commas."""
        subsets = {
            name
            for choice in self._choices
            if choice["type"] == move_type
            for name, field in open_fields_of(choice).items()
            if "subset" in field
        }
        return sorted(subsets and subsets - _TextBoxes(content).names)

    def _form(self, attributes: dict[str, object], content: Markup) -> Markup:
        ours = {"method": "post", "action": self._action or None, "data-send": "move"}
        return Markup("<form{}>{}{}</form>").format(
            _attributes(ours | attributes), _HIDDEN.format("_seq", self._seq), content
        )


class _TextBoxes(HTMLParser):
    """Finds the names of the text boxes in some HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.names: set[str | None] = set()
        self.feed(str(html))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag in ("input", "textarea") and given.get("type", "text") == "text":
            self.names.add(given.get("name"))


def _attributes(attributes: Mapping[str, object]) -> Markup:
    return Markup("").join(
        Markup(' {}="{}"').format(
            name.rstrip("_").replace("_", "-"), "" if value is True else value
        )
        for name, value in attributes.items()
        if value is not None and value is not False
    )
