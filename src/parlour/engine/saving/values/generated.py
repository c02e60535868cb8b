"""Writes a Struct's `verify`, `copy` and `dump` as Python, since each runs on every move."""

import keyword
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import force_setattr

from parlour.engine.saving.values.shape import Misfit, Shape, remember_fit


def methods_of(
    shape: Shape, kind: type[Struct], fields: list[tuple[str, Shape]]
) -> dict[str, Callable[..., Any]]:
    writer = _Writer(shape, kind, fields)
    dumps = [*writer.dump("dump("), *writer.dump("dump_tagged(tag, ", "'$type': tag,")]
    source = "\n".join([*writer.verify(), *writer.copy(), *dumps])
    exec(compile(source, f"<shape of {shape.label}>", "exec"), writer.scope)
    return {name: writer.scope[name] for name in ("verify", "copy", "dump", "dump_tagged")}


class _Writer:
    def __init__(self, shape: Shape, kind: type[Struct], fields: list[tuple[str, Shape]]) -> None:
        self.shape, self.kind, self.fields = shape, kind, fields
        self.scope: dict[str, Any] = {
            "shape": shape,
            "kind": kind,
            "known_to_fit": shape.known_to_fit,
            "Misfit": Misfit,
            "remember_fit": remember_fit,
            "force_setattr": force_setattr,
        }

    def name(self, thing: object) -> str:
        name = f"_{len(self.scope)}"
        self.scope[name] = thing
        return name

    def verify(self) -> list[str]:
        lines = [
            "def verify(value, walk):",
            "    if type(value) is not kind: raise shape.wrong_type(value)",
        ]
        if self.shape.frozen:
            lines.append("    if id(value) in known_to_fit: return")
        else:
            lines.append("    if (key := id(value)) in walk.seen: return")
            lines.append("    walk.seen[key] = None")
        for name, shape in self.fields:
            lines += [
                f"    field = {_read(name)}",
                f"    if not ({shape.quick_test('field', self.name)}):",
                f"        try: {self.name(shape)}.verify(field, walk)",
                f"        except Misfit as misfit: raise misfit.within({'.' + name!r}) from None",
            ]
        if self.shape.frozen:
            lines.append(f"    remember_fit(shape, value, {len(self.fields)})")
        return lines

    def copy(self) -> list[str]:
        if self.shape.frozen:
            return ["def copy(value, memo): return value"]
        kind = self.kind
        guarded = kind.__struct_config__.frozen or kind.__setattr__ is not Struct.__setattr__
        lines = [
            "def copy(value, memo):",
            "    key = id(value)",
            "    if key in memo: return memo[key]",
            "    twin = memo[key] = value.__copy__()",
        ]
        for name, shape in self.fields:
            if not shape.frozen:
                copied = shape.copying("field", self.name)
                lines.append(f"    field = {_read(name)}")
                if guarded or not _is_spellable(name):
                    lines.append(f"    force_setattr(twin, {name!r}, {copied})")
                else:
                    lines.append(f"    twin.{name} = {copied}")
        return [*lines, "    return twin"]

    def dump(self, opening: str, first_entry: str = "") -> list[str]:
        lines = [f"def {opening}value, path, walk):"]
        if not self.shape.frozen:
            lines.append("    first = walk.seen.setdefault(id(value), path)")
            lines.append("    if first is not path: return {'$ref': first}")
        lines.append("    return {" + first_entry)
        for name, shape in self.fields:
            node = _read(name)
            if not shape.plain:
                node = f"{self.name(shape)}.dump({node}, path + ({name!r},), walk)"
            lines.append(f"        {name!r}: {node},")
        return [*lines, "    }"]


def _read(field: str) -> str:
    return f"value.{field}" if _is_spellable(field) else f"getattr(value, {field!r})"


def _is_spellable(field: str) -> bool:
    """In source, Python would respell some letters."""
    return field.isascii() and not keyword.iskeyword(field)
