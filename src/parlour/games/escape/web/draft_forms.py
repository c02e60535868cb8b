"""Reads the editor's forms as the fields of a draft's story, or of one of its puzzles."""

from itertools import zip_longest

from parlour import Text
from parlour.games.escape.drafts import KEEPS, Values
from parlour.plugin import Refused
from parlour.plugin.web import Form


def read_story(form: Form) -> Values:
    return {
        "title": _title(form),
        "intro": _with_added_files(form, "intro"),
        "ending": _text(form.get("ending")),
        "minutes": _whole(form.get("minutes")) or None,
        "finale": form.get("finale"),
    }


def read_puzzle(form: Form, stored: Values) -> Values:
    near_misses = zip_longest(_all(form, "near"), _all(form, "reply"), fillvalue="")
    hints = zip_longest(*(_all(form, each) for each in ("hint", "penalty", "after")), fillvalue="")
    answers = [each.strip() for each in form.get("answers").split("\n") if each.strip()]
    fields = {
        "title": _title(form),
        "body": _with_added_files(form, "body"),
        "answers": answers,
        "partials": {guess: reply for guess, reply in near_misses if guess or reply},
        "hints": [
            {"text": text, **_filled({"penalty": _whole(penalty), "after": _whole(after, 60)})}
            for text, penalty, after in hints
            if text
        ],
        "unlock": _unlock(form),
        **{each: bool(form.get(each)) for each in KEEPS},
    }
    # Numbers are exact in what is written here. Answers that came in a file keep the file's rule.
    written = _squeezed(answers) - _squeezed(stored.get("answers", []))
    if any(character.isnumeric() for answer in written for character in answer):
        fields["keep_numbers"] = True
    return fields


def _squeezed(answers: list[str]) -> set[str]:
    return {" ".join(each.split()) for each in answers}


def _unlock(form: Form) -> Values:
    if form.get("opens") != "later":
        return {"manual": True} if form.get("opens") == "manual" else {}
    counts = {each: _whole(form.get(each)) for each in ("minimum", "after_solves")}
    # An empty list remembers that "After others" was chosen, with none ticked.
    return _filled({"requires": _all(form, "requires"), **counts}) or {"requires": []}


def _title(form: Form) -> str:
    if "title" not in dict(form):
        raise Refused(422, "bad_request", "That is not the editor's form.")
    return form.get("title").strip()


def _with_added_files(form: Form, name: str) -> str:
    return "\n\n".join([_text(form.get(name)), *_all(form, "_added")])


def _filled(fields: Values) -> Values:
    return {name: value for name, value in fields.items() if value}


def _all(form: Form, name: str) -> list[str]:
    return [_text(value).strip() for each, value in form if each == name]


def _text(text: str) -> str:
    return text.replace("\r\n", "\n")


def _whole(text: str, times: int = 1) -> int:
    try:
        number = round(float(text.strip() or 0) * times)
    except (ValueError, OverflowError):
        detail = Text("“{text}” is not a number.", text=text[:20])
        raise Refused(422, "bad_request", detail) from None
    return max(min(number, 10**9), -(10**9))
