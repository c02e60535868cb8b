"""`parlour escape`: tools for whoever writes a scenario."""

import json
from pathlib import Path
from typing import Annotated

import typer

from parlour.games.escape import markdown
from parlour.games.escape.bundled import EXAMPLE
from parlour.games.escape.bundles import LARGEST_BUNDLE, Bundle, read_bundle
from parlour.games.escape.files import by_key, read_files
from parlour.games.escape.review import review, texts_of
from parlour.plugin import file_key
from parlour.plugin.commands import fail
from parlour.puzzles import InvalidScenario, json_schema, to_mermaid

app = typer.Typer(help="Write and check escape-room scenarios.", no_args_is_help=True)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A scenario: its JSON, or a ZIP with its files.")],
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print only the graph.")] = False,
) -> None:
    """Check a scenario: errors, warnings, a solving order and the unlock graph."""
    try:
        bundle = _read(file)
    except OSError as error:
        fail(f"Cannot read {error.filename or file}: {error.strerror}.")
    except InvalidScenario as error:
        fail("\n".join([f"{file} cannot be played.", *(f"  {each}" for each in error.faults)]))
    if not mermaid:
        typer.echo(_report(bundle))
    typer.echo(to_mermaid(bundle.scenario))


def _read(file: Path) -> Bundle:
    """A JSON file takes the files that it names from its own folder, or from below that."""
    bundle = read_bundle([(file.name, _start_of(file))])
    names = markdown.names_in(texts_of(bundle.scenario).values())
    if not names or bundle.contents:
        return bundle
    folder, keys = file.resolve().parent, set(map(file_key, names))
    near = [*folder.iterdir(), *(folder / each for each in names if ".." not in each)]
    found = [p for p in near if file_key(p.name) in keys and p.is_relative_to(folder)]
    contents = read_files((each.name, _start_of(each)) for each in found if each.is_file())
    return Bundle(bundle.scenario, contents, bundle.doubts)


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(LARGEST_BUNDLE + 1)


@app.command()
def new(file: Annotated[Path, typer.Argument(help="Where to write it.")]) -> None:
    """Write a small scenario to start from."""
    try:
        with file.open("xb") as opened:
            opened.write(EXAMPLE.read_bytes())
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    typer.echo(f"Wrote {file}. Edit it, then run: parlour escape check {file}")


@app.command()
def schema() -> None:
    """Print the JSON Schema of a scenario, for editors."""
    typer.echo(json.dumps(json_schema(), indent=2))


def _report(bundle: Bundle) -> str:
    scenario = bundle.scenario
    warnings = [*bundle.doubts, *review(scenario, by_key(bundle.contents))]
    order = scenario.order()
    size = "1 puzzle" if len(order) == 1 else f"{len(order)} puzzles"
    return "\n".join(
        [
            f"{scenario.id} can be played. It has {size}.",
            *(f"Warning: {each}" for each in warnings),
            "\nA solving order:",
            *(f"{number:>4}. {each}" for number, each in enumerate(order, 1)),
            "\nThe unlock graph, as Mermaid:",
        ]
    )
