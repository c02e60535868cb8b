"""Reads the editor's forms into a draft. What is empty is left out, as a person would write it."""

import re
import unicodedata
from itertools import zip_longest

from parlour.games.escape.drafts import Values
from parlour.plugin import Refused
from parlour.plugin.web import Form

_KEEPS = ("keep_punctuation", "keep_accents", "keep_spaces")
_SPELT = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})


def read_story(values: Values, form: Form) -> None:
    if (title := form.get("title").strip()) != values.get("title", ""):
        letters = unicodedata.normalize("NFKD", title.casefold().translate(_SPELT))
        plain = "".join(each for each in letters if not unicodedata.combining(each))
        values["id"] = "-".join(re.findall(r"[a-z][a-z0-9]*", plain))[:60].strip("-")
        values["id"] = values["id"] or "my-room"
    story = {
        "title": title,
        "intro": _text(form.get("intro")),
        "ending": _text(form.get("ending")),
        "minutes": _whole(form.get("minutes")),
        "finale": form.get("finale"),
    }
    _update(values, story)
    values["puzzles"] = values.pop("puzzles")  # Last in the file, where it is easiest to read.


def read_puzzle(puzzle: Values, form: Form) -> None:
    near_misses = zip_longest(_all(form, "near"), _all(form, "reply"), fillvalue="")
    hints = zip_longest(*(_all(form, each) for each in ("hint", "penalty", "after")), fillvalue="")
    puzzle["title"] = form.get("title").strip()
    fields = {
        "body": _text(form.get("body")),
        "answers": [each.strip() for each in form.get("answers").splitlines() if each.strip()],
        "partials": {guess: reply for guess, reply in near_misses if guess or reply},
        "hints": [
            {"text": text, **_filled({"penalty": _whole(penalty), "after": _whole(after, 60)})}
            for text, penalty, after in hints
            if text
        ],
        "unlock": _unlock(form),
        "normalize": {each: True for each in _KEEPS if form.get(each)},
    }
    _update(puzzle, fields)


def _unlock(form: Form) -> Values:
    if form.get("opens") != "later":
        return {"manual": True} if form.get("opens") == "manual" else {}
    counts = {each: _whole(form.get(each)) for each in ("minimum", "after_solves")}
    return _filled({"requires": _all(form, "requires"), **counts})


def _update(values: Values, fields: Values) -> None:
    for name in fields:
        values.pop(name, None)
    values |= _filled(fields)


def _filled(fields: Values) -> Values:
    return {name: value for name, value in fields.items() if value}


def _all(form: Form, name: str) -> list[str]:
    return [_text(value).strip() for each, value in form if each == name]


def _text(text: str) -> str:
    return text.replace("\r\n", "\n")


def _whole(text: str, times: int = 1) -> int:
    try:
        return round(float(text.strip() or 0) * times)
    except (ValueError, OverflowError):
        raise Refused(422, "bad_request", f"“{text[:20]}” is not a number.") from None
