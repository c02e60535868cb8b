"""Turns the type of a move or of options into questions, and a person's answers into data."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct, inspect

from parlour.engine import Drawing, Text
from parlour.wording import translated, words


class Field(Struct, frozen=True):
    name: str
    label: str
    kind: Literal["text", "integer", "number", "flag", "choice", "drawing", "json"]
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

    def complaint(self, value: Any) -> str:
        """Why a number that was read will not do, in a person's words, or else nothing."""
        if self.kind not in ("integer", "number") or self.many or value is None:
            return ""
        label = translated(self.label)
        if type(value) not in (int, float):
            if self.kind == "integer":
                return Text("{label} must be a whole number.", label=label)
            return Text("{label} must be a number.", label=label)
        if self.least is not None and value < self.least:
            return Text("{label} must be at least {least:,}.", label=label, least=self.least)
        if self.most is not None and value > self.most:
            return Text("{label} must be at most {most:,}.", label=label, most=self.most)
        return ""

    def label_in(self, tag: str) -> str:
        """Its label where it stands for a whole move. "To" alone would say nothing."""
        return words(f"{tag} {self.label}") if len(self.label) <= 3 else self.label

    def item_text(self, item: Any) -> str:
        """What a tick box sends for one item of a subset."""
        is_plain = self.kind in ("text", "choice")
        return str(item) if is_plain else msgspec.json.encode(item).decode()

    def read_item(self, text: str) -> Any:
        """The reverse of `item_text`."""
        if self.kind == "text":
            return text.replace("\r\n", "\n")  # As a browser sends a line's end.
        if self.kind == "choice":
            return next((each for each in self.choices if str(each) == text), text)
        return self._read_one(text) if self.kind == "flag" else _json_or_text(text)

    def _read_one(self, text: str) -> Any:
        if self.kind == "text":
            return None if self.nullable and not text else text
        if self.nullable and not text.strip():
            return None
        if self.kind == "choice":
            return next((each for each in self.choices if str(each) == text.strip()), text)
        if self.kind == "flag":
            return text.strip().lower() in ("on", "true", "yes", "y", "1")
        return _integer_or_text(text) if self.kind == "integer" else _json_or_text(text)


def _json_or_text(text: str) -> Any:
    try:
        return msgspec.json.decode(text.encode())
    except (ValueError, RecursionError):
        return text


def _integer_or_text(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        pass
    try:
        number = float(text)  # A browser takes 1e2 for a number, and sends a billion as 1e+9.
    except ValueError:
        return text
    return int(number) if number.is_integer() else text


@lru_cache(maxsize=256)
def fields_of(kind: type | None) -> list[Field]:
    if kind is None:
        return []
    hints = get_type_hints(kind)
    fields = getattr(inspect.type_info(kind), "fields", ())
    return [_describe(field, hints.get(field.name)) for field in fields]


def read_fields(
    kind: type | None, answers: Iterable[tuple[str, str]], subsets: Container[str] = ()
) -> dict[str, Any]:
    """The JSON form of the answers. Names that the type lacks are left out.

    For the fields in `subsets`, each answer is one whole item, and no answer is an empty list.
    """
    given: dict[str, list[str]] = {}
    for name, text in answers:
        given.setdefault(name, []).append(text)
    read = {}
    for field in fields_of(kind):
        texts = given.get(field.name, [])
        may_be_blank = field.required or field.nullable or field.many or field.kind == "text"
        if field.name in subsets:
            read[field.name] = [field.read_item(text) for text in texts]
        elif any(texts) or (texts and may_be_blank):
            read[field.name] = field.read(texts)
        elif field.many and field.required:
            read[field.name] = []  # A form sends nothing if no box is ticked.
    return read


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
        "drawing" if getattr(info, "cls", None) is Drawing else _KINDS.get(type(info), "json"),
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
