"""Finds the words that can be translated, in Python, in templates and in scripts."""

import ast
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract

from parlour.engine import IllegalMove

_WORDS_AT = {
    "Text": 0,
    "look_up": 0,
    "require": 2,
    "Refused": 2,
    "IllegalMove": 1,
    "InvalidSetup": 1,
    **dict.fromkeys(("NotSignedIn", "Forbidden", "NotFound", "Conflict", "TooLarge"), 1),
    **dict.fromkeys(("Invalid", "TooOften", "TryLater"), 1),
    "malformed": 0,
}
"""By the name of a call, the argument that is words. A refusal's plain `str` is translated too."""
_NAMED_WORDS = {
    "Game": ("title", "blurb"),
    "Meta": ("title", "description"),
    "require": ("message",),
    "Refused": ("detail",),
}
_KEYWORDS = {
    "_": None,
    "gettext": None,
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
    "npgettext": ((1, "c"), 2, 3),
}
_OPTIONS = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false", "encoding": "utf-8"}
_OPTIONS |= {"parse_template_string": "true"}
_METHODS = {".html": "jinja2.ext:babel_extract", ".js": "javascript"}
SUFFIXES = (".py", *_METHODS)


class Found(NamedTuple):
    message: str | tuple[str, ...]
    """A plural is a pair."""
    context: str | None = None


def words_in(path: Path) -> Iterator[Found]:
    if path.suffix == ".py":
        calls = (x for x in ast.walk(ast.parse(path.read_bytes(), path)) if isinstance(x, ast.Call))
        for call in sorted(calls, key=lambda call: call.lineno):
            yield from _in_call(call)
        return
    source = io.BytesIO(path.read_bytes())
    for _, message, _, context in extract(_METHODS[path.suffix], source, _KEYWORDS, (), _OPTIONS):
        yield Found(message, context)


def _in_call(call: ast.Call) -> Iterator[Found]:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    if ast.unparse(call.func).endswith("Text.plural"):
        given = [*call.args, *(x.value for x in call.keywords if x.arg in ("one", "many"))]
        forms = [text for each in given[:2] for text in _literals(each)]
        yield from [Found(tuple(forms))] if len(forms) == 2 else []
        return
    given = call.args[_WORDS_AT[name] :][:1] if name in _WORDS_AT else []
    given += [each.value for each in call.keywords if each.arg in _NAMED_WORDS.get(name, ())]
    if not given and name in ("require", "IllegalMove"):  # Its sentence is made from its code.
        codes = call.args[_WORDS_AT[name] - 1 :][:1]
        yield from (Found(IllegalMove(code).message) for each in codes for code in _literals(each))
    yield from (Found(text) for each in given for text in _literals(each))


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    is_words = isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value
    return [node.value] if is_words else []  # type: ignore[attr-defined]
