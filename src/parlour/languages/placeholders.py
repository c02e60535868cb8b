"""Holds a translation to its original, so that it can add no placeholder and no markup."""

import re
from collections import Counter
from collections.abc import Sequence

_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")
_NAMED_PERCENT = re.compile(r"%%|%\([^()]*\)[^a-zA-Z%]*[a-zA-Z]?")
_BARE_PERCENT = re.compile(r"%%|%[-+#\d.]*[sdf]")
TAG = re.compile(r"(</?[a-zA-Z][^<>]*>)")
_EMPTY_TAG = re.compile(r"<(br|img|input|wbr|hr)\b|.*/>$", re.S)


class Unfit(ValueError):
    """A translation cannot be used. The message says why."""


def fitted(translation: str, originals: Sequence[str]) -> str:
    """Returns a translation with its placeholders as the original has them, or raises `Unfit`.

    A plural has two `originals`, and a form of it may leave a placeholder out, as in "a card".
    """
    has_bare = any(set(_BARE_PERCENT.findall(each)) - {"%%"} for each in originals)
    wanted = [x for each in originals for x in _placeholders(each, has_bare)]
    formats = {re.sub(r":.*}", "}", each): each for each in wanted}
    translation = _BRACES.sub(lambda found: formats.get(found[0], found[0]), translation)
    found = _placeholders(translation, has_bare)
    if unknown := sorted({*found} - {*wanted}):
        raise Unfit(f"has {', '.join(unknown)}, which the original has not")
    if len(originals) == 1 and (missing := sorted({*wanted} - {*found})):
        raise Unfit(f"leaves out {', '.join(missing)}")
    if has_bare and len(originals) == 1 and len(found) != len(wanted):
        raise Unfit("has another number of placeholders than the original")
    _check_tags(translation, originals)
    return translation


def _placeholders(text: str, has_bare: bool) -> list[str]:
    found = _BRACES.findall(text) + _NAMED_PERCENT.findall(text)
    found += _BARE_PERCENT.findall(text) if has_bare else []
    return [each for each in found if each not in ("{{", "}}", "%%")]


def _check_tags(translation: str, originals: Sequence[str]) -> None:
    """Tags that the original has must all be there, well nested. Any other is shown as text."""
    known = {tag for each in originals for tag in TAG.findall(each)}
    tags = [tag for tag in TAG.findall(translation) if tag in known]
    if Counter(tags) not in [Counter(TAG.findall(each)) for each in originals]:
        raise Unfit("does not keep the original's tags")
    if _is_well_nested(TAG.findall(originals[0])) and not _is_well_nested(tags):
        raise Unfit("has the original's tags in an order that does not nest")


def _is_well_nested(tags: Sequence[str]) -> bool:
    opened: list[str] = []
    for tag in tags:
        name = re.split(r"[\s>]", tag.lstrip("</"))[0]
        if not tag.startswith("</"):
            opened += [] if _EMPTY_TAG.match(tag) else [name]
        elif not opened or opened.pop() != name:
            return False
    return not opened
