"""Gives the sentence for an event that reaches a board as JSON."""

from collections import deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
from msgspec import structs

from parlour.engine import Event, Game, StepUndone, Text, as_json, say, tag_of
from parlour.engine.tools import registry_of
from parlour.hall.errors import rules_failed
from parlour.wording import Wording, has_sentence

_AS_THEY_ARE = "{words}"
_MARKS: dict[str, Callable[[str], Text]] = {
    "timed_out": lambda said: Text("Out of time: {what}", what=said),
    "stand_in": lambda said: Text("By a stand-in: {what}", what=said),
}
"""How a sentence is marked when its move was made for the player."""


class Sentences:
    """`Sentences` words one game's events for its log."""

    def __init__(self, game: Game[Any], wording: Wording, forgiving: bool) -> None:
        self._game, self._wording, self._forgiving = game, wording, forgiving

    def of(self, event: Mapping[str, Any]) -> str:
        if event["type"] == "step_undone":
            return say(StepUndone(event["seat"], event["step"]).sentence(self._wording.names))
        for mark, marked in _MARKS.items():
            if event.get(mark) is True:
                said = self._of({name: value for name, value in event.items() if name != mark})
                return say(marked(said))
        return self._of(event)

    def _of(self, event: Mapping[str, Any]) -> str:
        """Returns the event's own sentence, or the general wording if it has none that fits."""
        for kind in _with_sentences(self._game).get(event["type"], ()):
            if (read := self._read_back(kind, event)) is not None:
                try:
                    return self._wording.sentence(read, strict=not self._forgiving)
                except Exception as error:
                    if not self._forgiving:
                        raise
                    rules_failed(f"{kind.__name__}.sentence of {self._game.name}", error)
        return self._wording.event(event)

    def _read_back(self, kind: type[Event], event: Mapping[str, Any]) -> Event | None:
        try:
            fields = [field for field in structs.fields(kind) if field.encode_name in event]
            return kind(**{x.name: self._read(x.type, event[x.encode_name]) for x in fields})
        except (TypeError, ValueError, NameError, msgspec.DecodeError):
            return None

    def _read(self, hint: Any, value: Any) -> Any:
        try:
            decoder = msgspec.json.Decoder(hint, dec_hook=self._rebuild)
        except TypeError:
            return value  # JSON cannot tell the members of this union apart.
        return decoder.decode(as_json(value))

    def _rebuild(self, hint: Any, value: Any) -> Any:
        """Rebuilds a value from the form that `for_display` gave it."""
        kind = get_origin(hint) or hint
        if kind is object:
            return value
        if kind is Text and isinstance(value, str):  # It has been translated already.
            return Text(_AS_THEY_ARE, words=value)
        if kind is Fraction:
            return Fraction(value).limit_denominator()
        if kind is deque:
            return deque(self._read((*get_args(hint), Any)[0], each) for each in value)
        classes = registry_of(self._game).classes
        if isinstance(value, str):  # An object with no attributes is shown as its class's name.
            kind, value = classes.get(value), {}
        if kind not in classes.values() or not isinstance(value, dict):
            raise ValueError
        thing, hints = object.__new__(kind), get_type_hints(kind)
        vars(thing).update({name: self._read(hints.get(name, Any), x) for name, x in value.items()})
        return thing


@lru_cache(maxsize=64)
def _with_sentences(game: Game[Any]) -> dict[str, list[type[Event]]]:
    """Returns the game's classes of event that have a sentence, by tag."""
    found: dict[str, list[type[Event]]] = {}
    for kind in filter(has_sentence, registry_of(game).classes.values()):
        found.setdefault(tag_of(kind), []).append(kind)
    return found
