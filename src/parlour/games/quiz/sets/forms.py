"""Reads the editor's forms as the fields of a set, or of one of its questions."""

from typing import Any, get_args

from parlour import Text
from parlour.games.quiz.kinds import Kind
from parlour.games.quiz.sets.written import LETTERS, TEXTS, answer_field
from parlour.games.trivia.limits import LONGEST_TIME, SHORTEST_TIME
from parlour.plugin import Refused
from parlour.plugin.content import tidy
from parlour.plugin.web import Form

LABELS = {
    "text": Text("the question"),
    "kind": Text("the kind of question"),
    **{answer_field(each): Text("answer {letter}", letter=each) for each in LETTERS},
    "right": Text("the right answer"),
    "ticked": Text("the right answers"),
    "truth": Text("whether it is true"),
    "accepted": Text("the accepted answers"),
    "picture_description": Text("the picture's description"),
    "seconds": Text("the time"),
    "category": Text("the topic"),
    "title": Text("the title"),
    "picture": Text("the picture"),
    "explanation": Text("the explanation"),
    "points": Text("the points"),
    "source": Text("the source"),
    "keeps_order": Text("whether the answers keep their order"),
}
"""These are the words for fields, where two tabs have changed the same one."""

_VALUES: dict[str, tuple[str, ...]] = {
    "kind": get_args(Kind),
    "right": ("", *LETTERS),
    "truth": ("", "True", "False"),
    "points": ("", "double", "none"),
}


def read_title(form: Form) -> dict[str, Any]:
    if "title" not in dict(form):
        raise _not_the_form()
    return {"title": tidy(form.get("title"))}


def read_question(form: Form) -> dict[str, Any]:
    """Gives every field of `Written`. A text that is too long is kept, as a thing still to do."""
    seconds = form.integer("seconds")
    if any(form.get(name) not in values for name, values in _VALUES.items()):
        raise _not_the_form()
    if seconds is not None and not SHORTEST_TIME <= seconds <= LONGEST_TIME:
        detail = Text(
            "A question's time is from {least} to {most} seconds.",
            least=SHORTEST_TIME,
            most=LONGEST_TIME,
        )
        raise Refused(422, "bad_request", detail)
    return {
        **{name: form.get(name) for name in _VALUES},
        **{name: tidy(form.get(name)) for name in (*TEXTS, *map(answer_field, LETTERS))},
        "ticked": [each for each in LETTERS if ("ticked", each) in form],
        "keeps_order": bool(form.get("keeps_order")),
        "accepted": [*filter(None, map(tidy, form.get("accepted").split("\n")))],
        "picture": form.get("_added") or form.get("picture"),
        "seconds": seconds,
    }


def _not_the_form() -> Refused:
    return Refused(422, "bad_request", "That is not the editor's form.")
