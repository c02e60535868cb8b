"""`parlour trivia`: fills the bank of questions."""

from pathlib import Path
from typing import Annotated, Literal

import httpx
import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from parlour.games.trivia import game
from parlour.games.trivia.bank import OPEN_TRIVIA_DB, Tier
from parlour.games.trivia.importing.from_api import (
    API,
    PAUSE_SECONDS,
    TRIES,
    FetchFailed,
    OpenTrivia,
)
from parlour.games.trivia.importing.from_json import read_results
from parlour.plugin import House
from parlour.plugin.commands import (
    ColumnsOption,
    ConfigOption,
    DbOption,
    DryRunOption,
    EncodingOption,
    Entry,
    FirstRowOption,
    ImportReport,
    fail,
    import_content,
    with_house,
)

app = typer.Typer(help="Add questions to the trivia ladder.", no_args_is_help=True)


@app.command("import")
def import_questions(
    file: Annotated[Path, typer.Argument(help="A CSV, .xlsx, JSON or Aiken file.")],
    tier: Annotated[Tier | None, typer.Option(help="For rows that name none.")] = None,
    answer_is: Annotated[
        Literal["text", "letter", "number", "index", "apart"] | None,
        typer.Option(
            help="How the right option is named. A number is from 1, an index from 0. "
            "With apart, the key is the right answer itself and the options are wrong."
        ),
    ] = None,
    columns: ColumnsOption = None,
    first_row: FirstRowOption = None,
    commas: Annotated[
        Literal["separate", "join"] | None,
        typer.Option(help="Whether a comma as in 1,000 starts a new cell."),
    ] = None,
    numbers: Annotated[
        Literal["keep", "drop"] | None,
        typer.Option(help="What to do with a number before an Aiken question."),
    ] = None,
    encoding: EncodingOption = None,
    dry_run: DryRunOption = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Add questions from a file, or correct those that it brought before.

    The plainest header is: difficulty,category,question,correct,wrong1,wrong2,wrong3
    """
    import_content(
        game,
        file,
        db,
        config,
        encoding=encoding,
        dry_run=dry_run,
        tier=tier,
        answer_is=answer_is,
        columns=columns,
        first_row=first_row,
        commas=commas,
        numbers=numbers,
    )


@app.command()
def fetch(
    count: Annotated[int, typer.Option(min=1, help="Stop once this many are new.")] = 500,
    tier: Annotated[Tier | None, typer.Option(help="Only this difficulty.")] = None,
    category: Annotated[int | None, typer.Option(help="Only the API's category number.")] = None,
    true_or_false: Annotated[bool, typer.Option("--true-or-false", help="Those too.")] = False,
    url: Annotated[str, typer.Option(help="Where api.php is.")] = API,
    pause: Annotated[float, typer.Option(min=0, help="Seconds between calls.")] = PAUSE_SECONDS,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Add questions from Open Trivia DB's API."""
    if not url.startswith(("http://", "https://")):
        fail("--url must start with http:// or https://.")
    given = {
        "difficulty": tier,
        "category": category,
        "type": None if true_or_false else "multiple",
    }
    filters = {name: str(value) for name, value in given.items() if value is not None}
    report = ImportReport(name=OPEN_TRIVIA_DB.source)

    async def work(house: House) -> None:
        base = url.removesuffix("api.php")
        async with httpx.AsyncClient(base_url=base, timeout=20, follow_redirects=True) as client:
            try:
                await _fill(house, OpenTrivia(client, filters, pause), count, report)
            finally:  # After a failure or Ctrl-C too, since each batch is stored as it comes.
                typer.echo(report)

    try:
        with_house(game, work, db, config, create=True)
    except (FetchFailed, httpx.InvalidURL) as error:
        fail(error)
    typer.echo(f"Questions by {OPEN_TRIVIA_DB.source}'s contributors, {OPEN_TRIVIA_DB.licence}.")


async def _fill(house: House, api: OpenTrivia, count: int, report: ImportReport) -> None:
    seen: set[str] = set()
    received = barren = 0
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("New questions", total=count)
        while (missing := count - report.added.total()) > 0:
            # Where many are had already, asking for only the missing few would crawl.
            results = await api.batch(missing + report.repeated)
            if not results:
                progress.update(bar, description="The API has no more", total=report.added.total())
                return
            rows = read_results(results, received + 1)
            await report.store(house, rows)
            progress.update(bar, completed=report.added.total())
            keys = {row.key for row in rows if isinstance(row, Entry)}
            barren = barren + 1 if keys <= seen else 0
            if barren == TRIES:
                raise FetchFailed("The API keeps sending the same questions, or none that are fit.")
            seen |= keys
            received += len(rows)
