"""What an author should know of how a scenario's texts will look, beside the library's warnings."""

from collections.abc import Iterator

from parlour import Text
from parlour.games.escape import markdown
from parlour.games.escape.files import Files
from parlour.plugin import file_key
from parlour.puzzles import Fault, Scenario, warnings_for


def texts_of(scenario: Scenario) -> dict[str, str]:
    """Those in Markdown, by their path."""
    bodies = {f"$.puzzles[{n}].body": each.body for n, each in enumerate(scenario.puzzles)}
    return {"$.intro": scenario.intro, **bodies, "$.ending": scenario.ending}


def review(scenario: Scenario, files: Files) -> list[Fault]:
    return [*warnings_for(scenario), *_of_texts(scenario, files), *_of_hints(scenario)]


def missing_files(scenario: Scenario, files: Files) -> list[str]:
    names = markdown.names_in(texts_of(scenario).values())
    return [name for name in names if file_key(name) not in files]


def _of_texts(scenario: Scenario, files: Files) -> Iterator[Fault]:
    unused = dict(files)
    for path, text in texts_of(scenario).items():
        yield from (Fault(path, each) for each in markdown.read(text).doubts)
        for name in markdown.names_in([text]):
            unused.pop(file_key(name), None)
            if file_key(name) not in files:
                yield Fault(
                    path, Text("The file {name} is missing, so teams cannot see it.", name=name)
                )
    for file in unused.values():
        yield Fault(
            "$", Text("No text names the file {name}, so teams cannot see it.", name=file.name)
        )


def _of_hints(scenario: Scenario) -> Iterator[Fault]:
    for number, puzzle in enumerate(scenario.puzzles):
        for tier, hint in enumerate(puzzle.hints):
            path = f"$.puzzles[{number}].hints[{tier}]"
            if "![" in hint.text and "](" in hint.text:
                yield Fault(f"{path}.text", Text("A hint is plain text, and cannot show a file."))
            if hint.after and scenario.minutes and hint.after >= scenario.minutes * 60:
                yield Fault(f"{path}.after", Text("Time runs out before this hint appears."))
