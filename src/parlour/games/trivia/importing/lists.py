"""Takes apart a cell that holds several answers."""

import ast
import json
import re
import warnings
from contextlib import suppress

from parlour import Text
from parlour.plugin.content import Unfit

LONGEST_CELL = 5000

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_BRACKETED = re.compile(r"\[(.*)\]|\{(.*)\}|c?\((['\"].*)\)", re.DOTALL)
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")


def answers_in(cell: str, right: str, *, is_plural: bool) -> list[str]:
    """Splits a cell into answers. It splits at commas only in a list or under a plural heading."""
    cell = cell.strip()
    if len(cell) > LONGEST_CELL:
        return [cell]
    if (inside := _BRACKETED.fullmatch(cell)) and (is_plural or cell[0] != right.strip()[:1]):
        if (listed := _literal(cell, inside[inside.lastindex or 0])) is not None:
            return listed
        cell, is_plural = inside[inside.lastindex or 0], True
    for separator in ("\n", "|", ";", ", ", ",", " / ") if is_plural else ("|", ";"):
        if separator not in cell:
            continue
        if separator in right and not is_plural:
            break
        if separator in right.strip() or (separator == "," and _THOUSANDS.search(cell)):
            raise Unfit(
                Text(
                    '"{sign}" may be part of an answer; put | between the answers',
                    sign=separator.strip(),
                )
            )
        return [each for each in cell.split(separator) if each.strip()]
    return [cell] if cell else []


def _literal(cell: str, inside: str) -> list[str] | None:
    """Reads a list as JSON, Python, NumPy, R or PostgreSQL writes one, or returns None."""
    with suppress(ValueError, RecursionError):
        listed = json.loads(cell, parse_int=str, parse_float=str)
        if isinstance(listed, list) and all(isinstance(each, str | bool) for each in listed):
            return [*map(str, listed)]
    if not inside.lstrip().startswith(("'", '"')):
        return None
    if not _QUOTED.sub("", inside).strip(", \n"):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(each) for each in _QUOTED.findall(inside)]
    raise Unfit(Text("the quotes in its list of answers do not pair up; put | between the answers"))
