"""Tells whether an old save still fits new types."""

import ast
from collections.abc import Iterable, Iterator

from parlour.engine.tools import Type, Types

_SCALARS = {"None", "bool", "int", "float", "str"}
_WIDER = {"bool": {"int", "float"}, "int": {"float"}}
_SEQUENCES = {"list", "tuple", "set", "frozenset"}


def type_changes(old: Types, new: Types, named: Iterable[str]) -> list[str]:
    """What stops old saves from loading. `named` are the classes that saves call by name."""
    comparison = _Comparison(old, new)
    problems = []
    for name in named:
        if name in new:
            comparison.pairs.append((name, name))
        else:
            problems.append(f"the class {name} is gone or renamed, and saves hold it by name")
    done = set()
    for pair in comparison.pairs:
        if pair not in done:
            done.add(pair)
            problems += comparison.of_classes(*pair)
    return problems


class _Comparison:
    def __init__(self, old: Types, new: Types) -> None:
        self.old, self.new = old, new
        self.pairs: list[tuple[str, str]] = []

    def of_classes(self, old_name: str, name: str) -> Iterator[str]:
        old, new = self.old.get(old_name, Type()), self.new[name]
        gone = [field for field in old.fields if field not in new.fields]
        added = [field for field in new.fields if field not in old.fields]
        if len(gone) == len(added) == 1 and old.fields[gone[0]] == new.fields[added[0]]:
            yield f"the field {name}.{gone[0]} seems to be renamed to {added[0]}"
        else:
            yield from (f"the field {name}.{field} is gone" for field in gone)
            needed = [field for field in added if field in new.required]
            yield from (f"the new field {name}.{field} has no default" for field in needed)
        for field, was in old.fields.items():
            if field in new.fields and not self.fits(_parse(was), _parse(new.fields[field])):
                yield f"the field {name}.{field} was {was}, and is now {new.fields[field]}"
        if old.row and not (new.row and self.fits(_parse(old.row), _parse(new.row))):
            yield f"{name} no longer holds a {old.row}"
        yield from (f"{name}.{each} is gone" for each in old.members if each not in new.members)

    def fits(self, old: ast.expr, new: ast.expr) -> bool:
        olds, news = _alternatives(old), _alternatives(new)
        by_name = _is_tagged(olds)
        if _is_tagged(news) != by_name and not _only_scalars(olds):
            return False
        return all(any(self.fits_one(one, other, by_name) for other in news) for one in olds)

    def fits_one(self, old: ast.expr, new: ast.expr, by_name: bool) -> bool:
        (was, old_parts), (now, new_parts) = _split(old), _split(new)
        if was in self.old and now in self.new and (was == now or not by_name):
            self.pairs.append((was, now))
            return True
        if was == "Literal":
            values = [ast.literal_eval(part) for part in old_parts]
            if now == "Literal":
                return set(values) <= {ast.literal_eval(part) for part in new_parts}
            return all(type(value).__name__ == now for value in values)
        if was != now and not (was in _SEQUENCES and now in _SEQUENCES and not by_name):
            return now in _WIDER.get(was, ()) or (now == "Any" and was in _SCALARS)
        if was == "dict":
            keys = {ast.unparse(parts[0]) for parts in (old_parts, new_parts)}
            if len(keys) > 1 and keys & {"int", "str"}:
                return False  # These keys are saved as a JSON object's names, and others in pairs.
        if now in _SEQUENCES and (now != "tuple" or ast.unparse(new).endswith("...]")):
            return all(self.fits(part, new_parts[0]) for part in old_parts)
        return (
            len(old_parts) == len(new_parts)
            and not ast.unparse(old).endswith("...]")
            and (was == now or now != "tuple")
            and all(map(self.fits, old_parts, new_parts))
        )


def _parse(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _alternatives(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [*_alternatives(node.left), *_alternatives(node.right)]
    return [node]


def _is_tagged(alternatives: list[ast.expr]) -> bool:
    """Whether the members of a union are saved with the names of their types."""
    others = [each for each in alternatives if _split(each)[0] != "None"]
    return len(others) > 1 and not _only_scalars(others)


def _only_scalars(alternatives: list[ast.expr]) -> bool:
    return {_split(each)[0] for each in alternatives} <= {*_SCALARS, "Literal"}


def _split(node: ast.expr) -> tuple[str, list[ast.expr]]:
    if not isinstance(node, ast.Subscript):
        return ast.unparse(node), []
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return ast.unparse(node.value), [part for part in parts if ast.unparse(part) != "..."]
