"""Turns the type of a move or of options into questions, and a person's answers into data."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct, inspect


class Field(Struct, frozen=True):
    name: str
    label: str
    kind: Literal["text", "integer", "number", "flag", "choice", "json"]
    hint: str = ""
    required: bool = False
    nullable: bool = False
    many: bool = False
    default: Any = None
    choices: tuple[Any, ...] = ()
    least: float | None = None
    most: float | None = None

    def read(self, texts: list[str]) -> Any:
        """What cannot be read stays text, so that the type's own check names the field."""
        if not self.many:
            return self._read_one(texts[-1])
        if len(texts) == 1 and texts[0] not in map(str, self.choices):
            texts = texts[0].split("," if "," in texts[0] or self.kind == "text" else None)
        return [self._read_one(text.strip()) for text in texts if text.strip()]

    def _read_one(self, text: str) -> Any:
        if self.kind == "text":
            return None if self.nullable and not text else text
        if self.nullable and not text.strip():
            return None
        if self.kind == "choice":
            return next((each for each in self.choices if str(each) == text.strip()), text)
        if self.kind == "flag":
            return text.strip().lower() in ("on", "true", "yes", "y", "1")
        try:
            return int(text) if self.kind == "integer" else msgspec.json.decode(text.encode())
        except (ValueError, RecursionError):
            return text


@lru_cache(maxsize=256)
def fields_of(kind: type | None) -> list[Field]:
    if kind is None:
        return []
    hints = get_type_hints(kind)
    fields = getattr(inspect.type_info(kind), "fields", ())
    return [_describe(field, hints.get(field.name)) for field in fields]


def read_fields(kind: type | None, answers: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The JSON form of the answers. Names that the type lacks are left out."""
    given: dict[str, list[str]] = {}
    for name, text in answers:
        given.setdefault(name, []).append(text)
    for field in fields_of(kind):
        if field.many and field.required:
            given.setdefault(field.name, [""])  # A form sends nothing if no box is ticked.
    return {
        field.name: field.read(texts)
        for field in fields_of(kind)
        if (texts := given.get(field.name))
        and (any(texts) or field.required or field.nullable or field.many or field.kind == "text")
    }


def describe_move(move: dict[str, Any]) -> str:
    """A move's JSON form in words, such as "Take two: red"."""
    parts = [_spelt(value) for name, value in move.items() if name != "type"]
    said = "; ".join(part for part in parts if part)
    return words(move["type"]) + (f": {said}" if said else "")


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_spelt(each)}" for name, each in value.items() if _spelt(each))
    if isinstance(value, list | tuple):
        return ", ".join(map(_spelt, value))
    return "" if value is None else str(value)


def words(name: str) -> str:
    return str(name).replace("_", " ").capitalize()


_KINDS: dict[type, Any] = {
    inspect.StrType: "text",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "flag",
    inspect.LiteralType: "choice",
    inspect.EnumType: "choice",
}


def _describe(field: inspect.Field, hint: Any) -> Field:
    info, nullable, many = field.type, False, False
    schema: dict[str, Any] = {}
    while True:
        if isinstance(info, inspect.Metadata):
            schema = (info.extra_json_schema or {}) | schema
            info = info.type
        elif isinstance(info, inspect.UnionType) and info.includes_none and len(info.types) == 2:
            info = next(each for each in info.types if not isinstance(each, inspect.NoneType))
            nullable = True
        elif isinstance(info, inspect.CollectionType) and type(info.item_type) in _KINDS:
            info, many = info.item_type, True
        else:
            break
    choices: tuple[Any, ...] = ()
    if isinstance(info, inspect.LiteralType):
        choices = _literals_in(hint) or info.values
    elif isinstance(info, inspect.EnumType):
        choices = tuple(member.value for member in info.cls)
    least, most = getattr(info, "ge", None), getattr(info, "le", None)
    if isinstance(info, inspect.IntType):
        least = least if info.gt is None else info.gt + 1
        most = most if info.lt is None else info.lt - 1
    return Field(
        field.encode_name,
        schema.get("title") or words(field.name),
        _KINDS.get(type(info), "json"),
        schema.get("description", ""),
        field.required,
        nullable,
        many,
        None if field.default is msgspec.NODEFAULT else msgspec.to_builtins(field.default),
        choices,
        least,
        most,
    )


def _literals_in(hint: Any) -> tuple[Any, ...]:
    """In the author's order, which msgspec does not keep."""
    if get_origin(hint) is Literal:
        return get_args(hint)
    return tuple(value for inner in get_args(hint) for value in _literals_in(inner))
