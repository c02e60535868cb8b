"""Writes both clients' types for a match and its terms, from the features of a table.

`make clients` runs it. A field's docstring in its feature becomes its description in the clients.
"""

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from msgspec import NODEFAULT
from msgspec.structs import FieldInfo, fields

from parlour.engine import Result, Standing
from parlour.hall.features import ASKED, NewTable, ShownMatch

SOURCE = Path(__file__).parents[1] / "src/parlour"
PYTHON, TYPESCRIPT = SOURCE / "client/matches.py", SOURCE / "web/front_end/client.d.ts"

_PYTHON_HEAD = '''\
"""A match as the server sends it, and the terms of a new one. `make clients` writes this file."""

from datetime import datetime
from typing import Any, Literal, TypedDict

from msgspec import Struct

from parlour.engine import Result, Standing
'''
_MY_TURN = '''
    @property
    def my_turn(self) -> bool:
        """Whether your seat is being asked for a move."""
        return any(each.seat == self.seat for each in self.waiting)'''

_BEGIN, _END = "// `make clients` writes from here.\n", "// `make clients` writes until here.\n"
_PLAIN = {int: "number", float: "number", str: "string", bool: "boolean", datetime: "Time"}
# These fields hold a game's own JSON, so their types follow the game `G`.
_OF_THE_GAME = {
    "Match.game": 'game: G["name"]',
    "Match.status": "status: Status",
    "Match.view": 'view: G["view"] | null',
    "Match.waiting": "waiting: Waiting<G>[]",
    "Match.legal": 'legal: G["move"][]',
    "Match.choices": 'choices: Choice<G["move"]>[]',
    "Match.events": 'events: G["event"][]',
    "Match.options": 'options?: G["options"]',
    "Match.host_moves": 'host_moves?: G["move"][]',
    "Match.host_choices": 'host_choices?: Choice<G["move"]>[]',
    "Waiting.moves": 'moves?: G["move"]["type"][]',
    "Terms.options": 'options?: G["options"]',
}


def described(struct: type) -> dict[str, str]:
    """Gives the docstring of each field. Python drops these, so they are read from the source."""
    found = {}
    for part in getattr(struct, "parts", [struct]):
        body = ast.parse(inspect.getsource(part)).body[0].body
        for field, after in pairwise(body):
            if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                found.setdefault(field.target.id, after.value.value)
    return found


def structs_in(kind: Any) -> Iterator[type]:
    """Gives the structs of which a type is made, each after those that it holds."""
    is_a_struct = hasattr(kind, "__struct_fields__")
    for inner in [each.type for each in fields(kind)] if is_a_struct else get_args(kind):
        yield from structs_in(inner)
    if is_a_struct:
        yield kind


def _either(kind: Any, spell: Callable[[Any], str]) -> str | None:
    is_a_union = get_origin(kind) in (Union, UnionType)
    return " | ".join(dict.fromkeys(map(spell, get_args(kind)))) if is_a_union else None


def in_python(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "str"  # So that a later server may add a word.
    if either := _either(kind, in_python):
        return either
    inner = ", ".join(map(in_python, get_args(kind)))
    return "None" if kind is NoneType else kind.__name__ + (inner and f"[{inner}]")


def _python_field(field: FieldInfo) -> str:
    is_status = field.name == "status"
    kind = f"Literal{[*get_args(field.type)]}" if is_status else in_python(field.type)
    default = field.default_factory() if callable(field.default_factory) else field.default
    line = f"{field.name}: {kind}" + ("" if default is NODEFAULT else f" = {default!r}")
    return line.replace("'", '"')


def _python_class(head: str, summary: str, lines: dict[str, str], docs: dict[str, str]) -> str:
    body = "".join(f'\n    {line}\n    """{docs[name]}"""' for name, line in lines.items())
    return f'class {head}:\n    """{summary}"""\n{body}'


def python() -> str:
    classes = []
    for struct in dict.fromkeys(structs_in(ShownMatch)):
        if struct not in (Result, Standing):
            order = ", kw_only=True" if struct is ShownMatch else ""
            head = f"{struct.__name__}(Struct, frozen=True{order})"
            lines = {each.name: _python_field(each) for each in fields(struct)}
            classes.append(_python_class(head, struct.__doc__, lines, described(struct)))
    classes[-1] += "\n" + _MY_TURN
    # `Client.create` takes a time bank as a pair.
    asked = [each for each in fields(NewTable) if each.name in ASKED and each.name != "time_bank"]
    lines = {each.name: f"{each.name}: {in_python(each.type)}" for each in asked}
    head, summary = "NewTerms(TypedDict, total=False)", "These are keywords of `Client.create`."
    classes.append(_python_class(head, summary, lines, described(NewTable)))
    return "\n\n\n".join([_PYTHON_HEAD.strip(), *classes]) + "\n"


def in_typescript(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " | ".join(f'"{each}"' for each in get_args(kind))
    if get_origin(kind) is list:
        item = in_typescript(get_args(kind)[0])
        return f"({item})[]" if "|" in item else f"{item}[]"
    if get_origin(kind) is dict:
        return f"{{ [key: string]: {in_typescript(get_args(kind)[1])} }}"
    special = {NoneType: "null", Any: "any"}
    return _either(kind, in_typescript) or (_PLAIN | special).get(kind) or kind.__name__


def _interface(name: str, struct: type, without: str = "") -> str:
    docs, lines = described(struct), []
    for field in (each for each in fields(struct) if each.name != without):
        kind = in_typescript(field.type)
        # A field that has its default is left out, and so is never null.
        usual = f": {kind}" if field.required else f"?: {kind.removesuffix(' | null')}"
        lines += [f"  /** {docs[field.name]} */"] if field.name in docs else []
        lines.append(f"  {_OF_THE_GAME.get(f'{name}.{field.name}', field.name + usual)};")
    is_generic = any(each.startswith(f"{name}.") for each in _OF_THE_GAME)
    head = f"export interface {name}{'<G extends AnyGame = UntypedGame>' * is_generic} {{"
    return "\n".join([f"/** {struct.__doc__} */", head, *lines, "}\n"])


def typescript() -> str:
    structs = [each for each in dict.fromkeys(structs_in(ShownMatch)) if each is not Result]
    made = [_interface(each.__name__, each) for each in structs]
    block = "\n".join([_BEGIN, *made, _interface("Terms", NewTable, without="game"), _END])
    between = f"{re.escape(_BEGIN)}.*{re.escape(_END)}"
    return re.sub(between, lambda _: block, TYPESCRIPT.read_text("utf-8"), flags=re.DOTALL)


if __name__ == "__main__":
    for path, text in ((PYTHON, python()), (TYPESCRIPT, typescript())):
        path.write_text(text, "utf-8")
