"""Reads JSON from a text editor, and names the place of each usual slip."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from parlour import Text, decode_text
from parlour.puzzles.errors import Fault, InvalidScenario
from parlour.puzzles.shapes import path_to, quoted

MAX_SCENARIO_BYTES = 256 * 1024
"""The most bytes that a scenario's JSON may have: 256 KiB."""
MAX_DEPTH = 8

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}:,]|[^\s"\[\]{}:,]+')

_PLAINER = {
    "Expecting ',' delimiter": Text("A comma or a closing bracket is missing before this."),
    "Expecting ':' delimiter": Text("A colon is missing before this."),
    "Expecting property name": Text("A field's name is expected here, between \" marks."),
    "Expecting value": Text('A value is expected here. Text goes between " marks.'),
    "Invalid control character": Text(
        'Text must end with " on this line. For a line break, write \\n.'
    ),
    "Unterminated string": Text('This text has no closing " mark.'),
    "Invalid \\": Text("To put a backslash in text, write two of them."),
    "Extra data": Text("The scenario has ended, but the file goes on."),
}


@dataclass
class _Level:
    """A `_Level` is an object or a list that the scan for slips is inside."""

    path: str
    is_object: bool
    index: int = 0
    key: str | None = None
    keys: set[str] = field(default_factory=set)

    @property
    def place(self) -> str:
        if not self.is_object:
            return f"{self.path}[{self.index}]"
        return self.path if self.key is None else path_to(self.path, self.key)


def parse(source: str | bytes) -> object:
    if len(source) > MAX_SCENARIO_BYTES or (
        isinstance(source, str) and len(source.encode(errors="replace")) > MAX_SCENARIO_BYTES
    ):
        raise InvalidScenario(
            Fault("$", Text("A scenario can be up to {most} KiB.", most=MAX_SCENARIO_BYTES // 1024))
        )
    try:
        text = source if isinstance(source, str) else decode_text(source).text
    except ValueError as error:
        raise InvalidScenario(Fault("$", error.args[0])) from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InvalidScenario(Fault("$", Text("The file is empty.")))
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise InvalidScenario(
            Fault("$", Text("This is a word processor's file. Save it as plain text."))
        )

    # Before the parser, which recurses, and which keeps the last of a repeated key in silence.
    slip = next(_slips(text), None)
    try:
        value = json.loads(text if slip is None else text[: slip[0]])
    except json.JSONDecodeError as error:
        if slip is None or error.pos < slip[0]:
            slip = error.pos, "$", _explain(error)
    except ValueError:
        raise InvalidScenario(Fault("$", Text("A number in the file is far too long."))) from None
    if slip is None:
        return value
    position, path, problem = slip
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    message = Text(
        "Line {line}, column {column}: {problem}", line=line, column=column, problem=problem
    )
    raise InvalidScenario(Fault(path, message))


def _slips(text: str) -> Iterator[tuple[int, str, str]]:
    levels: list[_Level] = []
    previous, previous_at = "", 0
    for found in _TOKEN.finditer(text):
        token, at = found[0], found.start()
        if token in ("{", "["):
            path = levels[-1].place if levels else "$"
            if len(levels) == MAX_DEPTH:
                problem = Text("A scenario can be nested up to {most} levels deep.", most=MAX_DEPTH)
                yield at, path, problem
            levels.append(_Level(path, token == "{"))
        elif not levels:
            return
        elif token in ("}", "]"):
            if previous == ",":
                problem = Text("Remove this trailing comma before {mark}.", mark=token)
                yield previous_at, levels[-1].path, problem
            levels.pop()
        elif token == ",":
            levels[-1].index += 1
            levels[-1].key = None
        elif token == ":" and levels[-1].is_object:
            level = levels[-1]
            try:
                level.key = str(json.loads(previous))
            except ValueError:
                return  # The parser will stop here too, and say why.
            if level.key in level.keys:
                problem = Text("The key {key} is repeated.", key=quoted(level.key))
                yield previous_at, level.place, problem
            level.keys.add(level.key)
        previous, previous_at = token, at


def _explain(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if not rest:
        return Text("The file ends too soon. A closing {brace} or ] is missing.", brace="}")
    if rest.startswith(("//", "/*", "#")):
        return Text("JSON has no comments. Remove this one.")
    if rest.startswith("```"):
        return Text("Remove the lines of ``` around the scenario.")
    if rest[0] in "“”„‘’'":
        return Text('Use straight double quotation marks (") in place of {mark}.', mark=rest[0])
    if rest[0].isspace() and not rest[0].isascii():
        return Text("This is a special kind of space. Type an ordinary one in its place.")
    if rest[0] == "\t":
        return Text("Text cannot hold a tab. Write \\t, or use spaces.")
    plainer = (words for start, words in _PLAINER.items() if error.msg.startswith(start))
    return next(plainer, f"{error.msg}.")
