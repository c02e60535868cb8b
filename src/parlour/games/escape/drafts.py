"""A scenario that is being written. It is a scenario's JSON, which need not be playable yet."""

import json
import re
from itertools import count
from typing import Any

from parlour.games.escape.files import Files, unfit
from parlour.games.escape.review import review
from parlour.puzzles import Fault, InvalidScenario, Scenario

Values = dict[str, Any]

MOST_PUZZLES = 200

_PLACES = {
    "title": "the title",
    "intro": "the story",
    "ending": "the ending",
    "minutes": "the time limit",
    "finale": "how it ends",
    "body": "the text",
    "answers": "the answers",
    "partials": "the near misses",
    "hints": "the hints",
    "unlock": "when it opens",
}
# The library speaks of a file's fields, which the editor's author never sees.
_IN_THE_EDITOR = {
    'give the puzzle "normalize": {"keep_punctuation": true}': "tick “Signs and emoji count”",
    ', so look at "after_solves"': "",
    '"requires" lists only': "the number of puzzles ticked is",
}


def blank() -> Values:
    values: Values = {"id": "my-room", "title": "My escape room", "minutes": 30, "puzzles": []}
    add_puzzle(values)
    return values


def add_puzzle(values: Values) -> str:
    """Gives its id, which is not made from its title, since teams can read ids."""
    puzzles = values["puzzles"]
    if len(puzzles) >= MOST_PUZZLES:
        raise unfit(f"A scenario can have up to {MOST_PUZZLES} puzzles.")
    taken = {each["id"] for each in puzzles}
    number = next(n for n in count(len(puzzles) + 1) if f"puzzle-{n}" not in taken)
    puzzles.append({"id": f"puzzle-{number}", "title": f"Puzzle {number}", "answers": []})
    return f"puzzle-{number}"


def remove_puzzle(values: Values, puzzle: Values) -> None:
    """With every mention of it, so that nothing waits for a puzzle that is gone."""
    values["puzzles"].remove(puzzle)
    if values.get("finale") == puzzle["id"]:
        del values["finale"]
    for unlock in (each.get("unlock", {}) for each in values["puzzles"]):
        if puzzle["id"] in unlock.get("requires", ()):
            unlock["requires"].remove(puzzle["id"])
            if unlock.get("minimum", 0) > len(unlock["requires"]):
                del unlock["minimum"]


def move_puzzle(values: Values, puzzle: Values, by: int) -> None:
    puzzles = values["puzzles"]
    index = puzzles.index(puzzle)
    puzzles.insert(max(index + by, 0), puzzles.pop(index))


def as_file(values: Values) -> bytes:
    return json.dumps(values, indent=2, ensure_ascii=False).encode() + b"\n"


def judge(values: Values, files: Files) -> tuple[list[Fault], list[Fault]]:
    """What keeps it from being played, and if nothing does, its warnings."""
    try:
        scenario = Scenario.from_json(as_file(values).decode())
    except InvalidScenario as error:
        return list(error.faults), []
    return [], review(scenario, files)


def explain(values: Values, fault: Fault) -> tuple[str, str]:
    """The id of the puzzle that a fault is in, or "", and the fault in the editor's words."""
    found = re.match(r"\$(?:\.puzzles\[(\d+)\])?(?:\.(\w+))?", fault.path)
    number, field = found.groups() if found else (None, None)
    puzzle = values["puzzles"][int(number)] if number else {}
    message = fault.message
    for theirs, ours in _IN_THE_EDITOR.items():
        message = message.replace(theirs, ours)
    if field == "unlock":
        titles = {each["id"]: f"“{each['title']}”" for each in values["puzzles"]}
        start, colon, ids = message.partition(": ")
        listed, stop, rest = ids.partition(".")
        listed = re.sub(r"[a-z][\w-]*", lambda id: titles.get(id[0], id[0]), listed)
        message = start + colon + listed + stop + rest
    place = ", ".join(filter(None, [puzzle.get("title"), _PLACES.get(field or "")]))
    return puzzle.get("id", ""), f"{place[:1].upper()}{place[1:]}: {message}" if place else message
