"""`parlour escape`: tools for whoever writes a scenario."""

import json
from pathlib import Path
from typing import Annotated

import typer

from parlour.games.escape.bundled import EXAMPLE
from parlour.plugin.commands import fail
from parlour.puzzles import (
    MAX_SCENARIO_BYTES,
    InvalidScenario,
    Scenario,
    json_schema,
    to_mermaid,
    warnings_for,
)

app = typer.Typer(help="Write and check escape-room scenarios.", no_args_is_help=True)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A scenario, in JSON.")],
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print only the graph.")] = False,
) -> None:
    """Check a scenario: errors, warnings, a solving order and the unlock graph."""
    try:
        with file.open("rb") as opened:
            scenario = Scenario.from_json(opened.read(MAX_SCENARIO_BYTES + 1))
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    except InvalidScenario as error:
        fail("\n".join([f"{file} cannot be played.", *(f"  {each}" for each in error.faults)]))
    if not mermaid:
        typer.echo(_report(scenario))
    typer.echo(to_mermaid(scenario))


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


def _report(scenario: Scenario) -> str:
    order = scenario.order()
    size = "1 puzzle" if len(order) == 1 else f"{len(order)} puzzles"
    return "\n".join(
        [
            f"{scenario.id} can be played. It has {size}.",
            *(f"Warning: {each}" for each in warnings_for(scenario)),
            "\nA solving order:",
            *(f"{number:>4}. {each}" for number, each in enumerate(order, 1)),
            "\nThe unlock graph, as Mermaid:",
        ]
    )
