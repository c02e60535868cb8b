"""A scenario that is being written, and need not be playable yet.

It is kept as a `Draft`: the story is the draft's own fields, and each puzzle is a part.
"""

import json
import re
import unicodedata
from itertools import count
from typing import Any

from parlour import Text
from parlour.games.escape.files import Files
from parlour.games.escape.review import review
from parlour.plugin import Draft, Refused
from parlour.puzzles import Fault, InvalidScenario, Scenario

Values = dict[str, Any]

MOST_PUZZLES = 200
KEEPS = ("keep_punctuation", "keep_accents", "keep_spaces")
"""The parts of a puzzle's `normalize` that its author ticks. Each is a field of its own."""
_NORMALIZE = (*KEEPS, "keep_numbers")
_GIVEN_TITLE = "given_title"
"""The title that the scenario came with. Its id stays the same for as long as that does."""
_SPELT = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"})


def blank() -> Values:
    first = {"id": "puzzle-1", "title": "Puzzle 1"}
    return {"id": "my-room", "title": "My escape room", "minutes": 30, "puzzles": [first]}


def taken_apart(values: Values) -> tuple[Values, dict[str, Values]]:
    """A scenario's JSON as a draft's fields and parts."""
    puzzles = {
        each["id"]: _without(each, "id", "normalize") | each.get("normalize", {})
        for each in values["puzzles"]
    }
    return _without(values, "puzzles") | {_GIVEN_TITLE: values.get("title")}, puzzles


def put_together(draft: Draft) -> Values:
    """A draft as a scenario's JSON. It mentions no puzzle that has been deleted."""
    story = _without(draft.fields, _GIVEN_TITLE)
    if (story.get("title") or None) != (draft.fields.get(_GIVEN_TITLE) or None):
        story["id"] = _id_from(story.get("title", ""))
    if story.get("finale") not in draft.parts:
        story.pop("finale", None)
    return {**story, "puzzles": [_puzzle(draft, id) for id in draft.parts]}


def _puzzle(draft: Draft, id: str) -> Values:
    fields = draft.parts[id]
    puzzle = {"id": id, "title": "", "answers": [], **_without(fields, *_NORMALIZE)}
    if normalize := {each: True for each in _NORMALIZE if fields.get(each)}:
        puzzle["normalize"] = normalize
    unlock = fields.get("unlock", {})
    left = [each for each in unlock.get("requires", ()) if each in draft.parts]
    if left != unlock.get("requires", []):
        asks_too_many = unlock.get("minimum", 0) > len(left)
        puzzle["unlock"] = _without(unlock, "minimum" if asks_too_many else "") | {"requires": left}
    return puzzle


def _without(values: Values, *names: str) -> Values:
    return {name: value for name, value in values.items() if name not in names}


def _id_from(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.casefold().translate(_SPELT))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return "-".join(re.findall(r"[a-z][a-z0-9]*", plain))[:60].strip("-") or "my-room"


def add_puzzle(draft: Draft) -> str:
    """Gives its id, which is not made from its title, since teams can read ids."""
    if len(draft.parts) >= MOST_PUZZLES:
        raise Refused(
            409,
            "too_many_parts",
            Text("A scenario can have up to {most} puzzles.", most=MOST_PUZZLES),
        )
    # A deleted puzzle's id is not used again, or the new one would take its place in the story.
    taken = {*draft.parts, *(each.part for each in draft.removed), draft.fields.get("finale")}
    for each in draft.parts.values():
        taken.update(each.get("unlock", {}).get("requires", ()))
    number = next(n for n in count(len(draft.parts) + 1) if f"puzzle-{n}" not in taken)
    return draft.add_part({"title": f"Puzzle {number}"}, id=f"puzzle-{number}")


def as_file(values: Values) -> bytes:
    return json.dumps(values, indent=2, ensure_ascii=False).encode() + b"\n"


def as_scenario(values: Values) -> Scenario:
    """Raises `InvalidScenario` with all that is still to do."""
    problem = Text("It opens after others, but none is ticked. Tick one, or choose “At the start”.")
    faults = [
        Fault(f"$.puzzles[{number}].unlock", problem)
        for number, unlock in enumerate(each.get("unlock", {}) for each in values["puzzles"])
        if unlock.get("requires") == [] and not (unlock.get("after_solves") or unlock.get("manual"))
    ]
    try:
        scenario = Scenario.from_json(as_file(values).decode())
    except InvalidScenario as error:
        raise InvalidScenario(*error.faults, *faults) from None
    if faults:
        raise InvalidScenario(*faults)
    return scenario


def judge(values: Values, files: Files) -> tuple[list[Fault], list[Fault]]:
    """What keeps it from being played, and if nothing does, its warnings."""
    try:
        return [], review(as_scenario(values), files)
    except InvalidScenario as error:
        return list(error.faults), []
