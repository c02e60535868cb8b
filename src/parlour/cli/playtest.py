"""The `parlour playtest` command."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any, cast

import msgspec
import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from parlour.cli.authoring import HouseOption, Options, Seats, TeamSizes
from parlour.cli.common import GameArgument, fail, plain_errors
from parlour.kit.playtesting.planning import plan_for
from parlour.kit.playtesting.report import report_of
from parlour.kit.playtesting.running import play
from parlour.kit.playtesting.sources import CannotPlaytest
from parlour.kit.playtesting.summary import summary_of
from parlour.kit.playtesting.tally import Tallies
from parlour.kit.testing.faults import Fault


def playtest(
    game: GameArgument,
    games: Annotated[
        int | None,
        typer.Option(min=1, help="How many to play. By default, up to a minute's worth."),
    ] = None,
    seats: Seats = None,
    teams: TeamSizes = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The game's own, random, search, rollout or FILE:NAME. One plays every seat, and "
            "several rotate through the seats.",
        ),
    ] = None,
    options: Options = None,
    house: HouseOption = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same report.")] = 0,
    workers: Annotated[
        int | None, typer.Option(min=1, help="How many processes. By default, one for each core.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION=A,B", help="Compare these values of one option."),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="PATH", help="Compare with another copy of the rules.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a page of charts.")
    ] = None,
) -> None:
    """Have bots play many matches, and report on the game's balance. Exits 1 if a match crashed."""
    if html is not None and not html.parent.is_dir():
        fail(f"There is no folder {str(html.parent)!r} to write the page in.")
    errors = Console(stderr=True, highlight=False, markup=False)
    is_watched = errors.is_terminal and sys.stdout.isatty() and not as_json
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=errors, transient=True, disable=not is_watched)
    # What the rules or a bot print must not end up in the JSON.
    with plain_errors(CannotPlaytest, Fault), redirect_stdout(sys.stderr):
        plan, rules = plan_for(
            game,
            games=games,
            bots=bot or (),
            seats=seats,
            teams=cast(Any, teams),
            options=options,
            house=house,
            seed=seed,
            vary=_values_in(vary or []),
            against=against,
        )
        tallies, task = Tallies(len(rules)), bar.add_task("Playing", total=plan.matches)
        with suppress(KeyboardInterrupt), _stopping_at_sigterm(), bar:
            play(plan, tallies, None, workers, lambda done, _: bar.update(task, completed=done))
        if not tallies.runs[0]["main"].all.games:
            fail("It was stopped before any game had been counted.", 130)
        report = report_of(plan, rules, tallies)
    typer.echo(msgspec.json.encode(report).decode() if as_json else summary_of(report))
    if html is not None:
        from parlour.kit.playtesting.page import page_of  # Jinja is slow to import.

        try:
            html.write_text(page_of(report), "utf-8")
        except OSError as error:
            fail(f"{html} cannot be written: {error.strerror}.")
        typer.echo(f"\nThe charts are in {html}.", err=as_json)
    if report["interrupted"]:
        raise typer.Exit(130)
    if any(each["kind"] == "crash" for run in report["runs"] for each in run["findings"]):
        raise typer.Exit(1)


@contextmanager
def _stopping_at_sigterm() -> Iterator[None]:
    """Takes SIGTERM for Ctrl+C, so that `timeout` gets a report, and the workers are cleared up."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _values_in(flags: list[str]) -> dict[str, list[object]]:
    """Reads `OPTION=A,B`. A value is JSON if it can be read so, and is otherwise text."""
    if not flags:
        return {}
    option, _, given = flags[0].partition("=")
    if len(flags) > 1 or not option or not all(given.split(",")):
        problem = "Give one option and its values, as in target=10,15."
        raise typer.BadParameter(problem, param_hint="--vary")

    def read(text: str) -> object:
        try:
            return msgspec.json.decode(text)
        except msgspec.DecodeError:
            return text

    whole = read(f"[{given}]")  # So that a value may be a list, with commas of its own.
    return {option: whole if isinstance(whole, list) else [*map(read, given.split(","))]}
