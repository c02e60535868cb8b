"""Compares values with the bounds on their types, and words every fault for a non-programmer.

The same annotations make the JSON Schema. msgspec would check them too, but it stops at the first
fault, speaks of Python's types, and does not look at a Struct that was built in Python.
"""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from heapq import nsmallest
from itertools import islice
from typing import Any

from msgspec import Struct, inspect, structs

from parlour import Text
from parlour.puzzles.errors import Fault

MAX_FAULTS = 50
KEEP_PUNCTUATION = '"normalize": {"keep_punctuation": true}'

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_type_info = cache(inspect.type_info)


def is_unicode(text: str) -> bool:
    return not _HALF_A_CHARACTER.search(text)


def quoted(text: object) -> str:
    """Returns someone's text in quotes, short and safe to print."""
    shown = "".join(each if each.isprintable() else "?" for each in str(text)[:65])
    return f'"{shown}"' if len(shown) <= 64 else f'"{shown[:64]}..."'


def path_to(path: str, key: object) -> str:
    plain = isinstance(key, str) and re.fullmatch(r"[A-Za-z_$][\w$]{0,63}", key, re.ASCII)
    return f"{path}.{key}" if plain else f"{path}[{quoted(key)}]"


def suggestion(word: object, known: list[str]) -> str:
    typed = str(word)[:64].lower()
    # Comparing long words is slow, so only those with much the same letters are compared.
    letters = set(typed)
    likely = nsmallest(5, known, key=lambda each: (len(letters ^ set(each)), each[:3] != typed[:3]))
    close = get_close_matches(typed, likely, 1)
    return Text('Did you mean "{word}"?', word=close[0]) if close else ""


def shape_faults(value: object, kind: Any, path: str = "$", *, built: bool) -> list[Fault]:
    """Returns where a value breaks its type. With `built`, objects are Structs and not dicts."""
    return list(islice(_faults(value, _type_info(kind), path, built), MAX_FAULTS))


def _faults(value: Any, kind: inspect.Type, path: str, built: bool) -> Iterator[Fault]:
    match kind:
        case inspect.Metadata():
            yield from _faults(value, kind.type, path, built)
        case inspect.UnionType() if value is not None:
            yield from _faults(value, kind.types[0], path, built)
        case inspect.StructType() if built and not isinstance(value, kind.cls):
            yield Fault(path, f"This must be a {kind.cls.__name__}.")
        case inspect.StructType() if built or isinstance(value, Mapping):
            yield from _field_faults(value, kind, path, built)
        case inspect.DictType() if isinstance(value, Mapping):
            if problem := _count_problem(len(value), kind.min_length, kind.max_length):
                yield Fault(path, problem)
                return
            for key, item in value.items():
                yield from _faults(key, kind.key_type, path_to(path, key), built)
                yield from _faults(item, kind.value_type, path_to(path, key), built)
        case inspect.StructType() | inspect.DictType():
            yield Fault(
                path,
                Text(
                    "This must be an object, written between {left} and {right}.",
                    left="{",
                    right="}",
                ),
            )
        case inspect.VarTupleType() if isinstance(value, list | tuple):
            if problem := _count_problem(len(value), kind.min_length, kind.max_length):
                yield Fault(path, problem)
                return
            for index, item in enumerate(value):
                yield from _faults(item, kind.item_type, f"{path}[{index}]", built)
        case inspect.VarTupleType():
            yield Fault(path, Text("This must be a list, written between [ and ]."))
        case _:
            if problem := _scalar_problem(value, kind):
                yield Fault(path, problem)


def _field_faults(value: Any, kind: inspect.StructType, path: str, built: bool) -> Iterator[Fault]:
    # A function has no JSON form, so a file cannot name such a field.
    fields = {
        field.name if built else field.encode_name: field
        for field in kind.fields
        if built or not _is_function(field.type)
    }
    given = structs.asdict(value) if isinstance(value, Struct) else value
    for name, item in given.items():
        if name in fields:
            yield from _faults(item, fields[name].type, path_to(path, name), built)
        else:
            advice = suggestion(name, list(fields)) or Text(
                "The fields here are {names}.", names=", ".join(fields)
            )
            problem = Text("There is no field {name}. {advice}", name=quoted(name), advice=advice)
            yield Fault(path_to(path, name), problem)
    for name, field in fields.items():
        if field.required and name not in given:
            yield Fault(path, Text('The field "{name}" is missing.', name=name))


def _is_function(kind: inspect.Type) -> bool:
    return isinstance(kind, inspect.UnionType) and isinstance(kind.types[0], inspect.CustomType)


def _scalar_problem(value: object, kind: inspect.Type) -> str | None:
    match kind:
        case inspect.StrType():
            return _text_problem(value, kind)
        case inspect.BoolType() if not isinstance(value, bool):
            return Text("This must be true or false, without quotation marks.")
        case inspect.IntType(ge=int(least), le=int(most)):
            if type(value) is not int:
                return Text(
                    "This must be a whole number, without quotation marks or a decimal point."
                )
            if not least <= value <= most:
                if least == most:
                    return Text("This must be {number}.", number=least)
                return Text("This must be from {least} to {most:,}.", least=least, most=most)
        case inspect.CustomType() if not callable(value):
            return "This must be a function."
    return None


def _text_problem(value: object, kind: inspect.StrType) -> str | None:
    if not isinstance(value, str):
        return Text('This must be text, written between quotation marks, as in "1907".')
    if problem := _count_problem(len(value), kind.min_length, kind.max_length, of_text=True):
        return problem
    if kind.min_length and value.isspace():
        return Text("This cannot be blank.")
    if not is_unicode(value):
        return Text("This holds half of a character, so it is not valid Unicode.")
    if kind.pattern and not re.fullmatch(kind.pattern, value):
        return Text(
            "{text} is not an id. Use a-z and 0-9, start with a letter, "
            "and put - or _ only inside.",
            text=quoted(value),
        )
    return None


def _count_problem(
    count: int, least: int | None, most: int | None, *, of_text: bool = False
) -> str | None:
    if least and count < least:
        return Text("This cannot be empty.")
    if most is not None and count > most:
        if of_text:
            return Text(
                "This has {count:,} characters, and the most is {most:,}.", count=count, most=most
            )
        return Text("This has {count:,} entries, and the most is {most:,}.", count=count, most=most)
    return None
