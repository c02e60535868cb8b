"""Words a draft's faults for the editor, whose author never sees a file's fields or ids."""

import re

from parlour import Text
from parlour.games.escape.drafts import Values
from parlour.puzzles import Fault

# Each field's name within a sentence, and at the start of one.
_NAMES = {
    "title": (Text("the title"), Text("The title")),
    "intro": (Text("the story"), Text("The story")),
    "ending": (Text("the ending"), Text("The ending")),
    "minutes": (Text("the time limit"), Text("The time limit")),
    "finale": (Text("how it ends"), Text("How it ends")),
    "body": (Text("the text"), Text("The text")),
    "answers": (Text("the answers"), Text("The answers")),
    "partials": (Text("the near misses"), Text("The near misses")),
    "hints": (Text("the hints"), Text("The hints")),
    "unlock": (Text("when it opens"), Text("When it opens")),
    "puzzles": (Text("the puzzles"), Text("The puzzles")),
}
PLACES = {field: names[0] for field, names in _NAMES.items()}


def explain(values: Values, fault: Fault) -> tuple[str, str]:
    """The id of the puzzle that a fault is in, or "", and the fault in the editor's words."""
    found = re.match(r"\$(?:\.puzzles\[(\d+)\])?(?:\.(\w+))?", fault.path)
    number, field = found.groups() if found else (None, None)
    puzzle = values["puzzles"][int(number)] if number else {}
    problem, title = _reworded(values, fault.text), puzzle.get("title", "")
    place = title[:1].upper() + title[1:]
    if names := _NAMES.get(field or ""):
        place = Text("{puzzle}, {field}", puzzle=place, field=names[0]) if title else names[1]
    note = Text("{place}: {problem}", place=place, problem=problem) if place else problem
    return puzzle.get("id", ""), note


def _reworded(values: Values, problem: str) -> str:
    """The library's faults that speak of a file are known by the names of their values."""
    match problem.values if isinstance(problem, Text) else None:
        case {"emptied": emptied}:
            return Text(
                "Nothing is left of {emptied} once it is normalised. "
                "To keep emoji and symbols, tick “Signs and emoji count”.",
                emptied=emptied,
            )
        case {"entry": entry, "form": form}:
            return Text(
                "{entry} is compared as {form}. If its signs matter, tick “Signs and emoji count”.",
                entry=entry,
                form=form,
            )
        case {"minimum": minimum, "listed": listed}:
            return Text(
                "This is {minimum}, but the number of puzzles ticked is {listed}.",
                minimum=minimum,
                listed=listed,
            )
        case {"loop": ids}:
            return Text("These puzzles require one another: {loop}.", loop=_titled(values, ids))
        case {"stuck": ids, "reached": reached}:
            return Text(
                "These puzzles can never open: {stuck}. "
                "A team can solve only {reached} before them.",
                stuck=_titled(values, ids),
                reached=reached,
            )
    return problem


def _titled(values: Values, ids: str) -> str:
    titles = {each["id"]: f"“{each['title']}”" for each in values["puzzles"]}
    return re.sub(r"[a-z][\w-]*", lambda id: titles.get(id[0], id[0]), ids)
