"""What an author wants to know of a scenario that loads: its doubtful places, and its graph."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from parlour import Text
from parlour.puzzles.errors import Fault
from parlour.puzzles.graph import solving_order
from parlour.puzzles.parts import Puzzle, Unlock
from parlour.puzzles.scenario import Scenario
from parlour.puzzles.shapes import KEEP_PUNCTUATION, path_to, quoted

# A sign, a decimal point or an operator. A hyphen in a word, or a clock's colon, is only spelling.
_IN_A_NUMBER = re.compile(r"(?<![^ (])[-.]\d|\d[./]\d|\d,(?!\d{3}\b)\d")
_OPERATOR = re.compile(r"[+#=<>^*%×÷√]|\b\w-$")


def warnings_for(scenario: Scenario) -> list[Fault]:
    """Returns a `Fault` for each thing in a scenario that is allowed but is probably a mistake.

    Those are answers that lose meaning when normalised, and puzzles that open only after the
    finale.
    """
    others = [each for each in scenario.puzzles if each.id != scenario.finale]
    before_the_end = {*solving_order(others), scenario.finale}
    found: list[Fault] = []
    for index, puzzle in enumerate(scenario.puzzles):
        path = f"$.puzzles[{index}]"
        found += _lost_meanings(puzzle, path)
        if puzzle.id not in before_the_end:
            message = Text("This opens only after the finale, when a hosted game is already over.")
            found.append(Fault(f"{path}.unlock", message))
    return found


def _lost_meanings(puzzle: Puzzle, path: str) -> Iterator[Fault]:
    if puzzle.normalize.keep_punctuation:
        return
    in_full = replace(puzzle.normalize, keep_punctuation=True, keep_spaces=True)
    places = [
        *((f"{path}.answers[{index}]", text) for index, text in enumerate(puzzle.answers)),
        *((path_to(f"{path}.partials", text), text) for text in puzzle.partials),
    ]
    for place, text in places:
        spelt = in_full(text)
        spoils_a_number = not puzzle.normalize.keep_numbers and _IN_A_NUMBER.search(spelt)
        if spoils_a_number or _OPERATOR.search(spelt):
            yield Fault(
                place,
                Text(
                    "{entry} is compared as {form}. "
                    "If its signs matter, give the puzzle {setting}.",
                    entry=quoted(text),
                    form=quoted(puzzle.normalize(text)),
                    setting=KEEP_PUNCTUATION,
                ),
            )


def to_mermaid(scenario: Scenario) -> str:
    """Returns a Mermaid diagram of which puzzles unlock which.

    A dotted arrow is one of several, of which only some are needed.
    """
    # Numbered, since an id such as "end" is a word of Mermaid's own.
    nodes = {each: f"p{number}" for number, each in enumerate(scenario.order(), 1)}
    boxes, arrows = [], []
    for puzzle_id, node in nodes.items():
        puzzle = scenario.puzzle(puzzle_id)
        notes = [*_conditions(puzzle.unlock), *(["finale"] if puzzle_id == scenario.finale else [])]
        title = re.sub(r"[^\w ',.?!-]", lambda found: f"#{ord(found[0])};", puzzle.title)
        label = f"{title} ({', '.join(notes)})" if notes else title
        boxes.append(f'    {node}["{label}"]')
        arrow = "-.->" if _needs_only_some(puzzle.unlock) else "-->"
        arrows += [f"    {nodes[each]} {arrow} {node}" for each in puzzle.unlock.requires]
    return "\n".join(["flowchart TD", *boxes, *arrows])


def _needs_only_some(unlock: Unlock) -> bool:
    return unlock.minimum is not None and unlock.minimum < len(unlock.requires)


def _conditions(unlock: Unlock) -> Iterator[str]:
    if unlock.manual:
        yield "the host opens it"
    if _needs_only_some(unlock):
        yield f"any {unlock.minimum} of {len(unlock.requires)}"
    if unlock.after_solves:
        yield f"after {unlock.after_solves} solved"
